package integration_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

const (
	background = client.PropagationPolicy(metav1.DeletePropagationBackground)
	foreground = client.PropagationPolicy(metav1.DeletePropagationForeground)
	orphan     = client.PropagationPolicy(metav1.DeletePropagationOrphan)
)

func setPolicy(owner client.Object, policy v1alpha1.TerminationPolicy) {
	GinkgoHelper()
	Expect(cluster.Client.Patch(ctx, owner, mergePatch(`{"spec":{"terminationPolicy":%q}}`, policy))).To(Succeed())
}

// collect asks whether the garbage collector may delete a server.
func collect(server *v1alpha1.GameServer) error {
	config := rest.CopyConfig(cluster.Config)
	config.Impersonate.UserName = localcluster.Collector
	collector, err := client.New(config, client.Options{Scheme: cluster.Client.Scheme(), Mapper: cluster.Client.RESTMapper()})
	Expect(err).NotTo(HaveOccurred())
	return collector.Delete(ctx, server, dryRun)
}

func deleteNamespace() {
	GinkgoHelper()
	remove(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
}

var _ = DescribeTableSubtree("Deleting", func(newOwner func() client.Object) {
	var owner client.Object
	var playing, idle *v1alpha1.GameServer
	BeforeEach(func() {
		owner = create(newOwner())
		Eventually(availableServers).Should(HaveLen(2))
		playing, idle = servers()[0], servers()[1]
		allocate(playing)
	})
	expectDrain := func(cascade client.PropagationPolicy) {
		GinkgoHelper()
		Expect(cluster.Client.Delete(ctx, owner, cascade)).To(Succeed())
		Eventually(servers).Should(ConsistOf(And(HaveField("Name", playing.Name), HaveField("IsRetiring()", true))))
		Consistently(current(playing)).Should(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
		Expect(current(owner)().GetUID()).NotTo(BeEmpty())
	}
	expectNothingLeft := func() {
		GinkgoHelper()
		Eventually(current(owner)).Should(HaveField("GetUID()", BeEmpty()))
		Eventually(func() int { return len(sets()) + len(servers()) + len(pods()) }).Should(BeZero())
	}

	for _, cascade := range []client.PropagationPolicy{background, foreground} {
		It(fmt.Sprint("waits for the match: ", cascade), func() {
			expectDrain(cascade)
			free(playing)
			expectNothingLeft()
		})

		It(fmt.Sprint("ends the match once the policy is Delete: ", cascade), func() {
			expectDrain(cascade)
			setPolicy(owner, v1alpha1.TerminationDelete)
			expectNothingLeft()
		})
	}

	It("leaves every server in service if it orphans them, even under the policy Delete", func() {
		setPolicy(owner, v1alpha1.TerminationDelete)
		Expect(cluster.Client.Delete(ctx, owner, orphan)).To(Succeed())
		Eventually(current(owner)).Should(HaveField("GetUID()", BeEmpty()))
		stays(serversThat(isAvailable)).Should(ConsistOf(HaveField("UID", playing.UID), HaveField("UID", idle.UID)))
	})

	It("is refused under DoNotTerminate, unless the namespace is going", func() {
		setPolicy(owner, v1alpha1.DoNotTerminate)
		for _, cascade := range []client.PropagationPolicy{background, foreground, orphan} {
			Eventually(cluster.Client.Delete).WithArguments(ctx, owner, cascade, dryRun).Should(MatchError(ContainSubstring("is DoNotTerminate")))
		}
		deleteNamespace()
		Eventually(cluster.Client.Delete).WithArguments(ctx, owner).Should(Succeed())
		remove(playing)
		expectNothingLeft()
	})
},
	Entry("a Squad", func() client.Object { return newSquad(2) }),
	Entry("a set", func() client.Object { return newSet("alone", 2) }),
)

var _ = Describe("The garbage collector", func() {
	It("is refused the servers that may have players, unless the namespace is going", func() {
		const gate = "test/over"
		refused := MatchError(ContainSubstring("may have players"))
		plain, withGate, ended := start(newServer("plain")), start(newServer("gated", withDeletableGates(gate))), start(newServer("ended"))
		Eventually(collect).WithArguments(withGate).Should(refused)
		say(withGate, gate, true)
		Expect(collect(withGate)).To(Succeed())

		Expect(collect(plain)).To(Succeed())
		allocate(plain)
		Expect(collect(plain)).To(refused)
		Expect(cluster.Client.Delete(ctx, plain, dryRun)).To(Succeed(), "a person may")

		allocate(ended)
		exitGame(ended, 1)
		Eventually(collect).WithArguments(ended).Should(Succeed())

		deleteNamespace()
		Eventually(collect).WithArguments(plain).Should(Succeed())
	})
})

var _ = Describe("A server exported from Carrier", func() {
	It("loses Carrier's finalizer, and no other, once it is deleted", func() {
		server := start(newServer("exported", withMeta("finalizers: [carrier.ocgi.dev, example.com/audit]")))
		Expect(server.Finalizers).To(HaveLen(2))
		remove(server)
		Eventually(current(server)).Should(HaveField("Finalizers", ConsistOf("example.com/audit")))
		edit(server, func(s *v1alpha1.GameServer) { s.Finalizers = nil })
		Eventually(pods).Should(BeEmpty())
	})
})

var _ = Describe("A limit", func() {
	It("ends a match that outlasts it, and no other", func() {
		limited := func(name, limit string) *v1alpha1.GameServer {
			server := start(newServer(name, withServer(limit)))
			allocate(server)
			return server
		}
		inService, drained, long := limited("in-service", "maxDrainSeconds: 1"), limited("drained", "maxDrainSeconds: 1"), limited("long", "maxAllocationSeconds: 1")
		constrain(drained)
		Eventually(current(drained)).Should(And(haveState(v1alpha1.GameServerExited), report("PodReady=False DrainExpired")))
		Eventually(current(long)).Should(And(haveState(v1alpha1.GameServerExited), report("PodReady=False AllocationExpired")))
		Eventually(pods).Should(ConsistOf(HaveField("Name", inService.Name)))
		Expect(current(inService)()).To(beReady())
	})

	It("ends the drain of a deleted Squad", func() {
		allocate(startFleet(1, withServer("maxDrainSeconds: 1"))[0])
		remove(theSquad())
		Eventually(theSquad).Should(beGone())
	})
})

var _ = Describe("A Squad's priorities and allocationOverflow", func() {
	It("choose the match that drains in a scale-down, and mark it", func() {
		fleet := startFleet(3, withServer("counters: {rooms: {capacity: 9}}"))
		for i, server := range fleet {
			allocate(server)
			editStatus(server, func(s *v1alpha1.GameServer) {
				s.Status.SetCounter("rooms", v1alpha1.Counter{Count: []int64{4, 1, 8}[i], Capacity: 9})
			})
		}
		catchUp()
		change(withSpec(`{replicas: 2, priorities: [{type: Counter, key: rooms, order: Descending}], allocationOverflow: {labels: {ending: soon}}}`))
		Eventually(serversThat(isDraining)).Should(ConsistOf(And(HaveField("Name", fleet[1].Name), HaveField("Labels", HaveKeyWithValue("ending", "soon")))))
	})
})
