package allocation_test

import (
	"context"
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const waitLong = "Squadron-Wait-Seconds: 300"

// listen gives a Squad an autoscaler that can never grow it past one server, and returns the number of
// waiting callers that it has been told of.
func listen(squad string) func() int32 {
	GinkgoHelper()
	must(cluster.KubectlWithInput(ctx, fmt.Sprintf(`{"apiVersion":"carrier.ocgi.dev/v1alpha1","kind":"SquadAutoscaler","metadata":{"name":%q},
		"spec":{"squadName":%[1]q,"maxReplicas":1}}`, squad), "create", "-n", namespace, "-f", "-"))
	return func() (callers int32) {
		var autoscaler v1alpha1.SquadAutoscaler
		Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: squad}, &autoscaler)).To(Succeed())
		for _, waiting := range autoscaler.Status.Waiting {
			callers += waiting.Callers
		}
		return callers
	}
}

var _ = It("A request wakes a Squad at zero, and is answered", func() {
	newSquad("arena", 0)
	listen("arena")
	Consistently(servers).Should(BeEmpty())
	Expect(standby.ask(inArena, waitLong)).To(beServed())
})

var _ = Describe("A caller who waits", func() {
	var busy string
	var waiting func() int32
	BeforeEach(func() {
		newSquad("arena", 1)
		busy, waiting = leader.take(inArena), listen("arena")
		catchUp(standby)
	})

	It("is refused at the deadline", func() {
		Expect(standby.ask(inArena, "Squadron-Wait-Seconds: 0.2")).To(beRefused(http.StatusTooManyRequests, "no available server"))
	})

	It("is served by priority, and then by arrival", func() {
		var calls []<-chan answer
		for i, priority := range []int{0, 5, 0} {
			calls = append(calls, standby.begin(ctx, inArena, waitLong, fmt.Sprint("Squadron-Wait-Priority: ", priority)))
			Eventually(waiting).Should(BeEquivalentTo(i + 1))
		}
		for _, turn := range []int{1, 0, 2} {
			free(busy)
			Eventually(calls[turn]).Should(Receive(beServed()))
		}
		Eventually(waiting).Should(BeZero())
	})

	It("is one too many past the limit, and takes nothing after leaving", func() {
		impatient, giveUp := context.WithCancel(ctx)
		for range maxWaiting {
			standby.begin(impatient, inArena, waitLong)
		}
		Eventually(waiting).Should(BeEquivalentTo(maxWaiting))
		Expect(standby.ask(inArena, waitLong)).To(beRefused(http.StatusTooManyRequests, "too many callers are waiting"))
		giveUp()
		Eventually(waiting).Should(BeZero())
		free(busy)
		Consistently(available).Should(ConsistOf(busy))
	})

	It("counts once, on whichever manager, against the first Squad that would serve it and can grow", func() {
		ranked := func(s *v1alpha1.SquadSpec) {
			s.Template.Labels, s.Template.Spec.ReadinessGates = map[string]string{"mode": "ranked"}, []string{"never"}
		}
		for _, name := range []string{"a-fixed", "b", "c"} {
			newSquad(name, 0, ranked)
		}
		c, b := listen("c"), listen("b")
		impatient, giveUp := context.WithCancel(ctx)
		defer giveUp()
		for i := range 4 {
			either(i).begin(impatient, `"gameServerSelectors":[{"matchLabels":{"mode":"none"}},{"matchLabels":{"mode":"ranked"}},{}]`, waitLong)
		}
		Eventually(func() []int32 { return []int32{waiting(), b(), c()} }).Should(HaveExactElements(BeZero(), BeEquivalentTo(4), BeZero()))
	})

	It("is sent to another manager when this one stops", func() {
		r := extraReplica()
		call := r.begin(ctx, inArena, waitLong)
		Eventually(waiting).Should(BeEquivalentTo(1))
		r.stop()
		Eventually(call).Should(Receive(beRefused(http.StatusServiceUnavailable, "stopping")))
	})
})
