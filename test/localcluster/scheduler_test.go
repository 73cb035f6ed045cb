package localcluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

var _ = Describe("The scheduler", func() {
	beUnschedulable := func() OmegaMatcher {
		return haveCondition(corev1.PodScheduled, corev1.ConditionFalse, corev1.PodReasonUnschedulable)
	}

	It("gives a host port to one Pod a node, and to a waiting Pod once it is free", func() {
		withPort := func(name string) *corev1.Pod {
			pod := newPod(name)
			pod.Spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 7777, HostPort: 7777}}
			return pod
		}
		pods := []*corev1.Pod{create(withPort("a")), create(withPort("b")), create(withPort("c"))}
		var nodes []string
		for _, pod := range pods {
			Eventually(fresh(pod)).Should(beReady())
			nodes = append(nodes, pod.Spec.NodeName)
		}
		Expect(nodes).To(ConsistOf("node-1", "node-2", "node-3"))

		last := create(withPort("d"))
		Eventually(fresh(last)).Should(beUnschedulable())
		Expect(cluster.Client.Delete(ctx, pods[1])).To(Succeed())
		Eventually(fresh(last)).Should(And(beReady(), HaveField("Spec.NodeName", nodes[1])))
	})

	DescribeTable("waits for the selected node to open", func(shut, open []string) {
		kubectl(shut...)
		// The scheduler may see the first Pods before it sees the node's change.
		var pod *corev1.Pod
		Eventually(func() *corev1.Pod {
			pod = newPod("")
			pod.GenerateName, pod.Spec.NodeSelector = "picky-", map[string]string{corev1.LabelTopologyZone: "zone-b"}
			Eventually(fresh(create(pod))).Should(Or(beReady(), beUnschedulable()))
			return pod
		}).Should(beUnschedulable())
		kubectl(open...)
		Eventually(fresh(pod)).Should(And(beReady(), HaveField("Spec.NodeName", "node-2")))
	},
		Entry("after a cordon", []string{"cordon", "node-2"}, []string{"uncordon", "node-2"}),
		Entry("after a taint", []string{"taint", "node", "node-2", "leaving:NoSchedule"}, []string{"taint", "node", "node-2", "leaving-"}),
	)
})
