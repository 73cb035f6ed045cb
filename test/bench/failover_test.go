package bench

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/metadata"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
)

// failOver signals the leader, and times the way from there until the standby has added a server to the fleet.
// Meanwhile a matchmaker goes on asking, and turns to the standby when the leader does not answer.
func failOver(signal syscall.Signal, times int) func(*rig) {
	return func(r *rig) {
		r.needFleet()
		var took, answered []time.Duration
		for range times {
			leader := r.manager
			first, token := r.matchmaker()
			r.launchManager()
			second, _ := r.matchmaker()
			// A manager that was left running by a failure would outlive the cluster.
			r.b.Cleanup(func() { _ = leader.cmd.Process.Kill(); _ = first.Close(); _ = second.Close() })
			ctx, stop := context.WithCancel(metadata.AppendToOutgoingContext(r.ctx, "authorization", "Bearer "+token))
			r.b.Cleanup(stop)
			allocators := []pb.AllocationServiceClient{pb.NewAllocationServiceClient(first), pb.NewAllocationServiceClient(second)}
			r.await(func() error { return takeRoom(ctx, allocators[1:]) }).Should(Succeed())

			var asking errgroup.Group
			asking.Go(func() error {
				for ; ctx.Err() == nil; time.Sleep(100 * time.Millisecond) {
					began := time.Now()
					if err := takeRoom(context.WithoutCancel(ctx), allocators); err != nil {
						return err
					}
					answered = append(answered, time.Since(began))
				}
				return nil
			})
			// The signal may come at any point between two renewals of the lease.
			r.sleep(time.Second + rand.N(2*time.Second))
			began := time.Now()
			r.must(leader.cmd.Process.Signal(signal))
			<-leader.alive.Done()
			grown := r.fleet
			grown.replicas++
			r.must(r.applySquad(arena, grown))
			r.await(func() int { return int(r.squad(arena).Status.Replicas) }).WithPolling(20 * time.Millisecond).Should(Equal(grown.replicas))
			r.fleet, took = grown, append(took, time.Since(began))
			stop()
			r.must(asking.Wait())
		}
		slices.Sort(took)
		r.b.ReportMetric(0, "ns/op")
		r.b.ReportMetric(took[len(took)/2].Seconds(), "median-s")
		r.b.ReportMetric(slices.Max(took).Seconds(), "longest-s")
		r.b.ReportMetric(float64(len(answered)), "allocations")
		r.b.ReportMetric(milliseconds(slices.Max(answered)), "longest-allocation-ms")
	}
}

// takeRoom sends one keyed request to each allocator in turn, until one answers.
func takeRoom(ctx context.Context, allocators []pb.AllocationServiceClient) (err error) {
	ctx = metadata.AppendToOutgoingContext(ctx, "idempotency-key", fmt.Sprint(rand.Int64()))
	for _, allocator := range allocators {
		if _, err = allocator.Allocate(ctx, roomRequest()); err == nil {
			break
		}
	}
	return err
}
