// Package report says how Squads and servers stand, in words and in pictures. Its functions are pure.
package report

import (
	"cmp"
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
	handled := squad.Status.Rollout.Handled
	for key, value := range map[string]string{
		v1alpha1.PromoteAnnotation: handled.Promote, v1alpha1.PromoteFullAnnotation: handled.PromoteFull, v1alpha1.RetryAnnotation: handled.Retry,
	} {
		if asked := squad.Annotations[key]; asked != "" && asked != value && squad.Spec.Template.Spec.TemplateError == "" {
			return false
		}
	}
	return squad.Spec.RollbackTo == nil
}

// IsChurning reports whether a rollout is complete, and the Squad is short only of the few servers that
// are always starting where servers end with their matches. Such a Squad may never be Ready.
func IsChurning(squad *v1alpha1.Squad) bool {
	return Judge(squad).Reason == "ServersNotReady" && squad.Status.Rollout.CompletedAt != nil &&
		10*squad.Status.ServingReplicas >= 9*squad.Spec.Replicas
}

// Stops are where a strategy holds a rollout.
type Stops struct {
	// Block is the field of spec.strategy that has them. It is empty if the strategy goes all the way.
	Block string
	// Threshold applies if there are no steps.
	Threshold intstr.IntOrString
	Steps     []v1alpha1.RolloutStep
}

// StopsOf reads a Squad's strategy.
func StopsOf(squad *v1alpha1.Squad) Stops {
	switch strategy := &squad.Spec.Strategy; strategy.Type {
	case v1alpha1.CanaryUpdateSquadStrategyType:
		block := cmp.Or(strategy.CanaryUpdate, &v1alpha1.CanaryUpdateSquad{})
		return Stops{"canaryUpdate", *cmp.Or(block.Threshold, &intstr.IntOrString{}), block.Steps}
	case v1alpha1.InplaceUpdateSquadStrategyType:
		block := cmp.Or(strategy.InplaceUpdate, &v1alpha1.InplaceUpdateSquad{})
		return Stops{"inplaceUpdate", *cmp.Or(block.Threshold, &intstr.IntOrString{}), block.Steps}
	default:
		return Stops{}
	}
}

// IsPlain reports whether one threshold holds the rollout.
func (s Stops) IsPlain() bool { return s.Block != "" && len(s.Steps) == 0 }

// AreBehind reports whether nothing is left to hold the rollout.
func (s Stops) AreBehind(rollout *v1alpha1.RolloutStatus) bool {
	return rollout.Full || !s.IsPlain() && int(rollout.Step) >= len(s.Steps)
}

// IsUnderWay reports whether the latest rollout has neither completed nor been aborted.
func IsUnderWay(squad *v1alpha1.Squad) bool {
	return squad.Status.Rollout.CompletedAt == nil && squad.Status.Rollout.Abort == nil
}

func strategyOf(squad *v1alpha1.Squad) string {
	text, stops, rollout := string(squad.Spec.Strategy.Type), StopsOf(squad), &squad.Status.Rollout
	switch {
	case stops.Block == "":
	case IsUnderWay(squad) && stops.AreBehind(rollout):
		text += ", going all the way"
	case stops.IsPlain():
		text += ", threshold " + stops.Threshold.String()
	case IsUnderWay(squad):
		text += fmt.Sprintf(", step %d of %d (threshold %s)", rollout.Step+1, len(stops.Steps), stops.Steps[rollout.Step].Threshold.String())
	default:
		text += ", " + count(len(stops.Steps), "step")
	}
	if squad.Spec.Paused {
		text += ", paused"
	}
	return text
}

// Advice is what a person can do about a Squad that waits for one.
type Advice struct {
	// Cause is set if the Squad's own conditions do not make it plain.
	Cause string `json:"cause,omitempty"`
	// Commands are alternatives.
	Commands []string `json:"commands,omitempty"`
}

// A Commander words a command line of this program, from its arguments.
type Commander func(args ...string) string

// Advise says what moves a Squad on, if it will not move by itself.
func Advise(squad *v1alpha1.Squad, command Commander) Advice {
	stops, name := StopsOf(squad), squad.Name
	reason := Judge(squad).Reason
	isHeldAtZero := stops.IsPlain() && (stops.Threshold.String() == "0" || stops.Threshold.String() == "0%") &&
		IsUnderWay(squad) && !squad.Status.Rollout.Full && squad.Status.UpdatedReplicas < squad.Status.Replicas && reason != "Deleting"
	switch {
	case squad.Spec.Paused:
		return Advice{"The Squad is paused, so no change of template rolls out.", []string{command("resume", name)}}
	case reason == string(Pending):
		return Advice{}
	case reason == "RolloutAborted":
		return Advice{Commands: []string{command("retry", name), command("undo", name)}}
	case reason == "AwaitingPromotion":
		return Advice{Commands: []string{command("promote", name), command("undo", name)}}
	case isHeldAtZero:
		return Advice{"The threshold is 0, so no server gets the new template yet.", []string{command("set", "threshold", name, "25%"), command("promote", name)}}
	case reason == "AtThreshold":
		return Advice{Commands: []string{command("promote", name), command("undo", name)}}
	default:
		return Advice{}
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
