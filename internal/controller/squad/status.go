package squad

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/status"
)

// report works out the rest of the status.
func (p *planner) report() {
	next := &p.steps.Status
	next.ObservedGeneration = p.squad.Generation
	for _, m := range p.fleet {
		counts := &m.set.Status
		next.Replicas += counts.Replicas
		next.ReadyReplicas += counts.ReadyReplicas
		next.Add(&counts.Tally)
		if m == p.current {
			next.UpdatedReplicas = counts.Replicas
		}
	}
	set := func(name v1alpha1.SquadConditionType, holds corev1.ConditionStatus, reason, message string) {
		setCondition(next, &p.squad.Status, v1alpha1.SquadCondition{Type: name, Status: holds, Reason: reason, Message: message}, p.clock.Now)
	}

	v := p.judge()
	set(v1alpha1.SquadReady, status.Of(v.kind == ready), v.reason, v.message)
	progress := p.progress(v)
	set(v1alpha1.SquadProgressing, progress.Status, progress.Reason, progress.Message)
	switch v.kind {
	case stalled:
		set(v1alpha1.SquadStalled, corev1.ConditionTrue, v.reason, v.message)
	case working:
		set(v1alpha1.SquadReconciling, corev1.ConditionTrue, v.reason, v.message)
	}
	if failure := p.replicaFailure(); failure != nil {
		set(v1alpha1.SquadReplicaFailure, corev1.ConditionTrue, failure.Reason, failure.Message)
	}
	// Why servers were replaced is worth reading after the rollout too.
	was := p.squad.Status.Condition(v1alpha1.SquadInPlace)
	if obstacle := cmp.Or(p.obstacle, p.refusedInPlace()); obstacle != "" {
		set(v1alpha1.SquadInPlace, corev1.ConditionFalse, "NotPossible", obstacle)
	} else if was != nil && p.squad.Status.Rollout.Set == p.rollout.Set {
		set(was.Type, was.Status, was.Reason, was.Message)
	}
	var complaint string
	if next.Selector, complaint = status.Selector(p.squad.Spec.Selector, p.squad, v1alpha1.SquadLabel, &p.squad.Spec.Template); complaint != "" {
		set(v1alpha1.SquadInvalidSelector, corev1.ConditionTrue, "SelectorIgnored", complaint)
	}
}

// refusedInPlace is why a node or the API server turned down an update that seemed possible.
func (p *planner) refusedInPlace() string {
	if p.lead == nil || p.lead.set.Status.Failures == nil || p.lead.set.Status.Failures.Reason != v1alpha1.ReasonUpdateRefused {
		return ""
	}
	return p.lead.set.Status.Failures.Message
}

func (p *planner) replicaFailure() *v1alpha1.GameServerSetCondition {
	for _, m := range slices.Backward(p.fleet) {
		if c := m.set.Status.Condition(v1alpha1.GameServerSetReplicaFailure); c != nil {
			return c
		}
	}
	return nil
}

// progress is the Progressing condition, with Carrier's reasons. As for a Deployment it speaks of the
// rollout alone, and stays as it is through later scaling.
func (p *planner) progress(v verdict) v1alpha1.SquadCondition {
	was := cmp.Or(p.squad.Status.Condition(v1alpha1.SquadProgressing), &v1alpha1.SquadCondition{})
	sameRollout := p.squad.Status.Rollout.Set == p.rollout.Set
	const done = "NewGameServerSetReady"
	c := v1alpha1.SquadCondition{Status: corev1.ConditionTrue, Reason: "GameServerSetUpdated", Message: v.message}
	switch {
	case p.squad.Spec.Paused:
		c.Status, c.Reason, c.Message = corev1.ConditionUnknown, "SquadPaused", "the Squad is paused"
	case v.kind == stalled:
		c.Status, c.Reason = corev1.ConditionFalse, v.reason
		if p.rollout.Abort != nil {
			c.Reason = p.rollout.Abort.Reason
		}
	case p.lead == nil: // its sets have been deleted
	case p.rollout.CompletedAt != nil && !p.owesReset() && p.squad.Spec.RollbackTo == nil && (v.kind == ready || was.Reason == done && sameRollout):
		c.Reason, c.Message = done, fmt.Sprintf("revision %d has been rolled out", p.lead.revision)
	case was.Reason == "SquadPaused":
		c.Status, c.Reason = corev1.ConditionUnknown, "SquadResumed"
	case !sameRollout && p.lead.set.UID == "":
		c.Reason = "NewGameServerSetCreated"
	case !sameRollout:
		c.Reason = "FoundNewGameServerSet"
	}
	return c
}

// Refuse records in the status that the API server turned down a write to a set.
func (s *Steps) Refuse(seen Observation, cause string) {
	// The rollout has not moved, and must be worked out afresh when the write is tried again.
	s.Status.Rollout, s.Edit, s.Events = seen.Squad.Status.Rollout, nil, nil
	for _, name := range []v1alpha1.SquadConditionType{v1alpha1.SquadReady, v1alpha1.SquadReplicaFailure} {
		c := v1alpha1.SquadCondition{Type: name, Status: status.Of(name != v1alpha1.SquadReady), Reason: "FailedWrite", Message: cause}
		setCondition(&s.Status, &seen.Squad.Status, c, seen.Now)
	}
	s.announceTrouble(&seen.Squad.Status)
}

func setCondition(next, was *v1alpha1.SquadStatus, c v1alpha1.SquadCondition, now time.Time) {
	c.Message = status.Clip(c.Message)
	c.LastUpdateTime = metav1.NewTime(now).Rfc3339Copy()
	c.LastTransitionTime = c.LastUpdateTime
	if old := was.Condition(c.Type); old != nil && old.Status == c.Status {
		c.LastTransitionTime = old.LastTransitionTime
		if old.Reason == c.Reason && old.Message == c.Message {
			c.LastUpdateTime = old.LastUpdateTime
		}
	}
	if slot := next.Condition(c.Type); slot != nil {
		*slot = c
	} else {
		next.Conditions = append(next.Conditions, c)
	}
}
