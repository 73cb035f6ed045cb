package access

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	clocktesting "k8s.io/utils/clock/testing"
)

func TestAccess(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Access")
}

var _ = Describe("A decision", func() {
	var clock *clocktesting.FakeClock
	var d *decisions
	BeforeEach(func() {
		clock = clocktesting.NewFakeClock(time.Now())
		d = newDecisions(clock)
	})
	// ask gives the outcome of a request, for which a review would now find the verdict.
	ask := func(key string, verdict error) error {
		_, err := d.get(context.Background(), key, func(context.Context) (string, error) { return "mia", verdict })
		return err
	}
	outage := errors.New("the API server is down")

	It("is renewed behind the caller's back, and then revoked", func() {
		Expect(ask("a", nil)).To(Succeed())
		clock.Step(grantStale + time.Second)
		slow := make(chan struct{})
		Expect(d.get(context.Background(), "a", func(context.Context) (string, error) { <-slow; return "", ErrForbidden })).To(Equal("mia"))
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
})
