// Package bench measures bin/manager against a real API server, with simulated nodes. "make bench" runs it.
package bench

import (
	"flag"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

var (
	servers  int
	profiles string
)

// A workload prepares what it needs, and then calls rig.measure once.
type workload struct {
	name string
	run  func(*rig)
}

// A stage is a cluster, and the workloads that take turns on it: starting a fleet is most of the wait.
// Any of them may be left out.
type stage struct {
	// realGames runs the example game and its sidecar as processes.
	realGames bool
	workloads []workload
}

var stages = []stage{
	{workloads: []workload{
		{"Start", start},
		{"Rest", rest},
		{"Replace", replace},
		{"Autoscaler", autoscale},
		{"Allocate", allocate},
		{"Rooms", fillRooms},
		{"Drain", drain},
		{"CanaryCreateFirst", canary("createFirst")},
		{"CanaryDeleteFirst", canary("deleteFirst")},
		{"CanaryInPlace", canary("inplace")},
		{"InplaceUpdate", updateInPlace},
		{"RollingUpdate", roll},
		{"ColdStart", coldStart},
		{"ScaleToZero", scaleToZero},
	}},
	{workloads: []workload{{"Recreate", recreate}}},
	{workloads: []workload{{"ManySquads", manySquads}}},
	{workloads: []workload{{"LargeTemplate", largeTemplate}}},
	{workloads: []workload{{"ProbesStart", startProbed}, {"ProbesSteady", keepProbing}}},
	{workloads: []workload{{"Sidecars", sidecars}}, realGames: true},
}

func TestMain(m *testing.M) {
	flag.IntVar(&servers, "servers", 1000, "The size of the fleet.")
	flag.StringVar(&profiles, "profiles", "", "A `folder` for a processor profile of the manager in each workload.")
	flag.Parse()
	if servers < 100 || servers%100 != 0 {
		fmt.Fprintf(os.Stderr, "the number of servers must be a positive multiple of 100, not %d\n", servers)
		os.Exit(2)
	}
	// A workload leaves its cluster changed, so it runs once.
	_, _ = flag.Set("test.benchtime", "1x"), flag.Set("test.count", "1")
	log.SetLogger(logr.Discard())
	m.Run()
}

func Benchmark(b *testing.B) {
	// The control plane would outlive a process that was simply killed.
	ctx, stop := signal.NotifyContext(b.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	for _, s := range stages {
		r := &rig{}
		for _, w := range s.workloads {
			passed := ctx.Err() == nil && b.Run(w.name, func(b *testing.B) {
				r.enter(ctx, b, s)
				w.run(r)
			})
			// There is no telling in what state a failure has left the fleet.
			if !passed {
				r.close(b)
			}
		}
		r.close(b)
	}
}
