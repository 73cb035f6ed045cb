package report

import "github.com/squadron-dev/squadron/api/v1alpha1"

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
		squad.Status.Rollout.IsUnderWay() && !squad.Status.Rollout.Full && squad.Status.UpdatedReplicas < squad.Status.Replicas && reason != v1alpha1.ReasonDeleting
	switch {
	case squad.Spec.Paused:
		return Advice{"The Squad is paused, so no change of template rolls out.", []string{command("resume", name)}}
	case reason == string(Pending):
		return Advice{}
	case reason == v1alpha1.ReasonRolloutAborted:
		return Advice{Commands: []string{command("retry", name), command("undo", name)}}
	case isHeldAtZero:
		return Advice{"The threshold is 0, so no server gets the new template yet.", []string{command("set", "threshold", name, "25%"), command("promote", name)}}
	case reason == v1alpha1.ReasonAtThreshold, reason == v1alpha1.ReasonAwaitingPromotion:
		return Advice{Commands: []string{command("promote", name), command("undo", name)}}
	default:
		return Advice{}
	}
}
