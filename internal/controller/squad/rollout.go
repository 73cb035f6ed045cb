package squad

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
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
	next := v1alpha1.RolloutStatus{Set: p.lead.set.Name, Fallback: was.Fallback, StartedAt: p.stamp(), Handled: p.squad.Requests()}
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

// obey acts once on each new value of an annotation. The annotations stay as the user wrote them, so a
// GitOps tool finds nothing to undo; and one that removes them asks for nothing.
func (p *planner) obey() {
	r, asked := p.rollout, p.squad.Requests()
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
	underWay := r.IsUnderWay()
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

// stamp is the time as it will be stored: in whole seconds, rounded up so that no wait is cut short.
func (p *planner) stamp() *metav1.Time {
	return new(metav1.NewTime(p.clock.Now.Add(time.Second - 1)).Rfc3339Copy())
}
