package v1alpha1

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// TakeOutOfService adds an effective NotInService constraint, unless there is one with that reason. It
// replaces the list and does not change it, so it suits a shallow copy of a cached server.
func (s *GameServer) TakeOutOfService(reason, message string, now time.Time) {
	if s.IsOutFor(reason) {
		return
	}
	kept := slices.Clone(s.Spec.Constraints)
	// A full list must not block a drain.
	if len(kept) >= MaxConstraints {
		at := max(0, slices.IndexFunc(kept, func(c Constraint) bool { return !c.TakesOutOfService() }))
		kept = slices.Delete(kept, at, at+1)
	}
	kept = append(kept, Constraint{
		Type: NotInService, Effective: new(true), Reason: reason, Message: message, TimeAdded: new(metav1.NewTime(now).Rfc3339Copy()),
	})
	s.Spec.Constraints = kept
}

// LiftConstraint undoes TakeOutOfService, in the same manner.
func (s *GameServer) LiftConstraint(reason string) {
	if s.IsOutFor(reason) {
		s.Spec.Constraints = slices.DeleteFunc(slices.Clone(s.Spec.Constraints), func(c Constraint) bool { return c.Reason == reason })
	}
}
