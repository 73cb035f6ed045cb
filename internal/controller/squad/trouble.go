package squad

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// announceTrouble adds an event for each sort of failure that the next status is the first to show.
func (s *Steps) announceTrouble(was *v1alpha1.SquadStatus) {
	if s.Edit != nil {
		return // the status is left to the next pass
	}
	for _, name := range []v1alpha1.SquadConditionType{v1alpha1.SquadReplicaFailure, v1alpha1.SquadStalled} {
		c := s.Status.Condition(name)
		isAbort := name == v1alpha1.SquadStalled && s.Status.Rollout.Abort != nil // which has its own event
		if c != nil && was.Condition(name) == nil && !isAbort {
			s.Events = append(s.Events, Event{corev1.EventTypeWarning, string(name), c.Message})
		}
	}
}
