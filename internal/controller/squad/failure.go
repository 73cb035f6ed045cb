package squad

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// probation is how long after its rollout a build that keeps failing is still aborted. A small fleet can
// be rolled out whole before its first crash.
const probation = 5 * time.Minute

const (
	reasonDeadlineExceeded = "ProgressDeadlineExceeded"
	defaultDeadlineSeconds = 600
)

// watchProgress runs the deadline only while new servers are due to become ready. So time at a threshold,
// or spent waiting for matches to end, does not count.
func (p *planner) watchProgress() {
	r, set := p.rollout, p.lead.set
	if r.CompletedAt != nil {
		r.Serving, r.WaitingSince = 0, nil
		return
	}
	switch {
	case !p.awaitsNewServers():
		r.WaitingSince = nil
	case r.WaitingSince == nil || set.Status.ServingReplicas > r.Serving:
		r.WaitingSince = p.stamp()
	}
	r.Serving = set.Status.ServingReplicas
}

// awaitsNewServers reports whether it is the new servers that hold the rollout up. A straggler does not
// while the rollout would be waiting anyway.
func (p *planner) awaitsNewServers() bool {
	set := p.lead.set
	due := max(set.Spec.Replicas-set.Spec.IncomingReplicas, min(set.Spec.Replicas, set.Status.Replicas))
	up := set.Status.ServingReplicas + set.Status.DrainingReplicas
	matches := p.fleet.without(p.lead).sum(func(m *member) int32 { return m.set.Status.DrainingReplicas + m.busy() })
	atStop := p.strategy.stop(p.rollout) < p.strategy.Replicas && p.lead.size == p.strategy.stop(p.rollout)
	return up < due && !p.hasTakenOver(p.lead) && (!nearlyAll(up, due) || matches == 0 && !atStop)
}

func nearlyAll(some, all int32) bool { return 10*some >= 9*all }

// failure says why the rollout has failed, or is nil.
func (p *planner) failure() *v1alpha1.RolloutAbort {
	r, status := p.rollout, &p.lead.set.Status
	if r.CompletedAt != nil && p.clock.Now.Sub(r.CompletedAt.Time) > probation {
		return nil
	}
	if c := status.Condition(v1alpha1.GameServerSetReplicaFailure); c != nil && c.Reason == v1alpha1.ReasonServersFailing && p.lead.hasAnswered() {
		return &v1alpha1.RolloutAbort{Reason: c.Reason, Message: c.Message}
	}
	if r.WaitingSince == nil || p.clock.Awaits(r.WaitingSince.Add(p.deadline())) {
		return nil
	}
	message := fmt.Sprintf("no new server became ready for %.0f seconds", p.deadline().Seconds())
	if c := status.Condition(v1alpha1.GameServerSetReady); c != nil && c.Message != "" {
		message += ": " + c.Message
	}
	return &v1alpha1.RolloutAbort{Reason: reasonDeadlineExceeded, Message: message}
}

func (p *planner) deadline() time.Duration {
	return time.Duration(ptr.Deref(p.squad.Spec.ProgressDeadlineSeconds, defaultDeadlineSeconds)) * time.Second
}

func (p *planner) abortIfFailed() {
	r, fallback := p.rollout, p.fallback()
	if p.failed = p.failure(); p.failed == nil || fallback == nil || !ptr.Deref(p.squad.Spec.Strategy.AbortOnFailure, true) {
		return
	}
	*r = v1alpha1.RolloutStatus{Set: r.Set, Fallback: r.Fallback, StartedAt: r.StartedAt, Step: r.Step, Handled: r.Handled, Abort: p.failed}
	p.announce(corev1.EventTypeWarning, "RolloutAborted", "Revision %d failed, and revision %d is back: %s", p.lead.revision, fallback.revision, p.failed.Message)
}
