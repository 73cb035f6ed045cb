package allocation_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const key = "Idempotency-Key: match-1"

func records() []coordinationv1.Lease {
	var list coordinationv1.LeaseList
	Expect(cluster.Client.List(ctx, &list, client.InNamespace(home))).To(Succeed())
	return slices.DeleteFunc(list.Items, func(l coordinationv1.Lease) bool {
		return l.Annotations["carrier.ocgi.dev/server-namespace"] != namespace
	})
}

var _ = Describe("An idempotency key", func() {
	It("gives one server when sent to both managers at once, down to the last server", func() {
		newSquad("arena", 12)
		for round := range 12 {
			names := together(4, func(i int) []string { return []string{either(i).take(inArena, fmt.Sprint(key, round))} })
			Expect(names).To(HaveEach(names[0]))
			Expect(allocated()).To(HaveLen(round + 1))
		}
	})

	It("counts one room, however often it is sent and whatever rooms follow", func() {
		newSquad("arena", 1)
		for range 2 {
			together(20, func(i int) []string { return []string{either(i).take(takeRoom, fmt.Sprint(key, i/4))} })
			Expect(rooms(allocated()[0])).To(BeEquivalentTo(5))
		}
	})

	It("is known to a new manager and to one whose cache is behind, but not to another caller", func() {
		newSquad("arena", 3)
		standby.wire.freeze()
		name := leader.take(inArena, key)
		Expect(standby.take(inArena, key)).To(Equal(name))
		Expect(extraReplica().take(inArena, key)).To(Equal(name))
		Expect(leader.take(inArena, key, "Authorization: Bearer "+newMatchmaker("rival"))).NotTo(Equal(name))
	})

	It("never gives a server that has gone on to another match", func() {
		newSquad("arena", 1)
		name := leader.take(inArena, key)
		free(name)
		catchUp(leader)
		Expect(leader.take(inArena)).To(Equal(name))
		Expect(standby.ask(inArena, key)).To(HaveField("Code", http.StatusTooManyRequests))
		editArena(`{"replicas":2}`)
		Expect(standby.take(inArena, key, "Squadron-Wait-Seconds: 120")).NotTo(Equal(name))
	})

	It("gives one server if a manager stalls between its two writes, and then goes on", func() {
		newSquad("arena", 4)
		held, release := leader.wire.holdNextAllocation()
		stalled := leader.begin(ctx, inArena, key)
		Eventually(held).Should(BeClosed())
		name := standby.take(inArena, key)
		close(release)
		Eventually(stalled).Should(Receive(HaveField("GameServerName", name)))
		Expect(allocated()).To(ConsistOf(name))
	})

	It("answers a retry that waits on another manager", func() {
		newSquad("arena", 0)
		first, retry := leader.begin(ctx, inArena, key, waitLong), standby.begin(ctx, inArena, key, waitLong)
		Consistently(retry).ShouldNot(Receive())
		editArena(`{"replicas":1}`)
		Eventually(first).Should(Receive(beServed()))
		Eventually(retry).Should(Receive(beServed()))
	})

	It("leaves no record once its allocation is over, or was never made", func() {
		newSquad("arena", 3)
		lasting := leader.take(inArena, key)
		free(leader.take(inArena, "Idempotency-Key: over"))
		held, _ := standby.wire.holdNextAllocation()
		impatient, giveUp := context.WithCancel(ctx)
		standby.begin(impatient, inArena, "Idempotency-Key: abandoned")
		Eventually(held).Should(BeClosed())
		giveUp()

		// A leader sweeps as it starts.
		leader.stop()
		leader = startReplica(true)
		Eventually(records).Should(HaveLen(1))
		Expect(leader.take(inArena, key)).To(Equal(lasting))
		Expect(allocated()).To(ConsistOf(lasting))
	})
})
