package v1alpha1

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// StatusOf turns a truth into a condition's status.
func StatusOf(holds bool) ConditionStatus {
	if holds {
		return ConditionTrue
	}
	return ConditionFalse
}

// Condition returns the named condition, or nil.
func (s *GameServerStatus) Condition(name GameServerConditionType) *GameServerCondition {
	for i := range s.Conditions {
		if s.Conditions[i].Type == name {
			return &s.Conditions[i]
		}
	}
	return nil
}

// IsTrue reports whether the named condition is present and True.
func (s *GameServerStatus) IsTrue(name GameServerConditionType) bool {
	c := s.Condition(name)
	return c != nil && c.Status == ConditionTrue
}

// SetCondition adds or replaces a condition, and fills in its times. One that says nothing new is
// left as it is, so that it causes no write.
func (s *GameServerStatus) SetCondition(next GameServerCondition, now time.Time) {
	stamp := metav1.NewTime(now).Rfc3339Copy()
	old := s.Condition(next.Type)
	if old == nil {
		next.LastProbeTime, next.LastTransitionTime = stamp, stamp
		s.Conditions = append(s.Conditions, next)
		return
	}
	next.LastProbeTime, next.LastTransitionTime = old.LastProbeTime, old.LastTransitionTime
	if next == *old {
		return
	}
	next.LastProbeTime = stamp
	if next.Status != old.Status {
		next.LastTransitionTime = stamp
	}
	*old = next
}

// RemoveCondition removes the named condition, if it is there.
func (s *GameServerStatus) RemoveCondition(name GameServerConditionType) {
	s.Conditions = slices.DeleteFunc(s.Conditions, func(c GameServerCondition) bool { return c.Type == name })
}

// RefreshReady brings the Ready condition into line with the rest of the status. Whoever writes a
// server's status calls it first.
func (s *GameServer) RefreshReady(now time.Time) {
	if ready := s.IsReady(); ready || s.Status.Condition(GameServerReady) != nil {
		s.Status.SetCondition(GameServerCondition{Type: GameServerReady, Status: StatusOf(ready)}, now)
	}
}
