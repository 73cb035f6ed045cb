package access

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/semaphore"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestAccess(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Access")
}

var _ = Describe("A decision", func() {
	var clock *clocktesting.FakeClock
	var d *decisions[string]
	BeforeEach(func() {
		clock = clocktesting.NewFakeClock(time.Now())
		d = newDecisions[string](clock)
	})
	// ask gives the outcome of a request, for which a review would now find the verdict.
	ask := func(key string, verdict error) error {
		_, err := d.get(context.Background(), key, key, func(context.Context) (string, error) { return "mia", verdict })
		return err
	}
	outage := errors.New("the API server is down")

	It("is renewed behind the caller's back, and then revoked", func() {
		Expect(ask("a", nil)).To(Succeed())
		clock.Step(grantStale + time.Second)
		slow := make(chan struct{})
		Expect(d.get(context.Background(), "a", "a", func(context.Context) (string, error) { <-slow; return "", ErrForbidden })).To(Equal("mia"))
		close(slow)
		Eventually(ask).WithArguments("a", ErrForbidden).Should(MatchError(ErrForbidden))
	})

	It("outlasts an outage only until it expires", func() {
		Expect(ask("a", nil)).To(Succeed())
		clock.Step(grantExpires - time.Second)
		Expect(ask("a", outage)).To(Succeed())
		clock.Step(2 * time.Second)
		Expect(ask("a", outage)).To(MatchError(outage))
		Expect(ask("a", nil)).To(Succeed())
	})

	It("to deny holds briefly", func() {
		Expect(ask("a", ErrForbidden)).NotTo(Succeed())
		Expect(ask("a", nil)).NotTo(Succeed())
		clock.Step(denialExpires + time.Second)
		Expect(ask("a", nil)).To(Succeed())
	})

	It("to admit is not pushed out by bad tokens, of which few are kept", func() {
		Expect(ask("a", nil)).To(Succeed())
		for i := range 2 * maxDecisions {
			Expect(ask(fmt.Sprint(i), ErrUnauthenticated)).NotTo(Succeed())
		}
		Expect(d.denials.Keys()).To(HaveLen(maxDecisions))
		Expect(ask("a", outage)).To(Succeed())
	})

	It("on a newcomer is rationed for each source", func() {
		from := func(source string, key int) error {
			_, err := d.get(context.Background(), fmt.Sprint(key), source, func(context.Context) (string, error) { return "", ErrUnauthenticated })
			return err
		}
		for i := range newcomerBurst {
			Expect(from("flood", i)).To(MatchError(ErrUnauthenticated))
		}
		Expect(from("flood", -1)).To(And(MatchError(ErrBusy), MatchError(ContainSubstring("flood has sent more than 20"))))
		Expect(from("other", -2)).To(MatchError(ErrUnauthenticated))
		clock.Step(time.Second)
		Expect(from("flood", -3)).To(MatchError(ErrUnauthenticated))
	})

	It("on a known caller does not wait behind newcomers, of whom only so many wait", func() {
		Expect(ask("a", nil)).To(Succeed())
		clock.Step(time.Hour)
		stuck := make(chan struct{})
		defer close(stuck)
		// Reviews that are under way do not time out here, however slow the machine.
		d.firstReviews = semaphore.NewWeighted(maxNewcomers)
		for i := range maxNewcomers {
			go func(d *decisions[string]) {
				_, _ = d.get(context.Background(), fmt.Sprint(i), fmt.Sprint(i), func(context.Context) (string, error) { <-stuck; return "", outage })
			}(d)
		}
		Eventually(func() bool { return d.newcomers.Load() == maxNewcomers }).Should(BeTrue())
		Expect(ask("b", nil)).To(MatchError(ErrBusy))
		Expect(ask("a", nil)).To(Succeed())
	})
})
