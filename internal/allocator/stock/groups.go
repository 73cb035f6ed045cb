package stock

import (
	"iter"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

// groups are the servers that have each label, or each value in a list. No group is empty.
type groups map[request.Pair]sets.Set[*entry]

func (g groups) add(key, value string, e *entry) {
	pair := request.Pair{Key: key, Value: value}
	if g[pair] == nil {
		g[pair] = sets.New[*entry]()
	}
	g[pair].Insert(e)
}

func (g groups) remove(key, value string, e *entry) {
	if pair := (request.Pair{Key: key, Value: value}); g[pair].Delete(e).Len() == 0 {
		delete(g, pair)
	}
}

// candidates include all the servers that have every pair: they are those with the rarest.
func (ns *namespace) candidates(by groups, pairs []request.Pair) (iter.Seq[*entry], int) {
	if len(pairs) == 0 {
		return maps.Values(ns.servers), len(ns.servers)
	}
	rarest := by[slices.MinFunc(pairs, func(a, b request.Pair) int { return len(by[a]) - len(by[b]) })]
	return maps.Keys(rarest), len(rarest)
}

func (ns *namespace) relabel(e *entry, labels map[string]string) {
	if !maps.Equal(e.labels, labels) {
		for key, value := range e.labels {
			ns.labelled.remove(key, value, e)
		}
		for key, value := range labels {
			ns.labelled.add(key, value, e)
		}
	}
	e.labels = labels
}

// relist comes before the entry's server is replaced by next, which is nil if it is gone.
func (ns *namespace) relist(e *entry, next *v1alpha1.GameServer) {
	for list := range ns.searched {
		were, are := valuesOf(e.server, list), valuesOf(next, list)
		// Mostly a list stays as it is, or grows at its end.
		if len(were) <= len(are) && slices.Equal(were, are[:len(were)]) {
			were, are = nil, are[len(were):]
		}
		for _, value := range were {
			ns.holding.remove(list, value, e)
		}
		for _, value := range are {
			ns.holding.add(list, value, e)
		}
	}
}

// search starts to keep a list's values in holding, unless no server has the list: a request cannot make up names.
func (ns *namespace) search(list string) {
	if ns.searched.Has(list) {
		return
	}
	for _, e := range ns.servers {
		held, ok := e.server.List(list)
		if ok {
			ns.searched.Insert(list)
		}
		for _, value := range held.Values {
			ns.holding.add(list, value, e)
		}
	}
}

func valuesOf(server *v1alpha1.GameServer, name string) []string {
	if server == nil {
		return nil
	}
	list, _ := server.List(name)
	return list.Values
}
