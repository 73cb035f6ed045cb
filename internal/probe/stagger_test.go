package probe

import (
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

// This needs a clock that stands still while calls are started, which only a plain test can have.
func TestFirstCallsAreSpreadOverAtMostTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const calls, limit = 8000, time.Second
		g, s, began := NewWithT(t), &stagger{}, time.Now()
		made := make(chan struct{}, calls)
		for range calls {
			s.start(limit, func() { made <- struct{}{} })
		}
		within := func(d time.Duration) int {
			time.Sleep(d - time.Since(began))
			synctest.Wait()
			return len(made)
		}
		g.Expect(within(100 * time.Millisecond)).To(BeNumerically("<", calls/2))
		g.Expect(within(limit)).To(Equal(calls))

		alone := make(chan struct{})
		s.start(limit, func() { close(alone) })
		synctest.Wait()
		g.Expect(alone).To(BeClosed())
	})
}
