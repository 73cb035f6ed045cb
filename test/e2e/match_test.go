//go:build e2e

package e2e_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A match", func() {
	It("has no gap through a scale-down, a rolling update, a restart of both managers and a helm upgrade", func() {
		squad := sample("arena")
		// Packets then cross the node's port mapping, which the other specs leave out.
		podSpecOf(squad).HostNetwork = false
		squad.Spec.Replicas = 3
		first := launch(squad)
		early := []*player{join(first[0].Name, "v1"), join(first[1].Name, "v1"), join(first[2].Name, "v1")}

		By("scaling down while every server has a player")
		kubectl("scale", "squad/arena", "--replicas=1")
		await(squad, "Ready", counting("DrainingReplicas", 2))
		// Of the two on draining servers, one leaves now and one stays to the end.
		draining := slices.IndexFunc(must(servers()), func(s v1alpha1.GameServer) bool { return !s.InService() })
		early[draining].leave()
		awaitGone(early[draining].server)
		staying := slices.Delete(early, draining, draining+1)
		old := []string{staying[0].server, staying[1].server}

		By("rolling out a new build")
		rollTo(squad, "v2")
		await(squad, "Ready", counting("DrainingReplicas", 2))
		expectFleetPlays(1, "v2", old...)

		By("restarting both managers")
		before := managerPods(".metadata.name")
		kubectl("delete", "pods", "--namespace", home, "--selector", managers)
		awaitManagers()
		Expect(managerPods(".metadata.name")).NotTo(ContainElement(BeElementOf(before)))
		kubectl("scale", "squad/arena", "--replicas=2")
		await(squad, "Ready")

		By("upgrading the release, to watch only this namespace")
		before, games := managerPods(".metadata.name"), kubectl("get", "pods", "--output=jsonpath={..metadata.uid}")
		DeferCleanup(func() { install() })
		install("--set", "watchNamespaces={"+namespace+"}")
		Expect(managerPods(".metadata.name")).NotTo(ContainElement(BeElementOf(before)))

		By("ending the matches")
		Expect(kubectl("get", "pods", "--output=jsonpath={..metadata.uid}")).To(Equal(games))
		for _, p := range staying {
			p.leave()
			awaitGone(p.server)
		}
		await(squad, "Ready", counting("DrainingReplicas", 0))
		expectFleetPlays(2, "v2")
	})

	It("shares its node with another game under hostNetwork", func() {
		squad := sample("arena")
		Expect(podSpecOf(squad).HostNetwork).To(BeTrue())
		squad.Spec.Replicas = 1
		node := launch(squad)[0].Status.NodeName

		neighbour := sample("arena")
		neighbour.Name, neighbour.Spec.Replicas = "neighbour", 1
		podSpecOf(neighbour).NodeSelector = map[string]string{corev1.LabelHostname: must(current(&corev1.Node{}, node)()).Labels[corev1.LabelHostname]}
		both := launch(neighbour)
		Expect(both).To(And(HaveLen(2), HaveEach(HaveField("Status.NodeName", node))))
		one, other := join(both[0].Name, "v1"), join(both[1].Name, "v1")
		one.leave()
		other.leave()
	})
})
