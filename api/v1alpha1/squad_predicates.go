package v1alpha1

import (
	"cmp"
	"strconv"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// MaxReplicas is the size of the largest Squad or set that the schema admits.
const MaxReplicas = 100000

// The reasons on a Squad's Ready condition by which programs tell what it waits for.
const (
	ReasonServersNotReady   = "ServersNotReady"
	ReasonAtThreshold       = "AtThreshold"
	ReasonAwaitingPromotion = "AwaitingPromotion"
	ReasonRolloutAborted    = "RolloutAborted"
	ReasonDeleting          = "Deleting"
)

// Stops returns where the strategy holds a rollout: at a plain threshold, or at steps, or with neither nowhere.
func (s *SquadStrategy) Stops() (threshold *intstr.IntOrString, steps []RolloutStep) {
	switch s.Type {
	case CanaryUpdateSquadStrategyType:
		block := cmp.Or(s.CanaryUpdate, &CanaryUpdateSquad{})
		threshold, steps = block.Threshold, block.Steps
	case InplaceUpdateSquadStrategyType:
		block := cmp.Or(s.InplaceUpdate, &InplaceUpdateSquad{})
		threshold, steps = block.Threshold, block.Steps
	default:
		return nil, nil
	}
	if len(steps) > 0 {
		return nil, steps
	}
	return cmp.Or(threshold, &intstr.IntOrString{}), nil
}

// IsUnderWay reports whether the rollout has neither completed nor been aborted.
func (r *RolloutStatus) IsUnderWay() bool { return r.CompletedAt == nil && r.Abort == nil }

// Revision is the set's number among those of its Squad. A spoilt one is 0, and so counts as oldest.
func (s *GameServerSet) Revision() int64 {
	revision, _ := strconv.ParseInt(s.Annotations[RevisionAnnotation], 10, 64)
	return revision
}

// Requests are the present values of the annotations that steer a rollout.
func (s *Squad) Requests() RolloutRequests {
	return RolloutRequests{
		Promote: s.Annotations[PromoteAnnotation], PromoteFull: s.Annotations[PromoteFullAnnotation], Retry: s.Annotations[RetryAnnotation],
	}
}
