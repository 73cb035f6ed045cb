package simulation

import (
	"container/heap"
	"math/rand/v2"
	"time"
)

// A clock runs scheduled work in order of simulated time.
type clock struct {
	*rand.Rand
	now    time.Time
	agenda agenda
	serial int
}

type appointment struct {
	at     time.Time
	serial int
	run    func()
}

type agenda []appointment

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(x any)   { *a = append(*a, x.(appointment)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at.Before(a[j].at) || a[i].at.Equal(a[j].at) && a[i].serial < a[j].serial
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

func (c *clock) after(delay time.Duration, run func()) {
	c.serial++
	heap.Push(&c.agenda, appointment{c.now.Add(delay), c.serial, run})
}

// runFor reports whether all fell quiet within the span.
func (c *clock) runFor(span time.Duration) bool {
	end := c.now.Add(span)
	for len(c.agenda) > 0 && !c.agenda[0].at.After(end) {
		next := heap.Pop(&c.agenda).(appointment)
		c.now = next.at
		next.run()
	}
	c.now = end
	return len(c.agenda) == 0
}

func (c *clock) upTo(limit time.Duration) time.Duration {
	return time.Duration(c.Int64N(int64(limit)) + 1)
}

func (c *clock) chance(percent int) bool { return c.IntN(100) < percent }

func pick[T any](c *clock, choices ...T) T { return choices[c.IntN(len(choices))] }
