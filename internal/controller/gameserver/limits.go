package gameserver

import (
	"fmt"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// A limit is a time at which the user wants a server ended, players or not.
type limit struct {
	at    time.Time
	cause pod.Cause
}

// nextLimit is the earliest limit that is running, or nil.
func nextLimit(server *v1alpha1.GameServer) (next *limit) {
	consider := func(seconds *int32, since time.Time, reason, field string) {
		if seconds == nil {
			return
		}
		if at := since.Add(time.Duration(*seconds) * time.Second); next == nil || at.Before(next.at) {
			next = &limit{at, pod.Cause{Reason: reason, Message: fmt.Sprintf("the server outlasted its %s of %d", field, *seconds)}}
		}
	}
	if server.IsAllocated() {
		consider(server.Spec.MaxAllocationSeconds, server.Status.Allocation.Time.Time, "AllocationExpired", "maxAllocationSeconds")
	}
	for _, c := range server.Spec.Constraints {
		if c.TakesOutOfService() && c.TimeAdded != nil && server.IsProtected() {
			consider(server.Spec.MaxDrainSeconds, c.TimeAdded.Time, "DrainExpired", "maxDrainSeconds")
		}
	}
	return next
}

func limitPassed(seen Observation) *ending {
	if next := nextLimit(seen.Server); next != nil && !seen.Now.Before(next.at) {
		return &ending{v1alpha1.GameServerExited, next.cause}
	}
	return nil
}
