package integration_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/budget"
	"github.com/squadron-dev/squadron/internal/pod"
)

func theBudget() *policyv1.PodDisruptionBudget {
	return current(&policyv1.PodDisruptionBudget{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: budget.Name}})()
}

func askToEvict(server *v1alpha1.GameServer) error {
	// No controller here computes the budget, and until one has, an eviction is held back for ten seconds.
	editStatus(theBudget(), func(b *policyv1.PodDisruptionBudget) { b.Status.ObservedGeneration = b.Generation })
	return cluster.Client.SubResource("eviction").Create(ctx, podOf(server)(), &policyv1.Eviction{})
}

func beHeldByBudget() OmegaMatcher {
	return MatchError(apierrors.IsTooManyRequests, "IsTooManyRequests")
}

func allocate(server *v1alpha1.GameServer) {
	GinkgoHelper()
	editStatus(server, func(s *v1alpha1.GameServer) {
		s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, ID: "match", Time: metav1.NowMicro()}
	})
}

func free(server *v1alpha1.GameServer) {
	GinkgoHelper()
	editStatus(server, func(s *v1alpha1.GameServer) { s.Status.Allocation = nil })
}

func nodes() []*corev1.Node { return pointers(list(&corev1.NodeList{}).Items) }

func nodeOf(server *v1alpha1.GameServer) *corev1.Node {
	return current(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: server.Status.NodeName}})()
}

// restore puts nodes back as they were read, even if they have been deleted since.
func restore(were ...*corev1.Node) {
	GinkgoHelper()
	for _, was := range were {
		again := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: was.Name, Labels: was.Labels}, Status: was.Status}
		Expect(client.IgnoreAlreadyExists(cluster.Client.Create(ctx, again))).To(Succeed())
		editStatus(was, func(n *corev1.Node) { n.Status = was.Status })
		edit(was, func(n *corev1.Node) { n.Spec = was.Spec })
	}
}

func cordon(node *corev1.Node) { node.Spec.Unschedulable = true }

func taint(key string) func(*corev1.Node) {
	return func(node *corev1.Node) {
		node.Spec.Taints = []corev1.Taint{{Key: key, Effect: corev1.TaintEffectNoSchedule}}
	}
}

// sharingNodeWith returns those of the servers that are on the same node as one, itself included.
func sharingNodeWith(one *v1alpha1.GameServer, servers []*v1alpha1.GameServer) []*v1alpha1.GameServer {
	return slices.DeleteFunc(slices.Clone(servers), func(s *v1alpha1.GameServer) bool { return s.Status.NodeName != one.Status.NodeName })
}

var (
	availableServers = serversThat((*v1alpha1.GameServer).IsAvailable)
	displacedServers = serversThat((*v1alpha1.GameServer).IsDisplaced)
)

var _ = Describe("The disruption budget", func() {
	It("is there before the first Pod, holds only the Pods that ask for it, and goes with the last of their servers", func() {
		held := start(newServer("held"))
		Expect(wire.writes()).To(WithTransform(func(writes []string) []string {
			return writes[:slices.Index(writes, "POST pods")]
		}, ContainElement("PATCH poddisruptionbudgets")))
		allowed := start(newServer("allowed", withServer("evictionPolicy: Allow")))

		Expect(askToEvict(held)).To(beHeldByBudget())
		Expect(askToEvict(allowed)).To(Succeed())
		Eventually(current(allowed)).Should(haveState(v1alpha1.GameServerFailed))
		remove(held)
		Eventually(theBudget).Should(beGone())
	})
})

var _ = Describe("A node", func() {
	var before []*corev1.Node
	BeforeEach(func() {
		before = nodes()
		DeferCleanup(func() { restore(before...) })
	})

	DescribeTable("that is leaving has its servers replaced, and lets them be evicted as their matches end", func(markLeaving func(*corev1.Node)) {
		fleet := startFleet(6)
		tenants := sharingNodeWith(fleet[0], fleet)
		playing, idle := tenants[0], tenants[1]
		allocate(playing)
		edit(nodeOf(playing), markLeaving)

		Eventually(askToEvict).WithArguments(idle).Should(Succeed())
		Eventually(availableServers).Should(And(HaveLen(6), HaveEach(HaveField("Status.NodeName", Not(Equal(idle.Status.NodeName))))))
		Expect(current(playing)()).To(And(report("NodeLeaving=True"), HaveField("IsDisplaced()", true)))
		Expect(askToEvict(playing)).To(beHeldByBudget())

		free(playing)
		Eventually(askToEvict).WithArguments(playing).Should(Succeed())
		Eventually(current(playing)).Should(beGone())
		Expect(observer.soFar().FewestAvailable).To(BeNumerically(">=", 5))
		Expect(sets()[0].Status.Failures).To(BeNil(), "an eviction is no fault of the template")
	},
		Entry("by a cordon", cordon),
		Entry("by Cluster Autoscaler's taint", taint("ToBeDeletedByClusterAutoscaler")),
		Entry("by Karpenter's taint", taint("karpenter.sh/disrupted")),
	)

	It("that is cordoned with all the others leaves three quarters allocatable, and all once it is uncordoned", func() {
		startFleet(8)
		for _, node := range before {
			edit(node, cordon)
		}
		Eventually(serversThat(func(s *v1alpha1.GameServer) bool { return s.Status.IsTrue(v1alpha1.GameServerNodeLeaving) })).Should(HaveLen(8))
		Eventually(pods).Should(And(HaveLen(10), ContainElements(Not(Satisfy(pod.IsInBudget)), Not(Satisfy(pod.IsInBudget)))))
		Consistently(displacedServers).Should(HaveLen(2))

		restore(before...)
		Eventually(servers).Should(And(HaveLen(8), HaveEach(And(Satisfy(isAvailable), Not(report("NodeLeaving")), Not(report("Evictable"))))))
		Eventually(pods).Should(And(HaveLen(8), HaveEach(And(Satisfy(pod.IsInBudget), HaveField("Annotations", Not(HaveKey(pod.SafeToEvictAnnotation)))))))
		Expect(observer.soFar().FewestAvailable).To(Equal(6))
	})

	It("has a released Pod rejoin the budget when its game allocates itself", func() {
		server := start(newServer("alone"))
		edit(nodeOf(server), cordon)
		Eventually(podOf(server)).ShouldNot(Satisfy(pod.IsInBudget))
		allocate(server)
		Eventually(current(server)).ShouldNot(report("Evictable"))
		Expect(askToEvict(server)).To(beHeldByBudget())
	})

	It("that is lost has its servers replaced, and keeps its match for when it returns at another address", func() {
		fleet := startFleet(6, dynamicPort)
		tenants := sharingNodeWith(fleet[0], fleet)
		playing, idle, node := tenants[0], tenants[1], nodeOf(tenants[0])
		allocate(playing)
		edit(node, taint(corev1.TaintNodeUnreachable))
		editStatus(node, func(n *corev1.Node) {
			n.Status.Conditions[0].Status, n.Status.Conditions[0].LastTransitionTime = corev1.ConditionUnknown, metav1.NewTime(time.Now().Add(-time.Minute))
		})
		Eventually(current(idle)).Should(beGone())
		Eventually(current(playing)).Should(And(report("PodReady=False NodeLost"), HaveField("IsProtected()", true)))
		Eventually(availableServers).Should(And(HaveLen(6), HaveEach(HaveField("Status.NodeName", Not(Equal(node.Name))))))

		node.Status.Addresses = []corev1.NodeAddress{{Type: corev1.NodeExternalIP, Address: "192.0.2.7"}}
		restore(node)
		Eventually(servers).Should(And(HaveLen(6), HaveEach(Satisfy(isAvailable)), ContainElement(And(
			HaveField("Name", playing.Name), HaveField("Status.LoadBalancerStatus.Ingress", ConsistOf(HaveField("IP", "192.0.2.7")))))))
	})

	It("that is deleted with all the others loses its servers, and new ones start when nodes come back", func() {
		fleet := startFleet(3)
		allocate(fleet[0])
		for _, node := range before {
			remove(node)
		}
		Eventually(serverNames).Should(And(HaveLen(3), Not(ContainElement(BeElementOf(names(fleet...))))))
		Expect(availableServers()).To(BeEmpty())
		restore(before...)
		Eventually(availableServers).Should(HaveLen(3))
		Eventually(pods).Should(HaveLen(3))
	})
})
