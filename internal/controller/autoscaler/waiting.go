package autoscaler

import (
	"time"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/demand"
)

// A count of waiting callers trails the allocations that serve them, so for a moment a caller shows as
// both. Two rules keep that from growing the Squad. What has been taken since the count arrived is
// subtracted from it. And since a count can be out of date on arrival, it starts no scale-in delay
// until nothing has been taken for settleTime.
const settleTime = 3 * demand.Lag

// A memory is what one plan leaves for the next, beside the status. It can be lost at any time.
type memory struct {
	counts map[string]v1alpha1.WaitingCallers
	// reported is the load when the counts last changed, and last is the load at the last plan.
	reported, last load
	// grewAt is when something was last taken.
	grewAt time.Time
}

// countWaiting sums the counts that have not expired, and drops the others.
func (p *planner) countWaiting(counts map[string]v1alpha1.WaitingCallers) {
	for replica, count := range counts {
		if p.clock.Awaits(count.Expires.Time) {
			put(&p.status.Waiting, replica, count)
			p.waiting += int64(count.Callers)
		}
	}
	if !equality.Semantic.DeepEqual(p.status.Waiting, p.memory.counts) {
		p.memory.counts, p.memory.reported = p.status.Waiting, p.load
	}
	if p.load.usesMoreThan(p.memory.last) {
		p.memory.grewAt = p.now
	}
	p.memory.last = p.load
}

// waitingIsSettled reports whether no caller can be counted twice.
func (p *planner) waitingIsSettled() bool {
	return p.waiting == 0 || !p.clock.Awaits(p.memory.grewAt.Add(settleTime))
}

// unserved is how many of the reported callers can still be waiting.
func unserved(reported, usedThen, usedNow int64) int64 {
	return max(0, reported-max(0, usedNow-usedThen))
}
