// Package faults_test runs two managers and a mixed workload against a real API server, and breaks what
// lies between them. An observer that knows only what callers were told and what games did holds Squadron
// to its promises. "make test" has a short run, and "make soak" a long one.
//
// The seed fixes what each actor chooses, and not how their steps interleave.
package faults_test

import (
	"context"
	"flag"
	"hash/crc32"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const nodeCount = 6

var (
	seed = flag.Uint64("seed", 1, "the seed of every actor's choices")

	ctx       = context.Background()
	cluster   *localcluster.Cluster
	asManager *rest.Config
	host      = &gameHost{}

	// Each spec has its own.
	observer   *referee
	managers   *pair
	matchmaker *caller
	hooks      *hookServer
	tally      *counts

	breachesAreMeant bool
)

func TestFaults(t *testing.T) {
	klog.SetLogger(GinkgoLogr)
	rig.Run(t, "Faults", time.Second)
}

var _ = BeforeSuite(func() {
	host.Sidecar = rig.Must(gexec.Build("github.com/squadron-dev/squadron/cmd/sidecar", "-tags", "grpcnotrace"))
	DeferCleanup(gexec.CleanupBuildArtifacts)
	host.LogDir = GinkgoT().TempDir()
	cluster = rig.StartCluster(localcluster.Options{Nodes: nodeCount, Runtime: host, CollectGarbage: true})
	asManager = rig.AddManagerUser(cluster)
})

var _ = BeforeEach(func() {
	tally, observer, breachesAreMeant = newCounts(), newReferee(), false
	host.referee.Store(observer)
	DeferCleanup(cluster.FollowServers("", observer.see))
	hooks = startHooks()
	managers = startManagers()
	matchmaker = newCaller()
	DeferCleanup(startCrew(endMatches).stop)
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		state, _ := cluster.Kubectl(ctx, "get", "squadron,pods,nodes", "--all-namespaces", "--output=wide")
		AddReportEntry("Cluster", state)
	}
	if !breachesAreMeant {
		Expect(observer.soFar()).To(BeEmpty())
	}
})

// dice are an actor's own source of chance.
func dice(actor string) *rand.Rand {
	return rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(actor)))))
}

func oneOf[T any](r *rand.Rand, items ...T) T { return items[r.IntN(len(items))] }

func upTo(r *rand.Rand, longest time.Duration) time.Duration {
	return time.Duration(r.Int64N(int64(longest)))
}

// pause reports whether the context has outlasted it.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err() == nil
}

// beat is about the time between two allocations on an idle machine.
const beat = 15 * time.Millisecond

// breathe is a pause that also waits for the allocations of that time. By the clock alone, edits and faults
// would take all of a slow machine, and the run would not end.
func breathe(ctx context.Context, d time.Duration) bool {
	goal := tally.allocations() + int(d/beat)
	for next := d; pause(ctx, next); next = 2 * beat {
		if tally.allocations() >= goal {
			return true
		}
	}
	return false
}

// persist tries until a call succeeds, since the API server may be restarting.
func persist(call func() error) {
	GinkgoHelper()
	Eventually(call).WithPolling(100 * time.Millisecond).Should(Succeed())
}

// A crew is actors that run until they are stopped.
type crew struct {
	ctx     context.Context
	cancel  context.CancelFunc
	running sync.WaitGroup
}

func startCrew(actors ...func(context.Context)) *crew {
	c := &crew{}
	c.ctx, c.cancel = context.WithCancel(ctx)
	for _, actor := range actors {
		c.add(actor)
	}
	return c
}

func (c *crew) add(actor func(context.Context)) {
	c.running.Go(func() {
		defer GinkgoRecover()
		actor(c.ctx)
	})
}

func (c *crew) stop() {
	c.cancel()
	c.running.Wait()
}
