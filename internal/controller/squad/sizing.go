package squad

import (
	"slices"

	"github.com/squadron-dev/squadron/internal/pod"
)

// A course is where a fleet is heading. Each member's goal is part of it.
type course struct {
	Strategy
	// toward is the set that the fleet is moving to: the new one, or after an abort the last good one.
	toward *member
	// base is the set that holds the rest of the fleet meanwhile. It may be nil.
	base *member
	// proven is set if base is known to be good, so that it is worth keeping its places.
	proven bool
	// faltering is set while the servers of toward are slow to come up, or fail to.
	faltering bool
	// overdue is set once the rollout has gone on for as long as its deadline.
	overdue bool
	// blocked stops toward from growing.
	blocked bool
}

// aim gives toward n servers, and base the rest.
func (c course) aim(f fleet, n int32) {
	for _, m := range f {
		m.goal = 0
	}
	if c.toward.goal = c.Replicas; c.base != nil {
		c.toward.goal, c.base.goal = n, c.Replicas-n
	}
}

// keepMix keeps the present mix of revisions, at the Squad's present size. An empty fleet goes to idle.
func (c course) keepMix(f fleet, idle *member) {
	active, total := f.active(), f.size()
	want := min(max(total, c.Replicas), c.ceiling())
	if len(active) <= 1 {
		want = c.Replicas
	}
	left := want
	for _, m := range f {
		m.goal = int32(int64(m.size) * int64(want) / int64(max(total, 1)))
		left -= m.goal
	}
	if len(active) > 0 && !slices.Contains(active, idle) {
		idle = active[0]
	}
	idle.goal += left
}

// resize moves each set as far toward its goal as the bounds allow.
func (c course) resize(f fleet) {
	receiver := c.receiver(f)
	if redirected := c.direct(f, receiver); redirected {
		return
	}
	for _, m := range f.without(receiver) {
		// No more servers are coming, so the places kept for them go.
		m.size, m.incoming = max(m.size-m.incoming, min(m.size, m.counted())), 0
	}
	c.shrink(f, receiver)
	c.grow(f)
	if receiver != nil {
		c.reserve(f, receiver)
	}
	for _, m := range f {
		m.outgoing = m != c.toward && m.size > m.goal && !c.faltering
	}
}

func (c course) shrink(f fleet, receiver *member) {
	// Known-good servers go last.
	order := f.without(c.base)
	var baseWas int32
	if c.base != nil {
		order, baseWas = append(order, c.base), c.base.size
	}
	spare, spareIdle := f.sum((*member).serving)-c.floor(), f.sum((*member).idle)-c.idleFloor(f)
	for _, m := range order {
		if m.size <= m.goal {
			continue
		}
		m.size = max(m.goal, m.serving()) // servers that do not serve go at no cost
		cut, idle := min(m.size-m.goal, spare), m.idle()
		if idle > max(0, spareIdle) {
			cut = min(cut, spareIdle)
		}
		cut = max(0, cut)
		m.size, spare, spareIdle = m.size-cut, spare-cut, spareIdle-min(cut, idle)
	}
	if c.base != nil && c.proven && (c.faltering || c.toward.serving() == 0) {
		// The good set's servers come and go with their matches. Were it to lose each place as it fell
		// empty, a build that never starts would bleed the fleet dry.
		c.base.size = max(c.base.size, min(baseWas, c.floor()-f.without(c.base).sum((*member).serving)))
	}
	// After a scale-down, the places that are left may still be too many.
	for _, m := range order.without(receiver) {
		m.size -= max(0, min(f.size()-c.ceiling(), m.size-m.serving()))
	}
}

// idleFloor is the fewest available servers that a step may leave. Without it, a fleet that is mostly
// allocated would spend its unavailable share on its whole buffer.
func (c course) idleFloor(f fleet) int32 {
	buffer := int64(max(0, c.Replicas-f.sum((*member).taken)))
	return int32(buffer * int64(c.floor()) / int64(max(1, c.Replicas)))
}

func (c course) grow(f fleet) {
	for _, m := range append(f.without(c.toward), c.toward) {
		if m.size < m.goal && (m != c.toward || !c.blocked) {
			m.size = max(m.size, min(m.goal, c.room(f, m), c.Replicas-f.without(m).sum(c.awaited)))
		}
	}
}

// awaited is the number of a set's servers whose successors start only when their matches end. If none
// may drain before its successor is ready, and it can be refilled without end, that would be never.
func (c course) awaited(m *member) int32 {
	if c.Unavailable == 0 && (m.hasRooms() || c.overdue) {
		return 0
	}
	return m.taken()
}

// room is the most servers that a set may have beside the others.
func (c course) room(f fleet, m *member) int32 {
	return c.ceiling() - f.without(m).sum((*member).occupied) - m.leaving()
}

// receiver is the set to which servers move in place, if any do.
func (c course) receiver(f fleet) *member {
	if !c.InPlace {
		return nil
	}
	receiver := c.toward
	// A threshold that was lowered sends servers back the way that they came.
	if c.base != nil && c.toward.size >= c.toward.goal && c.toward.incoming == 0 && (c.base.size < c.base.goal || c.base.incoming > 0) {
		receiver = c.base
	}
	// A set cannot be cut while servers move to it: a late arrival would be in nobody's count.
	if receiver.size > receiver.goal || !slices.ContainsFunc(f, func(m *member) bool { return canGive(m, receiver) }) {
		return nil
	}
	return receiver
}

func canGive(m, receiver *member) bool {
	return receiver != nil && m != receiver && !m.isEmpty() && !m.isGoing() && pod.Obstacle(&m.set.Spec.Template, &receiver.set.Spec.Template) == ""
}

// direct points the sets that can give servers at the receiver. It reports whether that turns any away
// from another set. Such a step must stand alone: until it is answered, servers may still be moving
// there, and no count is to be trusted.
func (c course) direct(f fleet, receiver *member) (redirected bool) {
	for _, m := range f {
		was := m.successor
		if m.successor = ""; canGive(m, receiver) {
			m.successor = receiver.set.Name
		}
		redirected = redirected || was != "" && was != m.successor && !m.isEmpty() && !m.isGoing()
	}
	return redirected
}

// reserve gives the receiver a place for each server that the others have given up, and keeps it from
// filling those places with new servers while the old ones still exist.
func (c course) reserve(f fleet, receiver *member) {
	receiver.size = max(receiver.size, min(receiver.goal, c.Replicas-f.without(receiver).size()))
	receiver.incoming = receiver.size - max(0, min(receiver.size, c.room(f, receiver)))
}
