package allocation_test

import (
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/budget"
	"github.com/squadron-dev/squadron/internal/pod"
)

func podOf(name string) *corev1.Pod {
	GinkgoHelper()
	found := &corev1.Pod{}
	Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, found)).To(Succeed())
	return found
}

// mark gives a server one of the conditions that follow from its node.
func mark(name string, condition v1alpha1.GameServerConditionType) {
	GinkgoHelper()
	marked := server(name)
	marked.Status.SetCondition(v1alpha1.GameServerCondition{Type: condition, Status: v1alpha1.ConditionTrue}, marked.CreationTimestamp.Time)
	Expect(cluster.Client.Status().Update(ctx, marked)).To(Succeed())
}

// release does what five idle minutes do.
func release(names ...string) {
	GinkgoHelper()
	for _, name := range names {
		mark(name, v1alpha1.GameServerEvictable)
		Expect(budget.Leave(ctx, cluster.Client, podOf(name))).To(Succeed())
	}
	catchUp(standby)
}

func evict(name string) {
	GinkgoHelper()
	Expect(cluster.Client.SubResource("eviction").Create(ctx, podOf(name), &policyv1.Eviction{})).To(Succeed())
}

func refuse(*http.Request, send) (*http.Response, error) { return refusal(http.StatusForbidden), nil }

var _ = Describe("A server whose Pod is outside the budget", func() {
	var fleet []string
	// No leader hears of anything, so whatever is put right is the allocator's doing.
	BeforeEach(func() {
		newSquad("arena", 3)
		fleet = available()
		leader.wire.freeze()
		standby.wire.reset()
	})

	It("comes after the others but before one on a leaving node, and alone costs a write to its Pod", func() {
		mark(fleet[0], v1alpha1.GameServerNodeLeaving)
		release(fleet[1])
		Expect(standby.take(inArena)).To(Equal(fleet[2]))
		Expect(standby.take(inArena)).To(Equal(fleet[1]))
		Expect(podOf(fleet[1])).To(And(Satisfy(pod.IsInBudget), HaveField("Annotations", Not(HaveKey(pod.SafeToEvictAnnotation)))))
		Expect(standby.take(inArena)).To(Equal(fleet[0]))
		Expect(standby.wire.written("/pods/")).To(ConsistOf(HaveSuffix(fleet[1])))
	})

	DescribeTable("is passed over once it has been evicted", func(headers ...string) {
		mark(fleet[2], v1alpha1.GameServerNodeLeaving)
		release(fleet[0], fleet[1])
		evict(fleet[0])
		evict(fleet[1])
		Expect(standby.take(inArena, headers...)).To(Equal(fleet[2]))
		Expect(allocated()).To(ConsistOf(fleet[2]))
	}, Entry("without a key"), Entry("with a key", key))

	It("is not left allocated if it cannot rejoin", func() {
		release(fleet...)
		standby.wire.onPodWrite(refuse)
		Expect(standby.ask(inArena, key)).To(beRefused(http.StatusInternalServerError, "disruption budget"))
		Expect(allocated()).To(BeEmpty())
		leader.wire.reset()
		Expect(fleet).NotTo(ContainElement(standby.take(inArena, key, waitLong)))
	})

	It("keeps its match, and counts no further room, if it cannot rejoin for that room", func() {
		name := standby.take(takeRoom)
		release(name)
		standby.wire.onPodWrite(refuse)
		Expect(standby.take(takeRoom)).NotTo(Equal(name))
		Expect(allocated()).To(ContainElement(name))
		Expect(rooms(name)).To(BeEquivalentTo(1))
	})

	It("rejoins on a retry, which the failure of the first try then does not undo", func() {
		release(fleet...)
		held, resume := make(chan struct{}), make(chan struct{})
		standby.wire.onPodWrite(func(r *http.Request, next send) (*http.Response, error) {
			standby.wire.onPodWrite(nil)
			close(held)
			<-resume
			return refuse(r, next)
		})
		first := standby.begin(ctx, inArena, key)
		Eventually(held).Should(BeClosed())
		name := leader.take(inArena, key)
		Expect(podOf(name)).To(Satisfy(pod.IsInBudget))
		close(resume)
		Eventually(first).Should(Receive(HaveField("GameServerName", name)))
		Expect(allocated()).To(ConsistOf(name))
	})

	It("is exchanged on a retry, if it was evicted before it could rejoin", func() {
		name := standby.take(inArena, key)
		release(name)
		evict(name)
		other := standby.take(inArena, key)
		Expect(other).NotTo(Equal(name))
		Expect(allocated()).To(ConsistOf(other))
	})
})
