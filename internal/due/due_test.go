package due_test

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/internal/due"
)

func TestDue(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Due")
}

var _ = Describe("A clock", func() {
	now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

	It("awaits no time that has come", func() {
		clock := due.Clock{Now: now}
		for _, t := range []time.Time{{}, now.Add(-time.Second), now} {
			Expect(clock.Awaits(t)).To(BeFalse())
		}
		Expect(clock.LookAgainIn).To(BeZero())
	})

	It("looks again at the first of the times that are to come", func() {
		clock := due.Clock{Now: now}
		for _, in := range []time.Duration{time.Hour, time.Second, -time.Second, time.Minute} {
			Expect(clock.Awaits(now.Add(in))).To(Equal(in > 0))
		}
		Expect(clock.LookAgainIn).To(Equal(time.Second))
	})
})
