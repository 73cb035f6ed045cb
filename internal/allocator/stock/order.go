package stock

import (
	"cmp"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A tier outranks whatever a request prefers. The lowest goes first, so a reason to take a server
// last is a bit, and a stronger reason a higher one.
type tier uint8

const (
	// superseded marks a server that a rolling update is about to replace.
	superseded tier = 1 << iota
	// released marks a server whose idle node a node autoscaler may have.
	released
	// leaving marks a server whose node is cordoned or being removed.
	leaving
)

// tierOf is asked whenever a server is put. Put it again when anything else that this reads changes.
func (ns *namespace) tierOf(server *v1alpha1.GameServer) (t tier) {
	if s := ns.squads[server.Labels[v1alpha1.SquadLabel]]; s != nil && s.lead != "" && s.lead != server.Labels[v1alpha1.GameServerSetLabel] {
		t |= superseded
	}
	if server.Status.IsTrue(v1alpha1.GameServerEvictable) && !server.IsTaken() {
		t |= released
	}
	if server.Status.IsTrue(v1alpha1.GameServerNodeLeaving) {
		t |= leaving
	}
	return t
}

// order is what a request prefers.
type order struct {
	distributed bool
	priorities  []v1alpha1.Priority
}

func (o order) compareShelves(a, b *shelf) int {
	if a.tier != b.tier {
		return cmp.Compare(a.tier, b.tier)
	}
	first, second := a.entries[0], b.entries[0]
	if o.distributed {
		return cmp.Or(o.compareServers(first, second), cmp.Compare(a.load.allocated, b.load.allocated),
			cmp.Compare(first.lot, second.lot), cmp.Compare(a.node.name, b.node.name))
	}
	if a.load != b.load {
		return cmp.Or(cmp.Compare(b.load.allocated, a.load.allocated), cmp.Compare(b.load.available, a.load.available))
	}
	// By name, so that all managers fill the same node.
	return cmp.Or(o.compareServers(first, second), cmp.Compare(a.node.name, b.node.name))
}

func (o order) compareEntries(a, b *entry) int {
	if c := o.compareServers(a, b); c != 0 {
		return c
	}
	// By name, so that all managers fill the rooms of the same server.
	if a.server.IsAllocated() {
		return cmp.Compare(a.server.Name, b.server.Name)
	}
	return cmp.Compare(a.lot, b.lot)
}

// compareServers is for servers of one class, so both are allocated or neither is.
func (o order) compareServers(a, b *entry) int {
	c := v1alpha1.CompareByPriorities(o.priorities, a.server, b.server)
	if c == 0 && o.distributed && a.server.IsAllocated() {
		return a.server.Status.Allocation.Time.Compare(b.server.Status.Allocation.Time.Time)
	}
	return c
}
