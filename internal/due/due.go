// Package due works out when an object must be looked at again. Delays are as in a reconciler's result:
// 0 means that only an event can change anything.
package due

import "time"

// Sooner is the shorter of two delays. One that is not positive counts as none.
func Sooner(a, b time.Duration) time.Duration {
	if a <= 0 || b <= 0 {
		return max(a, b, 0)
	}
	return min(a, b)
}

// A Clock tells a planner the time, and notes when its answers will first change.
type Clock struct {
	Now         time.Time
	LookAgainIn time.Duration
}

// Awaits reports whether a time is still to come, and if so has the object looked at again then.
func (c *Clock) Awaits(t time.Time) bool {
	c.LookAgainIn = Sooner(c.LookAgainIn, t.Sub(c.Now))
	return t.After(c.Now)
}
