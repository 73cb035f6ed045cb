// Package stock keeps the servers in the order in which requests take them. The time of a choice does
// not grow with the fleet. An Index is not safe for concurrent use, and never changes what it is given.
package stock

import (
	"math/rand/v2"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Index holds every server and Squad.
type Index struct {
	namespaces map[string]*namespace
	nodes      map[string]*node
}

type namespace struct {
	servers  map[string]*entry
	labelled groups
	// holding has the servers by the values in their lists, for the lists that requests have searched.
	holding  groups
	searched sets.Set[string]
	squads   map[string]*squad
	views    map[string]*view
	choices  uint64
}

// An entry changes only while it is in no view.
type entry struct {
	server *v1alpha1.GameServer
	labels map[string]string
	node   *node
	tier   tier
	// lot orders servers that are alike. Each manager draws its own, so two seldom reach for the same.
	lot uint64
}

// A node counts the servers of all namespaces.
type node struct {
	name    string
	servers int
	load    load
	shelves sets.Set[*shelf]
}

type load struct{ allocated, available int }

// New returns an empty index.
func New() *Index {
	return &Index{namespaces: map[string]*namespace{}, nodes: map[string]*node{}}
}

// Get returns a server as it was last put, or nil.
func (x *Index) Get(key types.NamespacedName) *v1alpha1.GameServer {
	if ns := x.namespaces[key.Namespace]; ns != nil && ns.servers[key.Name] != nil {
		return ns.servers[key.Name].server
	}
	return nil
}

// Put adds or replaces a server.
func (x *Index) Put(server *v1alpha1.GameServer) {
	ns := x.namespace(server.Namespace)
	e := ns.servers[server.Name]
	if e == nil {
		e = &entry{lot: rand.Uint64()}
		ns.servers[server.Name] = e
	} else {
		ns.unshelve(e)
		defer x.refresh(e.node)
	}
	labels := server.Labels
	if uncopied, _ := server.UncopiedMetadata(); len(uncopied) > 0 {
		labels = server.EffectiveLabels()
	}
	ns.relabel(e, labels)
	ns.relist(e, server)
	e.server, e.node, e.tier = server, x.node(server.Status.NodeName), ns.tierOf(server)
	e.count(+1)
	for _, v := range ns.views {
		v.add(e)
	}
	x.refresh(e.node)
}

// Remove forgets a server.
func (x *Index) Remove(key types.NamespacedName) {
	ns := x.namespace(key.Namespace)
	if e := ns.servers[key.Name]; e != nil {
		ns.unshelve(e)
		ns.relabel(e, nil)
		ns.relist(e, nil)
		delete(ns.servers, key.Name)
		x.refresh(e.node)
	}
	x.dropIfEmpty(key.Namespace)
}

func (ns *namespace) unshelve(e *entry) {
	for _, v := range ns.views {
		v.remove(e)
	}
	e.count(-1)
}

func (e *entry) count(sign int) {
	e.node.servers += sign
	switch {
	case e.server.IsAllocated() && e.server.IsLive():
		e.node.load.allocated += sign
	case e.server.IsAvailable():
		e.node.load.available += sign
	}
}

// refresh moves a node's shelves to the places that its load gives them.
func (x *Index) refresh(n *node) {
	if n.servers == 0 {
		delete(x.nodes, n.name)
	}
	for s := range n.shelves {
		if s.load != n.load {
			s.change(func() { s.load = n.load })
		}
	}
}

func (x *Index) node(name string) *node {
	if x.nodes[name] == nil {
		x.nodes[name] = &node{name: name, shelves: sets.New[*shelf]()}
	}
	return x.nodes[name]
}

func (x *Index) namespace(name string) *namespace {
	if x.namespaces[name] == nil {
		x.namespaces[name] = &namespace{
			servers: map[string]*entry{}, labelled: groups{}, holding: groups{}, searched: sets.New[string](),
			squads: map[string]*squad{}, views: map[string]*view{},
		}
	}
	return x.namespaces[name]
}

func (x *Index) dropIfEmpty(name string) {
	if ns := x.namespaces[name]; len(ns.servers)+len(ns.squads) == 0 {
		delete(x.namespaces, name)
	}
}
