package squad

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// advance brings the record of the rollout up to date with the fleet, the clock and the user's requests.
func (p *planner) advance() {
	if p.rollout.Set != p.lead.set.Name {
		p.begin()
	}
	p.rollout.RollbackSet = ""
	p.obey()
	if p.rollout.Abort == nil {
		p.climb()
		p.complete()
		p.rollout.ResetPending = p.owesReset()
		p.watchProgress()
		p.abortIfFailed()
	} else if p.fallback() == nil {
		p.rollout.Abort = nil // there is nothing left to return to
	}
}

func (p *planner) begin() {
	was := *p.rollout
	next := v1alpha1.RolloutStatus{Set: p.lead.set.Name, Fallback: was.Fallback, StartedAt: p.stamp(), Handled: requestsOf(p.squad)}
	// Going back to the last good template in mid-rollout is a rollback too.
	next.Full = next.Set == was.RollbackSet || next.Set == was.Fallback && was.CompletedAt == nil
	if previous := p.fleet.named(was.Set); previous != nil && was.Abort == nil {
		firstToServe := p.fallback() == nil && previous.set.Status.ServingReplicas > 0
		if was.CompletedAt != nil || firstToServe || p.hasTakenOver(previous) {
			next.Fallback = was.Set
		}
	}
	// If the set that had the whole fleet was deleted, an older one must not take its place.
	if next.Fallback == next.Set || was.CompletedAt != nil && p.fleet.named(was.Set) == nil {
		next.Fallback = ""
	}
	*p.rollout = next
	if len(p.fleet) > 1 {
		p.announce(corev1.EventTypeNormal, "RolloutStarted", "Rolling out revision %d (%s)", p.lead.revision, next.Set)
	}
}

func (p *planner) fallback() *member { return p.fleet.named(p.rollout.Fallback) }

// hasTakenOver reports whether a set alone is wanted, and serves. It does not ask for every server: where
// servers end with their matches, a large fleet always has some that are starting.
func (p *planner) hasTakenOver(m *member) bool {
	return p.fleet.without(m).size() == 0 && 4*m.serving() >= 3*m.size
}

func requestsOf(squad *v1alpha1.Squad) v1alpha1.RolloutRequests {
	return v1alpha1.RolloutRequests{
		Promote:     squad.Annotations[v1alpha1.PromoteAnnotation],
		PromoteFull: squad.Annotations[v1alpha1.PromoteFullAnnotation],
		Retry:       squad.Annotations[v1alpha1.RetryAnnotation],
	}
}

// obey acts once on each new value of an annotation. The annotations stay as the user wrote them, so a
// GitOps tool finds nothing to undo; and one that removes them asks for nothing.
func (p *planner) obey() {
	r, asked := p.rollout, requestsOf(p.squad)
	isNew := func(value string, handled *string) bool {
		if value == "" || value == *handled {
			return false
		}
		*handled = value
		return true
	}
	if isNew(asked.Retry, &r.Handled.Retry) && r.Abort != nil {
		*r = v1alpha1.RolloutStatus{Set: r.Set, Fallback: r.Fallback, StartedAt: p.stamp(), Handled: r.Handled}
		p.announce(corev1.EventTypeNormal, "RolloutRetried", "Trying revision %d again", p.lead.revision)
	}
	underWay := r.Abort == nil && r.CompletedAt == nil
	if isNew(asked.Promote, &r.Handled.Promote) && underWay {
		if int(r.Step) < len(p.strategy.steps) {
			r.Step, r.StepReachedAt = r.Step+1, nil
		} else {
			r.Full = true
		}
	}
	if isNew(asked.PromoteFull, &r.Handled.PromoteFull) && underWay {
		r.Full = true
	}
}

// climb passes the steps whose pauses are over.
func (p *planner) climb() {
	r := p.rollout
	for ; !r.Full && r.CompletedAt == nil && int(r.Step) < len(p.strategy.steps); r.Step, r.StepReachedAt = r.Step+1, nil {
		if r.StepReachedAt == nil {
			if !p.isAtStop() {
				return
			}
			r.StepReachedAt = p.stamp()
		}
		pause := p.strategy.steps[r.Step].PauseSeconds
		if pause == nil || p.clock.Awaits(r.StepReachedAt.Add(time.Duration(*pause)*time.Second)) {
			return
		}
		// A canary that has stopped serving during its pause has not earned the next step.
		if !p.isAtStop() {
			return
		}
	}
}

// isAtStop reports whether as many servers as the threshold allows are serving the new template.
func (p *planner) isAtStop() bool {
	stop := p.strategy.stop(p.rollout)
	return p.fleet.hasAnswered() && p.lead.size >= stop && nearlyAll(p.lead.serving(), stop)
}

func (p *planner) complete() {
	r := p.rollout
	if r.CompletedAt != nil || p.lead.size != p.strategy.Replicas || !p.fleet.hasAnswered() ||
		!p.hasTakenOver(p.lead) || p.fleet.without(p.lead).live() > 0 {
		return
	}
	r.CompletedAt, r.StepReachedAt = p.stamp(), nil
	// As in Carrier, a Squad's first revision resets the threshold only under InplaceUpdate.
	r.ResetPending = p.lead.revision > 1 || p.squad.Spec.Strategy.Type == v1alpha1.InplaceUpdateSquadStrategyType
	if len(p.fleet) > 1 {
		p.announce(corev1.EventTypeNormal, "RolloutCompleted", "Revision %d has replaced all others", p.lead.revision)
	}
}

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

// stamp is the time as it will be stored: in whole seconds, rounded up so that no wait is cut short.
func (p *planner) stamp() *metav1.Time {
	return new(metav1.NewTime(p.clock.Now.Add(time.Second - 1)).Rfc3339Copy())
}
