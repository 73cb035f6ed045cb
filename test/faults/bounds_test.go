package faults_test

import (
	"cmp"
	"slices"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// bounds are the widest of those that a Squad has had since it last stood still, since a manager may be acting on any.
type bounds struct {
	// most is the most servers that may be live, and fewest the fewest that a retirement may leave serving.
	most, fewest int
	// exclusive is set if no server may start while an earlier build runs.
	exclusive bool
	// losses counts the times that a server has stopped serving through no step of a rollout. Each lowers the floor.
	losses int
}

// allow widens a Squad's bounds, before the edit that brings these.
func (r *referee) allow(squad string, next bounds) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if b := r.bounds[squad]; b != nil {
		next.most, next.fewest, next.losses = max(next.most, b.most), min(next.fewest, b.fewest), b.losses
	}
	r.bounds[squad] = &next
}

// tighten sets a Squad's bounds, if it stands at so many serving servers of this image and has no others.
func (r *referee) tighten(squad string, replicas int, image string, next bounds) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	all := r.count(squad, func(*table) bool { return true })
	whole := all == replicas && all == r.count(squad, func(t *table) bool { return serves(t.server) && imageOf(t.server) == image })
	if whole {
		r.bounds[squad] = &next
	}
	return whole
}

func (r *referee) count(squad string, fits func(*table) bool) (n int) {
	for _, t := range r.present {
		if squadOf(t.server) == squad && fits(t) {
			n++
		}
	}
	return n
}

func (r *referee) checkBounds(t *table, change localcluster.Change) {
	was, is := change.Was, change.Is
	squad := squadOf(cmp.Or(is, was))
	moved := was != nil && is != nil && imageOf(was) != imageOf(is)
	// A server that left with its node is replaced, and may come back. From then on it may be one too many.
	t.displaced = t.displaced && !moved || isOutFor(is, v1alpha1.ConstraintNodeLeaving)
	t.wasReady = t.wasReady || serves(is)
	switch b := r.bounds[squad]; {
	case b == nil:
	case change.Listed:
		b.fewest = 0 // who stopped serving meanwhile, and why, is not known
	case was == nil:
		r.checkCreation(squad, is, b)
	case !serves(was) || serves(is):
	case is != nil && is.DeletionTimestamp == nil && !moved && !isOutFor(is, v1alpha1.ConstraintRetiring):
		b.losses++
	default:
		if serving := r.count(squad, func(t *table) bool { return serves(t.server) }); serving < b.fewest-b.losses {
			r.breach("retiring %s left %d servers serving, and the bound is %d", was.Name, serving, b.fewest-b.losses)
		}
	}
}

func (r *referee) checkCreation(squad string, server *v1alpha1.GameServer, b *bounds) {
	if live := r.count(squad, func(t *table) bool { return t.over == "" && !t.displaced }); live > b.most {
		r.breach("%s made %d live servers, and the bound is %d", server.Name, live, b.most)
	}
	if !b.exclusive {
		return
	}
	for name, t := range r.tables {
		if g := t.game; t.wasReady && g != nil && g.squad == squad && g.image != imageOf(server) && !g.State().Exited {
			r.breach("%s was created under Recreate while the game of %s ran", server.Name, name)
		}
	}
}

func serves(server *v1alpha1.GameServer) bool {
	return whyOver(server) == "" && says(server, "Ready") && !says(server, emptyGate) && len(server.Spec.Constraints) == 0 &&
		server.Status.TemplateHash == server.Labels[v1alpha1.TemplateHashLabel]
}

func says(server *v1alpha1.GameServer, condition string) bool {
	return slices.ContainsFunc(server.Status.Conditions, func(c v1alpha1.GameServerCondition) bool {
		return string(c.Type) == condition && c.Status == "True"
	})
}

func isOutFor(server *v1alpha1.GameServer, reason string) bool {
	return server != nil && slices.ContainsFunc(server.Spec.Constraints, func(c v1alpha1.Constraint) bool { return c.Reason == reason })
}
