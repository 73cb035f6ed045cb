package integration_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var _ = Describe("A server", func() {
	It("is Starting from its creation, and then runs in a Pod of its name", func() {
		server := create(newServer("solo"))
		Expect(server).To(haveState(v1alpha1.GameServerStarting))
		Eventually(current(server)).Should(And(beReady(), haveState(v1alpha1.GameServerRunning), HaveField("Finalizers", BeEmpty())))
		pod := podOf(server)()
		Expect(metav1.IsControlledBy(pod, server)).To(BeTrue())
		Expect(current(server)().Status).To(And(HaveField("Address", pod.Status.PodIP), HaveField("NodeName", pod.Spec.NodeName)))
	})

	It("is ready while its Pod and all its gates are, and has no Ready condition before", func() {
		server := create(newServer("solo", withReadinessGates("loaded", "registered")))
		Eventually(current(server)).Should(report("PodReady=True"))
		say(server, "loaded", true)
		stays(current(server)).ShouldNot(report("Ready="))
		vouch(server, "registered")
		Eventually(current(server)).Should(beReady())
		say(server, "loaded", false)
		Eventually(current(server)).Should(report("Ready=False"))
		say(server, "loaded", true)
		Eventually(current(server)).Should(beReady())
		behave(v1, localcluster.Behavior{NotReady: true})
		Eventually(current(server)).Should(And(report("Ready=False"), report("PodReady=False")))
	})

	It("of a set is replaced as soon as its deletable gates are all True", func() {
		server := startFleet(1, withDeletableGates("retired", "idle"))[0]
		say(server, "retired", true)
		stays(serverNames).Should(ConsistOf(server.Name))
		say(server, "idle", true)
		Eventually(servers).Should(ConsistOf(And(beReady(), Not(HaveField("Name", server.Name)))))
	})

	It("of no set ends once it has drained, and stays", func() {
		server := start(newServer("solo", gated))
		constrain(server)
		Eventually(current(server)).Should(haveState(v1alpha1.GameServerExited))
		stays(current(server)).Should(haveState(v1alpha1.GameServerExited))
	})

	It("runs after a long wait for a host port, however late that wait is heard of", func() {
		onePort := all(withPorts("[{containerPort: 7777, hostPort: 7777}]"), withPod("nodeSelector: {kubernetes.io/hostname: node-1}"))
		first := start(newServer("first", onePort))
		second := create(newServer("second", onePort))
		Eventually(current(second)).Should(And(haveState(v1alpha1.GameServerStarting), report("PodReady=False Unschedulable", "free ports")))
		release := wire.lag("pods")
		remove(first)
		Eventually(podOf(second)).Should(beReady())
		release()
		Eventually(current(second)).Should(beReady())
	})

	It("is not taken for lost or refused while the cache lacks its Pod", func() {
		catchUp()
		release := wire.lag("pods")
		server := create(newServer("solo"))
		Eventually(podOf(server)).Should(beReady())
		Consistently(current(server), 2500*time.Millisecond).ShouldNot(Or(haveState(v1alpha1.GameServerFailed), report("PodReady=False PodRefused")))
		release()
		Eventually(current(server)).Should(beReady())
	})

	It("outlives the loss of its Pod's labels", func() {
		server := start(newServer("solo"))
		edit(podOf(server)(), func(p *corev1.Pod) { p.Labels = nil })
		Eventually(podOf(server)).Should(HaveField("Labels", HaveKey(v1alpha1.RoleLabel)))
		Expect(current(server)()).To(beReady())
	})

	It("that is applied again waits for its old Pod to go, and gets one of its own", func() {
		behave(v1, localcluster.Behavior{Linger: forever})
		old := start(newServer("solo", dynamicPort, patientPod))
		remove(old)
		again := create(newServer("solo", dynamicPort))
		Eventually(current(again)).Should(And(haveState(v1alpha1.GameServerStarting), report("PodReady=False", "another Pod")))
		behave(v1, localcluster.Behavior{})
		Eventually(current(again)).Should(beReady())
		Expect(metav1.IsControlledBy(podOf(again)(), again)).To(BeTrue())
	})

	DescribeTable("leaves a stranger's Pod of its name alone, and starts when that goes", func(labels map[string]string) {
		stranger := create(plainPod("solo", labels))
		server := create(newServer("solo"))
		Eventually(current(server)).Should(report("PodReady=False", "another Pod"))
		stays(current(stranger)).Should(And(HaveField("UID", stranger.UID), HaveField("DeletionTimestamp", BeNil())))
		remove(stranger)
		Eventually(current(server)).Should(beReady())
	},
		Entry("with no labels", nil),
		Entry("with a server's labels", map[string]string{v1alpha1.RoleLabel: v1alpha1.RoleGameServer, v1alpha1.GameServerLabel: "solo"}),
	)
})

var _ = Describe("A restart of the game", func() {
	var server *v1alpha1.GameServer
	restart := func() {
		GinkgoHelper()
		exitGame(server, 1)
		Eventually(containerOf(server, "server")).Should(And(HaveField("RestartCount", BeEquivalentTo(1)), HaveField("Ready", true)))
	}
	heardOfRestart := func() OmegaMatcher {
		return HaveField("Status.ContainerID", containerOf(server, "server")().ContainerID)
	}

	BeforeEach(func() {
		create(newSquad(1, withReadinessGates("loaded", "lb"), withDeletableGates("idle", "retired")))
		Eventually(servers).Should(ConsistOf(report("PodReady=True")))
		server = servers()[0]
		say(server, "loaded", true)
		say(server, "idle", true)
		vouch(server, "lb")
		Eventually(current(server)).Should(beReady())
	})

	It("resets what the old process said, and keeps what outside controllers did", func() {
		restart()
		Eventually(current(server)).Should(And(heardOfRestart(), report("PodReady=True"), report("lb=True")))
		Expect(current(server)()).NotTo(Or(beReady(), report("loaded=True"), report("idle=True")))
		say(server, "loaded", true)
		Eventually(current(server)).Should(beReady())
	})

	It("keeps what the new process said before the manager heard of the restart", func() {
		stopManager()
		restart()
		nextSecond()
		say(server, "loaded", true)
		startManager()
		Eventually(current(server)).Should(And(heardOfRestart(), beReady(), Not(report("idle=True"))))
	})

	It("does not let the old process release the new one", func() {
		stopManager()
		say(server, "retired", true)
		restart()
		startManager()
		Eventually(current(server)).Should(And(heardOfRestart(), Not(report("retired=True"))))
		stays(serverNames).Should(ConsistOf(server.Name))
	})

	It("ends a server that is draining", func() {
		scale(0)
		Eventually(current(server)).Should(Satisfy(isDraining))
		exitGame(server, 0)
		Eventually(servers).Should(BeEmpty())
	})
})

var _ = Describe("The Pod of a deleted server", func() {
	// The garbage collector runs as the administrator, as the kubelets do, which only finish a deletion.
	BeforeEach(func() {
		probe := start(newServer("probe"))
		forbid("DELETE", "pods", "request.userInfo.username == '"+rig.ManagerUser+"' || has(oldObject.metadata.deletionTimestamp)", func() error {
			return cluster.Client.Delete(ctx, podOf(probe)(), dryRun)
		})
	})

	It("is swept by the manager if the garbage collector is slow", func() {
		server := start(newServer("solo"))
		remove(server)
		Eventually(podOf(server)).Should(beGone())
	})

	It("is swept although the server went while no manager ran", func() {
		server := start(newServer("solo"))
		stopManager()
		remove(server)
		startManager()
		Eventually(podOf(server)).Should(beGone())
	})

	It("stays if it was orphaned on purpose", func() {
		orphaned, other := start(newServer("orphaned")), start(newServer("other"))
		kubectl("delete", "gs/orphaned", "--cascade=orphan")
		remove(other)
		Eventually(podOf(other)).Should(beGone())
		Consistently(podOf(orphaned)).Should(And(beReady(), HaveField("DeletionTimestamp", BeNil())))
	})
})
