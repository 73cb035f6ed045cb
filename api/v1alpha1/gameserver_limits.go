package v1alpha1

import "time"

// A Limit is a time at which the user wants a server ended, players or not.
//
// +kubebuilder:object:generate=false
type Limit struct {
	At time.Time
	// Field, of the spec, has set it to Seconds. Reason is the one with which the server then ends.
	Field, Reason string
	Seconds       int32
}

// NextLimit is the earliest limit that is running, or nil.
func (s *GameServer) NextLimit() (next *Limit) {
	consider := func(seconds *int32, since time.Time, field, reason string) {
		if seconds == nil {
			return
		}
		if at := since.Add(time.Duration(*seconds) * time.Second); next == nil || at.Before(next.At) {
			next = &Limit{at, field, reason, *seconds}
		}
	}
	if s.IsAllocated() {
		consider(s.Spec.MaxAllocationSeconds, s.Status.Allocation.Time.Time, "maxAllocationSeconds", "AllocationExpired")
	}
	for _, c := range s.Spec.Constraints {
		if c.TakesOutOfService() && c.TimeAdded != nil && s.IsProtected() {
			consider(s.Spec.MaxDrainSeconds, c.TimeAdded.Time, "maxDrainSeconds", "DrainExpired")
		}
	}
	return next
}
