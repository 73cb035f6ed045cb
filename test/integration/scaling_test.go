package integration_test

import (
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("Scaling", func() {
	It("goes up and down without overshoot", func() {
		startFleet(2)
		scale(20)
		Eventually(theSquad).Should(And(beReady(), count("Replicas", 20), count("ReadyReplicas", 20), count("UpdatedReplicas", 20)))
		Expect(observer.soFar()).To(turnOver(18, 0))
		scale(5)
		Eventually(theSquad).Should(And(beReady(), count("Replicas", 5)))
		Expect(observer.soFar()).To(turnOver(18, 15))
		scale(0)
		Eventually(pods).Should(BeEmpty())
		Expect(sets()).To(HaveLen(1), "scaling starts no rollout")
	})

	It("does not overshoot while the cache lacks the new servers", func() {
		startFleet(1)
		release := wire.lag("gameservers")
		scale(4)
		Eventually(servers).Should(HaveLen(4))
		scale(6)
		Consistently(func() int { return len(servers()) }, 2500*time.Millisecond).Should(BeNumerically("<=", 6))
		release()
		Eventually(theSquad).Should(beReady())
		Expect(observer.soFar()).To(turnOver(5, 0))
	})

	It("does not overshoot when the replies to its creates are lost", func() {
		for _, write := range []string{"POST gameserversets", "POST gameservers", "POST pods"} {
			wire.loseReplies(write, 2)
		}
		start(newSquad(5))
		Expect(observer.soFar()).To(turnOver(5, 0))
		Expect(sets()).To(HaveLen(1))
	})

	It("carries on after a restart of the manager in mid-scale", func() {
		create(newSquad(30, dynamicPort))
		Eventually(servers).ShouldNot(BeEmpty())
		restartManager()
		Eventually(fleet).Should(Equal(builds{v1: 30}))
	})

	It("writes nothing at rest, not even after a restart", func() {
		playing := startFleet(3, gated, dynamicPort)
		games.join(playing...)
		scale(2)
		start(newServer("solo", dynamicPort))
		Eventually(theSquad).Should(And(beReady(), count("DrainingReplicas", 1)))
		catchUp()
		Eventually(func() []string { time.Sleep(time.Second); return wire.writes() }).Should(BeEmpty())

		restartManager()
		catchUp()
		Consistently(wire.writes, 1500*time.Millisecond).Should(BeEmpty())
	})

	It("starts a server with at most 3.5 writes", func() {
		const size = 200
		startFleet(size, dynamicPort)
		writes := wire.writes()
		AddReportEntry("writes", tally(writes), ReportEntryVisibilityFailureOrVerbose)
		Expect(len(writes)).To(BeNumerically("~", 3.25*size, 0.25*size))
	})

	It("works on a set that has no Squad", func() {
		set := start(newSet("bare", 2))
		kubectl("scale", "gss/bare", "--replicas=3")
		Eventually(current(set)).Should(And(beReady(), count("ReadyReplicas", 3)))
	})

	It("says that a set is scaling until it has its number", func() {
		set := start(newSet("bare", 2, gated))
		games.join(servers()...)
		edit(set, func(s *v1alpha1.GameServerSet) { s.Spec.Replicas = 1 })
		Eventually(current(set)).Should(And(report("ScalingInProgress=True"), count("DrainingReplicas", 1)))
		games.leave(servers()...)
		Eventually(current(set)).Should(And(count("Replicas", 1), beReady(), Not(report("ScalingInProgress=True"))))
	})
})

func tally(writes []string) map[string]int {
	counts := map[string]int{}
	for _, write := range writes {
		counts[write]++
	}
	return counts
}

var _ = Describe("A scale-down", func() {
	// expectOrder scales down by one at a time.
	expectOrder := func(order ...*v1alpha1.GameServer) {
		GinkgoHelper()
		catchUp()
		for _, next := range order {
			left := slices.DeleteFunc(serverNames(), func(name string) bool { return name == next.Name })
			scale(len(left))
			Eventually(servers).Should(HaveLen(len(left)))
			Expect(serverNames()).To(Equal(left))
		}
	}

	It("takes unschedulable servers first", func() {
		placed := startFleet(3, withPorts("[{containerPort: 7777, hostPort: 7777}]"))
		for _, server := range placed {
			annotate(server, v1alpha1.DeletionCostAnnotation, "-1")
		}
		scale(5)
		Eventually(theSquad).Should(And(report("Ready=False", "free ports"), count("Replicas", 5)))
		scale(3)
		Eventually(serverNames).Should(Equal(names(placed...)))
	})

	It("takes the never ready, then the out of service, then the rest, whatever they cost", func() {
		create(newSquad(3, withReadinessGates("loaded")))
		Eventually(servers).Should(And(HaveLen(3), HaveEach(report("PodReady=True"))))
		s := servers()
		for _, server := range s[:2] {
			say(server, "loaded", true)
		}
		constrain(s[1])
		annotate(s[0], v1alpha1.DeletionCostAnnotation, "1")
		annotate(s[1], v1alpha1.DeletionCostAnnotation, "2")
		expectOrder(s[2], s[1])
	})

	It("takes the cheapest first, with a game's own cost counted and a malformed one as none", func() {
		s := startFleet(4)
		annotate(s[0], v1alpha1.DeletionCostAnnotation, "cheap")
		annotate(s[1], v1alpha1.DeletionCostAnnotation, "100")
		annotate(s[2], v1alpha1.SDKDeletionCostAnnotation, "20")
		annotate(s[3], v1alpha1.DeletionCostAnnotation, "-5")
		expectOrder(s[3], s[2], s[1])
	})

	DescribeTable("breaks ties by node", func(scheduling string, perNode ...int) {
		startFleet(9, withSpec("scheduling: "+scheduling))
		scale(6)
		Eventually(servers).Should(HaveLen(6))
		load := tally(each(servers(), func(s *v1alpha1.GameServer) string { return s.Status.NodeName }))
		Expect(load).To(ConsistOf(perNode))
	},
		Entry("emptying one under MostAllocated", "MostAllocated", 3, 3),
		Entry("keeping them level under LeastAllocated", "LeastAllocated", 2, 2, 2),
	)

	It("takes the newest when nothing else tells servers apart", func() {
		first := startFleet(2, withSpec("scheduling: Default"))
		nextSecond()
		scale(5)
		Eventually(theSquad).Should(beReady())
		scale(2)
		Eventually(serverNames).Should(Equal(names(first...)))
	})

	It("keeps servers that all hold players, above the target, until they empty", func() {
		worlds := startFleet(4, gated)
		games.join(worlds...)
		scale(1)
		Eventually(theSquad).Should(And(count("Replicas", 4), count("DrainingReplicas", 3), count("AvailableReplicas", 1)))
		stays(serverNames).Should(Equal(names(worlds...)))

		draining := serversThat(isDraining)()
		games.leave(draining[0])
		Eventually(servers).Should(HaveLen(3))
		games.leave(draining[1:]...)
		Eventually(fleet).Should(Equal(builds{v1: 1}))
		Expect(observer.soFar()).To(turnOver(0, 3))
	})

	It("is not revoked by scaling back up", func() {
		games.join(startFleet(2, gated)...)
		scale(1)
		Eventually(serversThat(isDraining)).Should(HaveLen(1))
		scale(2)
		stays(fleet).Should(Equal(builds{v1: 1, "unavailable": 1}))
		games.leave(serversThat(isDraining)()...)
		Eventually(fleet).Should(Equal(builds{v1: 2}))
		Expect(observer.soFar()).To(turnOver(1, 1))
	})

	It("spares a server that became ready after the view on which it was chosen", func() {
		create(newSquad(1, withReadinessGates("loaded"), withDeletableGates("idle")))
		Eventually(theSquad).Should(report("Ready=False", "loaded"))
		server := servers()[0]
		catchUp()
		release := wire.lag("gameservers")
		editStatus(server, func(s *v1alpha1.GameServer) {
			setGate(s, "loaded", true, v1alpha1.SourceGame)
			s.RefreshReady(time.Now())
		})
		scale(0)
		Eventually(wire.writes).Should(ContainElement("DELETE gameservers"))
		release()
		Eventually(serversThat(isDraining)).Should(HaveLen(1))
	})

	It("stops counting a server as ready while its Pod is still terminating", func() {
		behave(v1, localcluster.Behavior{Linger: forever})
		s := startFleet(2, patientPod)
		behave(v1, localcluster.Behavior{Linger: forever, StartDelay: forever})
		remove(s[0])
		Eventually(theSquad).Should(count("ReadyReplicas", 1))
		Eventually(podOf(s[0])).Should(And(HaveField("DeletionTimestamp", Not(BeNil())), HaveField("Status.Phase", corev1.PodRunning)))
	})
})

var _ = Describe("Scheduling", func() {
	DescribeTable("reaches the Pod, and the Squad's outranks the template's", func(scheduling string, affinity OmegaMatcher) {
		server := startFleet(1, withSpec("scheduling: "+scheduling), func(s *v1alpha1.Squad) {
			s.Spec.Template.Spec.Scheduling = v1alpha1.LeastAllocated
		})[0]
		Expect(podOf(server)().Spec.Affinity).To(affinity)
	},
		Entry("MostAllocated", "MostAllocated", And(HaveField("PodAffinity", Not(BeNil())), HaveField("PodAntiAffinity", BeNil()))),
		Entry("LeastAllocated", "LeastAllocated", And(HaveField("PodAffinity", BeNil()), HaveField("PodAntiAffinity", Not(BeNil())))),
		Entry("Default", "Default", BeNil()),
	)

	It("follows an edit, as excludeConstraints does, with no rollout", func() {
		startFleet(1)
		change(withSpec("{scheduling: LeastAllocated, excludeConstraints: true, replicas: 2}"))
		Eventually(theSquad).Should(beReady())
		Expect(sets()).To(ConsistOf(And(
			HaveField("Spec.Scheduling", v1alpha1.LeastAllocated), HaveField("Spec.ExcludeConstraints", HaveValue(BeTrue())))))
		Expect(servers()).To(ConsistOf(HaveField("Spec.Scheduling", v1alpha1.MostAllocated), HaveField("Spec.Scheduling", v1alpha1.LeastAllocated)))
	})
})

var _ = Describe("A server that is out of service", func() {
	It("counts as a replica, and is replaced only when it has gone", func() {
		s := startFleet(2, gated)
		games.join(s[0])
		constrain(s[0])
		Eventually(theSquad).Should(And(count("ReadyReplicas", 2), count("AvailableReplicas", 1), count("DrainingReplicas", 1)))
		stays(servers).Should(HaveLen(2))
		games.leave(s[0])
		Eventually(fleet).Should(Equal(builds{v1: 2}))
		Expect(observer.soFar()).To(And(turnOver(1, 1), keepWithin(1, 2)))
	})

	It("is replaced at once under excludeConstraints", func() {
		s := startFleet(2, gated, withSpec("excludeConstraints: true"))
		games.join(s[0])
		constrain(s[0])
		Eventually(theSquad).Should(And(beReady(), count("Replicas", 3), count("ReadyReplicas", 2), Not(report("ReplicaFailure"))))
		games.leave(s[0])
		Eventually(fleet).Should(Equal(builds{v1: 2}))
		Expect(observer.soFar()).To(turnOver(1, 1))
	})

	It("serves again once the constraint is lifted, or is not effective", func() {
		server := startFleet(1)[0]
		constrain(server)
		Eventually(theSquad).Should(count("DrainingReplicas", 1))
		edit(server, func(s *v1alpha1.GameServer) { s.Spec.Constraints[0].Effective = nil })
		Eventually(theSquad).Should(And(beReady(), count("DrainingReplicas", 0)))
		Expect(observer.soFar()).To(turnOver(0, 0))
	})
})
