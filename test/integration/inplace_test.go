package integration_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

func withCPU(request string) option { return withGame("resources: {requests: {cpu: " + request + "}}") }

func containerOf(server *v1alpha1.GameServer, name string) func() corev1.ContainerStatus {
	return func() corev1.ContainerStatus {
		for _, container := range podOf(server)().Status.ContainerStatuses {
			if container.Name == name {
				return container
			}
		}
		return corev1.ContainerStatus{}
	}
}

var _ = Describe("An in-place update", func() {
	allTheWay := inPlace("100%")

	It("keeps the Pod, its address and ports, and what others put on the server", func() {
		before := startFleet(1, gated, dynamicPort, allTheWay)[0]
		uids := podUIDs()
		vouch(before, v1alpha1.LoadBalancerReadyGate)
		annotate(before, "example.com/note", "kept")
		rollTo(v2, allTheWay)

		after := current(before)()
		Expect(podUIDs()).To(Equal(uids))
		Expect(after.Status.Address).To(Equal(before.Status.Address))
		Expect(after.Status.LoadBalancerStatus).To(And(Not(BeNil()), Equal(before.Status.LoadBalancerStatus)))
		Expect(after).To(And(report(v1alpha1.LoadBalancerReadyGate+"=True"), Not(report(emptyGate+"=True"))))
		Expect(after.Annotations).To(HaveKeyWithValue("example.com/note", "kept"))
		Expect(after.Spec.Constraints).To(BeEmpty())
		set := theSquad().Status.Rollout.Set
		Expect(after.OwnerReferences).To(ConsistOf(HaveField("Name", set)))
		Expect(podOf(after)().Labels).To(HaveKeyWithValue(v1alpha1.GameServerSetLabel, set))
	})

	It("lifts its own constraint, and no other", func() {
		server := startFleet(1, allTheWay)[0]
		constrain(server)
		change(allTheWay, withImage(v2))
		Eventually(runningImages).Should(ConsistOf(v2))
		Expect(current(server)()).To(Satisfy(isDraining))
	})

	It("counts only once the new process runs and has passed its gates", func() {
		behave(v1, localcluster.Behavior{Linger: forever})
		create(newSquad(1, withReadinessGates("loaded"), allTheWay, patientPod))
		Eventually(servers).Should(ConsistOf(report("PodReady=True")))
		server := servers()[0]
		say(server, "loaded", true)
		Eventually(theSquad).Should(beRolledOut())

		change(allTheWay, withImage(v2))
		Eventually(podOf(server)).Should(HaveField("Spec.Containers", ConsistOf(HaveField("Image", v2))))
		stays(current(server)).Should(report("PodReady=False Updating"))
		behave(v1, localcluster.Behavior{})
		Eventually(current(server)).Should(report("PodReady=True"))
		stays(theSquad).Should(count("ReadyReplicas", 0))
		say(server, "loaded", true)
		Eventually(theSquad).Should(beRolledOut())
	})

	It("changes another container's image without restarting the game", func() {
		server := startFleet(1, gated, allTheWay, withHelper("helper:v1"))[0]
		rollTo(v1, allTheWay, withHelper("helper:v2"))
		Expect(containerOf(server, "helper")().Image).To(Equal("helper:v2"))
		Expect(containerOf(server, "server")()).To(And(HaveField("Image", v1), HaveField("RestartCount", BeZero())))
	})

	DescribeTable("resizes the running Pod", func(image string, restarts int) {
		server := startFleet(1, gated, allTheWay, withGame("resources: {requests: {cpu: 100m, memory: 64Mi}}"))[0]
		rollTo(image, allTheWay, withGame("resources: {requests: {cpu: 200m, memory: 128Mi}}"))
		game := containerOf(server, "server")()
		Expect(game).To(And(HaveField("Image", image), HaveField("RestartCount", BeEquivalentTo(restarts))))
		Expect(game.Resources.Requests.Cpu().String()).To(Equal("200m"))
		Expect(game.Resources.Requests.Memory().String()).To(Equal("128Mi"))
	},
		Entry("alone", v1, 0),
		Entry("along with a new image", v2, 1),
	)

	DescribeTable("replaces the servers, and says why, for a change", func(edit option, why string) {
		startFleet(2, gated, allTheWay)
		rollTo(v2, allTheWay, edit)
		Expect(theSquad()).To(report("InPlace=False", why))
		Expect(observer.soFar()).To(And(turnOver(2, 2), keepWithin(1, 2)))
	},
		Entry("of environment", withGame("env: [{name: MODE, value: ranked}]"), "env"),
		Entry("of ports", dynamicPort, "ports"),
		Entry("of QoS class", withCPU("100m"), "QoS"),
	)

	It("replaces a server whose node has no room for the new size, and says why", func() {
		behave(v1, localcluster.Behavior{ResizeInfeasible: true})
		startFleet(1, gated, allTheWay, withCPU("100m"))
		rollTo(v1, allTheWay, withCPU("64"))
		Expect(theSquad()).To(report("InPlace=False", "capacity"))
		Expect(observer.soFar()).To(turnOver(1, 1))
	})

	It("stalls under DoNotDestroy, until the change is one that it can make", func() {
		startFleet(2, allTheWay, withSpec("updatePolicy: DoNotDestroy"))
		change(allTheWay, withImage(v2), withGame("args: [--ranked]"))
		Eventually(theSquad).Should(report("Stalled=True", "args", "DoNotDestroy"))
		stays(fleet).Should(Equal(builds{v1: 2}))
		rollTo(v2, withGame("args: null"))
		Expect(observer.soFar()).To(turnOver(0, 0))
	})
})

var _ = Describe("An edit to a server that has no set", func() {
	editAs := func(server *v1alpha1.GameServer, options ...option) {
		GinkgoHelper()
		edit(server, func(s *v1alpha1.GameServer) { s.Spec.Template = newServer("", options...).Spec.Template })
	}

	It("changes the image in the running Pod", func() {
		server := start(newServer("solo"))
		uids := podUIDs()
		editAs(server, withImage(v2))
		Eventually(runningImages).Should(ConsistOf(v2))
		Eventually(current(server)).Should(beReady())
		Expect(podUIDs()).To(Equal(uids))
	})

	It("mends an image that cannot be pulled", func() {
		behave(v1, localcluster.Behavior{PullFails: true})
		server := create(newServer("solo"))
		Eventually(current(server)).Should(report("PodReady=False", "cannot pull image"))
		editAs(server, withImage(v2))
		Eventually(current(server)).Should(beReady())
	})

	It("waits until no player can be on it", func() {
		server := start(newServer("solo", withDeletableGates("idle")))
		editAs(server, withImage(v2))
		Eventually(current(server)).Should(And(report("PodOutdated=True", "deletable gates"), beReady()))
		stays(runningImages).Should(ConsistOf(v1))
		say(server, "idle", true)
		Eventually(runningImages).Should(ConsistOf(v2))
		Eventually(current(server)).Should(And(beReady(), Not(report("PodOutdated")), Not(report("idle=True"))))
	})

	It("is reported if no running Pod can follow it", func() {
		server := start(newServer("solo"))
		editAs(server, withGame("args: [--ranked]"))
		Eventually(current(server)).Should(And(report("PodOutdated=True", "recreate"), beReady()))
	})

	It("is reported if the API server refuses it, until it is mended", func() {
		server := start(newServer("solo"))
		editAs(server, withCPU("100m"))
		Eventually(current(server)).Should(report("PodOutdated=True", "Q"))
		editAs(server)
		Eventually(current(server)).Should(And(Not(report("PodOutdated")), beReady()))
	})
})
