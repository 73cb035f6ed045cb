package placement_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func overZones(when, more string) string {
	return fmt.Sprintf("topologySpreadConstraints: [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: %s, %s}]", when, more)
}

func firstPod() *corev1.Pod {
	GinkgoHelper()
	Eventually(pods).ShouldNot(BeEmpty())
	all, err := pods()
	Expect(err).NotTo(HaveOccurred())
	return &all[0]
}

func selectorOf(selector *metav1.LabelSelector) labels.Selector {
	GinkgoHelper()
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	Expect(err).NotTo(HaveOccurred())
	return parsed
}

func serversBy(topologyKey string) map[string]int {
	GinkgoHelper()
	all, err := servers()
	Expect(err).NotTo(HaveOccurred())
	count := map[string]int{}
	for _, server := range all {
		var node corev1.Node
		Expect(cached.Get(ctx, client.ObjectKey{Name: server.Status.NodeName}, &node)).To(Succeed())
		count[node.Labels[topologyKey]]++
	}
	return count
}

func awaitSize(replicas int) {
	GinkgoHelper()
	Eventually(servers).WithPolling(500 * time.Millisecond).WithTimeout(5 * time.Minute).Should(And(HaveLen(replicas), HaveEach(beReady())))
}

var _ = Describe("Topology spread", func() {
	It("reaches the Pod with every field", func() {
		apply("Squad", "arena", fleet(1, spec("", overZones("DoNotSchedule",
			"minDomains: 3, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor, labelSelector: {matchLabels: {mode: duel}}, matchLabelKeys: [track]"))))
		Expect(firstPod().Spec.TopologySpreadConstraints).To(Equal([]corev1.TopologySpreadConstraint{{
			MaxSkew: 1, TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, MinDomains: new(int32(3)),
			NodeAffinityPolicy: new(corev1.NodeInclusionPolicyIgnore), NodeTaintsPolicy: new(corev1.NodeInclusionPolicyHonor),
			LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"mode": "duel"}}, MatchLabelKeys: []string{"track"},
		}}))
	})

	DescribeTable("selects by default",
		func(kind, fields, selector string) {
			body := spec("", overZones("DoNotSchedule", fields))
			if kind != "GameServer" {
				body = fleet(1, body)
			}
			apply(kind, "arena", body)
			pod := firstPod()
			given := selectorOf(pod.Spec.TopologySpreadConstraints[0].LabelSelector)
			Expect(given.String()).To(ContainSubstring(selector))
			Expect(given.Matches(labels.Set(pod.Labels))).To(BeTrue())
		},
		Entry("the Squad", "Squad", "", "carrier.ocgi.dev/squad=arena"),
		Entry("the Squad, for an empty selector", "Squad", "labelSelector: {}", "carrier.ocgi.dev/squad=arena"),
		Entry("the Squad, with matchLabelKeys", "Squad", "matchLabelKeys: [carrier.ocgi.dev/squad, carrier.ocgi.dev/gameserver-template-hash]", "carrier.ocgi.dev/squad=arena"),
		Entry("a bare set", "GameServerSet", "", "carrier.ocgi.dev/gameserverset=arena"),
		Entry("the bare servers", "GameServer", "", "!carrier.ocgi.dev/gameserverset,carrier.ocgi.dev/role=gameserver"),
	)

	DescribeTable("that is only preferred is left out of the preferences, its own and its neighbours'",
		func(scheduling string) {
			apply("GameServer", "soft", spec("scheduling: "+scheduling, overZones("ScheduleAnyway", "")))
			apply("GameServer", "hard", spec("", overZones("DoNotSchedule", "")))
			soft, hard := await[corev1.Pod]("soft"), await[corev1.Pod]("hard")
			Expect(soft.Spec.Affinity).To(BeNil())
			drawn := selectorOf(hard.Spec.Affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution[0].PodAffinityTerm.LabelSelector)
			Expect(drawn.Matches(labels.Set(hard.Labels))).To(BeTrue())
			Expect(drawn.Matches(labels.Set(soft.Labels))).To(BeFalse())
		},
		Entry("packing", "MostAllocated"), Entry("spreading", "LeastAllocated"),
	)

	It("holds from 300 servers down to 30, with each zone packed", func() {
		apply("Squad", "arena", fleet(300, spec("", overZones("DoNotSchedule", ""))))
		awaitSize(300)
		// Packing alone would leave all 30 on one of these nodes.
		Expect(serversBy(corev1.LabelHostname)).To(And(HaveLen(6), HaveEach(BeNumerically(">=", 30))))
		kubectl("scale", "squad/arena", "--replicas=30")
		awaitSize(30)
		Expect(serversBy(corev1.LabelTopologyZone)).To(Equal(map[string]int{"zone-a": 10, "zone-b": 10, "zone-c": 10}))
		Expect(serversBy(corev1.LabelHostname)).To(HaveLen(3))
	})

	DescribeTable("counts, when a rollout retires servers, those that its selector does",
		func(fields string, left map[string]int) {
			cluster.LeaveAlone(namespace)
			squad := func(pod string) string {
				return fmt.Sprintf("{replicas: 6, strategy: {type: CanaryUpdate, canaryUpdate: {threshold: 2}}, template: {spec: %s}}",
					spec("", overZones("ScheduleAnyway", fields)+", "+pod))
			}
			apply("Squad", "arena", squad(""))
			runOn("node-1", "node-1", "node-1", "node-2", "node-2", "node-2")
			awaitSize(6)
			// Both canaries are placed before either is ready, so that no old server goes ahead of them.
			apply("Squad", "arena", squad("hostname: canary"))
			runOn("node-2", "node-2")
			awaitSize(6)
			Expect(serversBy(corev1.LabelTopologyZone)).To(Equal(left))
		},
		Entry("the whole Squad", "", map[string]int{"zone-a": 3, "zone-b": 3}),
		Entry("one revision", "matchLabelKeys: [carrier.ocgi.dev/gameserver-template-hash]", map[string]int{"zone-a": 2, "zone-b": 4}),
	)
})

// runOn plays scheduler and kubelet for as many waiting Pods as it is given nodes.
func runOn(nodes ...string) {
	GinkgoHelper()
	var waiting corev1.PodList
	Eventually(func() ([]corev1.Pod, error) {
		err := cluster.Client.List(ctx, &waiting, client.InNamespace(namespace), client.MatchingFields{"spec.nodeName": ""})
		return waiting.Items, err
	}).Should(HaveLen(len(nodes)))
	for i, pod := range waiting.Items {
		binding := &corev1.Binding{ObjectMeta: metav1.ObjectMeta{Name: pod.Name}, Target: corev1.ObjectReference{Name: nodes[i]}}
		Expect(cluster.Client.SubResource("binding").Create(ctx, &pod, binding)).To(Succeed())
		patchStatus(&pod, `{"phase":"Running"}`)
		await[v1alpha1.GameServer](pod.Name, HaveField("Status.NodeName", nodes[i]))
	}
	for _, pod := range waiting.Items {
		patchStatus(&pod, `{"conditions":[{"type":"Ready","status":"True"}]}`)
	}
}
