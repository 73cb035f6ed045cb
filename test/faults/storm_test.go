package faults_test

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var (
	wantedFaults      = flag.Int("faults", 60, "how many faults the run must inject")
	wantedAllocations = flag.Int("allocations", 800, "how many allocations the run must make")
)

const (
	callers = 12
	// Each new leader looks at everything afresh, and so would hide a missed event. After this many
	// allocations the faults therefore stop, until the leader of the moment has brought all to rest.
	allocationsPerStorm = 4000
)

var _ = Describe("Two managers in a storm of faults", Label("storm"), func() {
	It("end no match, give no server twice and keep the bounds, and then come to rest and leave nothing behind", func() {
		DeferCleanup(func() { fmt.Print("\n", tally) })
		fleets := startWorkload()
		set := &traps{hits: map[string]map[string]int{}}
		managers.meddle(set.meddle)
		storms := (*wantedAllocations + allocationsPerStorm - 1) / allocationsPerStorm
		for i := range storms {
			By(fmt.Sprint("storm ", i+1))
			storm(i, fleets, set, *wantedFaults*(i+1)/storms, *wantedAllocations*(i+1)/storms)
			By("coming to rest")
			expectRest(fleets)
			Expect(observer.soFar()).To(BeEmpty())
		}

		By("deleting everything")
		deleting := startCrew()
		for _, f := range fleets {
			deleting.add(func(context.Context) { f.delete(metav1.DeletePropagationBackground) })
		}
		deleting.stop()
		expectNothingLeft(fleets[0].namespace)
	})
})

// storm goes on until so many faults and allocations have been counted, and every kind of fault has hit.
// It is paced by progress, so a slow machine does no less.
func storm(number int, fleets []*fleet, set *traps, faultCount, allocations int) {
	actors, half := startCrew(), (tally.allocations()+allocations)/2
	defer actors.stop()
	named := func(actor string, i int) string { return fmt.Sprint(actor, number, "-", i) }
	for i := range callers {
		actors.add(func(ctx context.Context) { matchmaker.keepOrdering(ctx, dice(named("caller", i)), fleets) })
	}
	for i, f := range fleets {
		actors.add(func(ctx context.Context) {
			r := dice(named("editor", i))
			if i == 1+number%2 {
				f.renew(r)
			}
			f.keepEditing(ctx, r)
		})
	}
	actors.add(func(ctx context.Context) { keepDraining(ctx, dice(named("drainer", 0))) })
	var kinds []string
	for i, s := range saboteurs(set) {
		actors.add(func(ctx context.Context) { s.run(ctx, dice(named("saboteur", i))) })
		for _, f := range s.faults {
			kinds = append(kinds, f.name)
		}
	}

	until := func(done func() bool) {
		GinkgoHelper()
		Eventually(func() bool {
			if breaches := observer.soFar(); len(breaches) > 0 || CurrentSpecReport().Failed() {
				StopTrying("a promise was broken").Attach("Breaches", breaches).Now()
			}
			return done()
		}).WithTimeout(15 * time.Minute).Should(BeTrue())
	}
	if number%2 == 0 {
		until(func() bool { return tally.allocations() >= half })
		restartAPIServer()
	}
	until(func() bool {
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return tally.sum(faults, kind) > 0 })
		return len(kinds) == 0 && tally.sum(faults) >= faultCount && tally.allocations() >= allocations
	})
}
