package probe

import (
	"sync/atomic"
	"time"
)

// firstCallGap is about the processor time that a call takes.
const firstCallGap = 250 * time.Microsecond

// A stagger spreads the first calls that fall due together, as a whole fleet's do for a new leader or after
// an edit. Each call in flight holds a socket and some 25 KiB. Later calls follow the first by a period, and
// so stay spread. How long a hook takes to answer has no part in it.
type stagger struct{ waiting atomic.Int64 }

// start runs call in a goroutine of its own: at once if no other waits, and at the latest after limit.
func (s *stagger) start(limit time.Duration, call func()) {
	ahead := s.waiting.Add(1) - 1
	time.AfterFunc(min(time.Duration(ahead)*firstCallGap, limit), func() {
		s.waiting.Add(-1)
		call()
	})
}
