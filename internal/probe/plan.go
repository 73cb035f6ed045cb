package probe

import (
	"hash/crc32"
	"slices"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
)

// observation is all that a plan depends on.
type observation struct {
	config  Config
	server  *v1alpha1.GameServer
	results map[hookID]result
	// constraintsChanged is whether the session has seen the server with other constraints.
	constraintsChanged bool
	now                time.Time
}

// Plan is what to do about a server now.
type Plan struct {
	// LookAgainIn is the time until the next call is due, or 0 if none is waiting for its time.
	LookAgainIn time.Duration

	calls  []*Hook
	set    []v1alpha1.GameServerCondition
	remove []v1alpha1.GameServerConditionType
}

// Apply returns the server with the planned conditions, or nil if it has them already. It does not
// change the given server, and the copy shares all but the conditions with it.
func (p Plan) Apply(server *v1alpha1.GameServer, now time.Time) *v1alpha1.GameServer {
	next := *server
	next.Status.Conditions = slices.Clone(server.Status.Conditions)
	for _, name := range p.remove {
		next.Status.RemoveCondition(name)
	}
	for _, condition := range p.set {
		next.Status.SetCondition(condition, now)
	}
	if slices.Equal(next.Status.Conditions, server.Status.Conditions) {
		return nil
	}
	next.RefreshReady(now)
	return &next
}

func plan(seen observation) Plan {
	p := Plan{remove: seen.orphans()}
	for _, hook := range seen.config.hooks {
		if wait, wanted := seen.nextCall(hook); wanted && wait <= 0 {
			p.calls = append(p.calls, hook)
		} else if wanted {
			p.LookAgainIn = due.Sooner(p.LookAgainIn, wait)
		}
		if condition := seen.conditionToSet(hook); condition != nil {
			p.set = append(p.set, *condition)
		} else if seen.isOutdated(hook) {
			p.remove = append(p.remove, hook.condition())
		}
	}
	if condition := failureCondition(seen); condition != nil {
		p.set = append(p.set, *condition)
	} else {
		p.remove = append(p.remove, v1alpha1.GameServerProbeFailure)
	}
	return p
}

// applies reports whether the hook concerns the server. An idle server in service would say yes to a
// deletable hook, and be deleted for it.
func (seen observation) applies(hook *Hook) bool {
	return hook.kind == v1alpha1.ReadinessWebhook || !seen.server.InService()
}

// nextCall says how long it is until the hook is due, if it is to be called at all.
func (seen observation) nextCall(hook *Hook) (wait time.Duration, wanted bool) {
	r := seen.results[hook.id]
	switch {
	case hook.fault != "", r.calling, r.isFinal(hook), !seen.applies(hook):
		return 0, false
	case hook.kind == v1alpha1.DeletableWebhook && !seen.allNotified():
		return 0, false
	case r.finished.IsZero():
		return 0, true
	}
	// Each server runs early by its own share of a tenth, so those that start together drift apart.
	early := hook.period / 10 / 1024 * time.Duration(crc32.ChecksumIEEE([]byte(seen.server.UID))%1024)
	return r.finished.Add(hook.period - early).Sub(seen.now), true
}

func (seen observation) allNotified() bool {
	return !slices.ContainsFunc(seen.config.hooks, func(h *Hook) bool {
		return h.kind == v1alpha1.ConstraintWebhook && !seen.results[h.id].answered
	})
}

// conditionToSet is the hook's answer, if that is new, or its condition has been lost or stripped of
// its source. What someone else has since put in its place stands until the next answer.
func (seen observation) conditionToSet(hook *Hook) *v1alpha1.GameServerCondition {
	r := seen.results[hook.id]
	if hook.kind == v1alpha1.ConstraintWebhook || !r.answered || !seen.applies(hook) {
		return nil
	}
	status := v1alpha1.StatusOf(r.answer.Allowed)
	if old := seen.server.Status.Condition(hook.condition()); !r.fresh && old != nil && (old.Source != "" || old.Status != status) {
		return nil
	}
	return &v1alpha1.GameServerCondition{
		Type: hook.condition(), Status: status, Message: r.answer.Reason, Source: v1alpha1.SourceProbe,
	}
}

// isOutdated reports whether a deletable hook's condition is left from an earlier drain. Players may
// have joined since, so it must not release the present one, or the next.
func (seen observation) isOutdated(hook *Hook) bool {
	old := seen.server.Status.Condition(hook.condition())
	switch {
	case hook.kind != v1alpha1.DeletableWebhook, old == nil:
		return false
	case seen.server.InService():
		return old.Source != v1alpha1.SourceGame
	case seen.results[hook.id].answered, old.Source != v1alpha1.SourceProbe, old.Status != v1alpha1.ConditionTrue:
		return false
	}
	// The times tell of a change that was made while nobody was watching.
	return seen.constraintsChanged || slices.ContainsFunc(seen.server.Spec.Constraints, func(c v1alpha1.Constraint) bool {
		return c.TakesOutOfService() && old.LastProbeTime.Before(c.TimeAdded)
	})
}

// orphans names the conditions to remove because their hook is gone. A readiness gate keeps its last
// answer, so that deleting a configuration does not make a fleet unready. A deletable gate never does.
func (seen observation) orphans() []v1alpha1.GameServerConditionType {
	var names []v1alpha1.GameServerConditionType
	for _, c := range seen.server.Status.Conditions {
		if c.Source != v1alpha1.SourceProbe || c.Type == v1alpha1.GameServerProbeFailure {
			continue
		}
		hasHook := slices.ContainsFunc(seen.config.hooks, func(h *Hook) bool {
			return h.kind != v1alpha1.ConstraintWebhook && h.condition() == c.Type
		})
		gatesReadiness := c.Type == v1alpha1.LoadBalancerReadyGate || slices.Contains(seen.server.Spec.ReadinessGates, string(c.Type))
		if !hasHook && (!gatesReadiness || slices.Contains(seen.server.Spec.DeletableGates, string(c.Type))) {
			names = append(names, c.Type)
		}
	}
	return names
}
