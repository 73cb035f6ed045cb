package simulation

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
)

func TestSimulation(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Simulation")
}

func number(variable, otherwise string) int {
	n, err := strconv.Atoi(cmp.Or(os.Getenv(variable), otherwise))
	Expect(err).NotTo(HaveOccurred(), variable)
	return n
}

// simulate returns the story of a run that went wrong.
func simulate(seed int) (reached tally, failure string) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case violation:
			failure = fmt.Sprintf("SEED=%d\n%s", seed, cause)
		default:
			failure = fmt.Sprintf("SEED=%d\n%v\n%s", seed, cause, debug.Stack())
		}
	}()
	w := newWorld(uint64(seed))
	w.run()
	return w.tally, ""
}

var _ = Describe("A fleet under random edits, cordons, deletions, faults and matches", func() {
	It("keeps its bounds, ends no match, converges and falls quiet", func(ctx context.Context) {
		first, runs := number("SEED", "1"), number("RUNS", "2000")
		if os.Getenv("SEED") != "" {
			runs = number("RUNS", "1")
		}
		DeferCleanup(debug.SetGCPercent, debug.SetGCPercent(1000))
		tallies, failures := make([]tally, runs), make([]string, runs)
		workqueue.ParallelizeUntil(ctx, runtime.GOMAXPROCS(0), runs, func(i int) { tallies[i], failures[i] = simulate(first + i) })

		if failures = slices.DeleteFunc(failures, func(f string) bool { return f == "" }); len(failures) > 0 {
			slices.SortStableFunc(failures, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
			Fail(fmt.Sprintf("%d of %d runs failed. The shortest:\n\n%s", len(failures), runs, strings.Join(failures[:min(len(failures), number("SHOW", "3"))], "\n\n")))
		}
		var total tally
		for _, t := range tallies {
			total = tally{total.matches + t.matches, total.allocations + t.allocations, total.moves + t.moves, total.aborts + t.aborts,
				total.evictions + t.evictions, total.deletions + t.deletions}
		}
		AddReportEntry("reached", fmt.Sprintf("%d runs: %+v", runs, total))
		if runs >= 1000 {
			Expect(min(total.matches, total.allocations, total.moves, total.aborts, total.evictions, total.deletions)).To(BeNumerically(">", runs/20), "the runs have stopped reaching %+v", total)
		}
	})
})
