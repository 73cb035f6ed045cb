package squad

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Strategy is what a Squad's strategy comes to at its present size: bounds, stops on the way, and a way
// to retire a server. One planner serves them all.
type Strategy struct {
	// Live servers number at most Replicas + Surge, and available ones at least Replicas - Unavailable.
	Replicas, Surge, Unavailable int32
	// InPlace moves old servers to the new set, where the change allows, instead of deleting them.
	InPlace bool
	// Exclusive starts no new server while an old Pod exists.
	Exclusive bool

	// Either threshold or steps limit the new set. Neither is set for a strategy that goes all the way.
	threshold *intstr.IntOrString
	steps     []v1alpha1.RolloutStep
}

var quarter = intstr.FromString("25%")

// StrategyOf reads a Squad's strategy.
func StrategyOf(spec *v1alpha1.SquadSpec) Strategy {
	s := Strategy{Replicas: spec.Replicas}
	s.threshold, s.steps = spec.Strategy.Stops()
	switch spec.Strategy.Type {
	case v1alpha1.RecreateSquadStrategyType:
		s.Unavailable, s.Exclusive = s.Replicas, true
	case v1alpha1.CanaryUpdateSquadStrategyType:
		canary := cmp.Or(spec.Strategy.CanaryUpdate, &v1alpha1.CanaryUpdateSquad{})
		if canary.Type == v1alpha1.DeleteFirstGameServerStrategyType || canary.Type == v1alpha1.InplaceGameServerStrategyType {
			s.Unavailable, s.InPlace = s.share(&quarter, false), canary.Type == v1alpha1.InplaceGameServerStrategyType
		} else {
			s.Surge = s.share(&quarter, true)
		}
	case v1alpha1.InplaceUpdateSquadStrategyType:
		s.Unavailable, s.InPlace = s.share(&quarter, false), true
	default:
		rolling := cmp.Or(spec.Strategy.RollingUpdate, &v1alpha1.RollingUpdateSquad{})
		s.Surge = s.share(cmp.Or(rolling.MaxSurge, &quarter), true)
		s.Unavailable = s.share(cmp.Or(rolling.MaxUnavailable, &quarter), false)
	}
	if s.Surge == 0 {
		s.Unavailable = max(s.Unavailable, min(1, s.Replicas))
	}
	return s
}

// share resolves a count or a percentage. More than the whole fleet is never of use.
func (s Strategy) share(value *intstr.IntOrString, roundUp bool) int32 {
	n, _ := intstr.GetScaledValueFromIntOrPercent(value, int(s.Replicas), roundUp) // the schema admits only well-formed values
	return int32(min(max(n, 0), int(s.Replicas)))
}

func (s Strategy) ceiling() int32 { return s.Replicas + s.Surge }
func (s Strategy) floor() int32   { return s.Replicas - s.Unavailable }

// stop is how many servers the rollout may give the new template for now.
func (s Strategy) stop(rollout *v1alpha1.RolloutStatus) int32 {
	switch {
	case rollout.Full || rollout.CompletedAt != nil:
		return s.Replicas
	case s.threshold != nil:
		return s.share(s.threshold, true)
	case int(rollout.Step) < len(s.steps):
		return s.share(&s.steps[rollout.Step].Threshold, true)
	default:
		return s.Replicas
	}
}
