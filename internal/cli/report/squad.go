// Package report says how Squads and servers stand, in words and in pictures. Its functions are pure.
package report

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Phase is how a Squad stands, for one who waits.
type Phase string

// The phases.
const (
	// Pending means that the status does not yet answer the latest edit or request.
	Pending     Phase = "Pending"
	Progressing Phase = "Progressing"
	Complete    Phase = "Complete"
	Stalled     Phase = "Stalled"
)

// A Verdict is a Squad's Ready condition, as far as it can be trusted.
type Verdict struct {
	Phase   Phase  `json:"phase"`
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

func (v Verdict) String() string { return v.Reason + ": " + v.Message }

// Judge reads a Squad's conditions.
func Judge(squad *v1alpha1.Squad) Verdict {
	ready := squad.Status.Condition(v1alpha1.SquadReady)
	if ready == nil || !IsAnswered(squad) {
		return Verdict{Pending, string(Pending), "the manager has not answered the latest change yet"}
	}
	v := Verdict{Progressing, ready.Reason, ready.Message}
	switch {
	case squad.Status.Condition(v1alpha1.SquadStalled) != nil:
		v.Phase = Stalled
	case ready.Status == corev1.ConditionTrue:
		v.Phase = Complete
	}
	return v
}

// IsAnswered reports whether the status takes account of the spec, and of the annotations that steer a
// rollout, which raise no generation.
func IsAnswered(squad *v1alpha1.Squad) bool {
	if squad.Status.ObservedGeneration < squad.Generation {
		return false
	}
	if squad.Spec.Paused || squad.DeletionTimestamp != nil {
		return true // requests wait
	}
	asked, handled := squad.Requests(), squad.Status.Rollout.Handled
	isNew := func(value, handled string) bool { return value != "" && value != handled }
	// A template that cannot be read holds them too.
	if squad.Spec.Template.Spec.TemplateError == "" &&
		(isNew(asked.Promote, handled.Promote) || isNew(asked.PromoteFull, handled.PromoteFull) || isNew(asked.Retry, handled.Retry)) {
		return false
	}
	return squad.Spec.RollbackTo == nil
}

// IsChurning reports whether a rollout is complete, and the Squad is short only of the few servers that
// are always starting where servers end with their matches. Such a Squad may never be Ready.
func IsChurning(squad *v1alpha1.Squad) bool {
	return Judge(squad).Reason == v1alpha1.ReasonServersNotReady && squad.Status.Rollout.CompletedAt != nil &&
		10*squad.Status.ServingReplicas >= 9*squad.Spec.Replicas
}

// Stops are where a strategy holds a rollout.
type Stops struct {
	// Block is the field of spec.strategy that has them. It is empty if the strategy goes all the way.
	Block string
	// Threshold is nil unless a plain one applies.
	Threshold *intstr.IntOrString
	Steps     []v1alpha1.RolloutStep
}

var blocks = map[v1alpha1.SquadStrategyType]string{
	v1alpha1.CanaryUpdateSquadStrategyType: "canaryUpdate", v1alpha1.InplaceUpdateSquadStrategyType: "inplaceUpdate",
}

// StopsOf reads a Squad's strategy.
func StopsOf(squad *v1alpha1.Squad) Stops {
	threshold, steps := squad.Spec.Strategy.Stops()
	return Stops{blocks[squad.Spec.Strategy.Type], threshold, steps}
}

// IsPlain reports whether one threshold holds the rollout.
func (s Stops) IsPlain() bool { return s.Threshold != nil }

// AreBehind reports whether nothing is left to hold the rollout.
func (s Stops) AreBehind(rollout *v1alpha1.RolloutStatus) bool {
	return rollout.Full || !s.IsPlain() && int(rollout.Step) >= len(s.Steps)
}

func strategyOf(squad *v1alpha1.Squad) string {
	text, stops, rollout := string(squad.Spec.Strategy.Type), StopsOf(squad), &squad.Status.Rollout
	switch {
	case stops.Block == "":
	case rollout.IsUnderWay() && stops.AreBehind(rollout):
		text += ", going all the way"
	case stops.IsPlain():
		text += ", threshold " + stops.Threshold.String()
	case rollout.IsUnderWay():
		text += fmt.Sprintf(", step %d of %d (threshold %s)", rollout.Step+1, len(stops.Steps), stops.Steps[rollout.Step].Threshold.String())
	default:
		text += ", " + count(len(stops.Steps), "step")
	}
	if squad.Spec.Paused {
		text += ", paused"
	}
	return text
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
