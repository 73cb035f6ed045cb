package integration_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("A server ends, and only a set's is replaced,", func() {
	DescribeTable("when", func(end func(*v1alpha1.GameServer), state v1alpha1.GameServerState, cause string, options ...option) {
		member := startFleet(1, gated, all(options...))[0]
		solo := start(newServer("solo", options...))
		end(member)
		end(solo)
		Eventually(current(solo)).Should(And(haveState(state), report("Ready=False"), report("PodReady=False", cause)))
		Eventually(current(member)).Should(beGone())
		Eventually(fleet).Should(Equal(builds{v1: 1, "unavailable": 1}))
	},
		Entry("its Pod is deleted", func(s *v1alpha1.GameServer) { remove(podOf(s)()) }, v1alpha1.GameServerFailed, "deleted"),
		Entry("its Pod is evicted", evict, v1alpha1.GameServerFailed, "Evicted"),
		Entry("its game exits for good", exitWith(0), v1alpha1.GameServerExited, "code 0", noRestarts),
		Entry("its game crashes for good", exitWith(3), v1alpha1.GameServerFailed, "code 3", noRestarts),
		Entry("its game exits for good while a helper keeps the Pod running",
			exitWith(0), v1alpha1.GameServerExited, "code 0", withPod("restartPolicy: OnFailure"), withHelper("helper:v1")),
	)

	It("when its Pod went while no manager ran", func() {
		server := start(newServer("solo"))
		stopManager()
		remove(podOf(server)())
		Eventually(pods).Should(BeEmpty())
		startManager()
		Eventually(current(server)).Should(haveState(v1alpha1.GameServerFailed))
		Expect(pods()).To(BeEmpty())
	})
})

func evict(server *v1alpha1.GameServer) { Expect(cluster.Evict(key(server.Name))).To(Succeed()) }

func exitWith(code int32) func(*v1alpha1.GameServer) {
	return func(server *v1alpha1.GameServer) { exitGame(server, code) }
}

var _ = Describe("A set whose new servers keep failing", func() {
	It("backs off, says why, and still cleans up the dead", func() {
		veteran := startFleet(1, noRestarts)[0]
		cluster.Memory.SetPod(key(veteran.Name), localcluster.Behavior{})
		behave(v1, localcluster.Behavior{Crashes: true})
		began := time.Now()
		scale(2)
		Eventually(theSquad).Should(report("ReplicaFailure=True", "keep failing", "exited with code 1"))
		Expect(observer.soFar().Created).To(BeNumerically("<=", 2+time.Since(began)/time.Second))

		evict(veteran)
		Eventually(current(veteran)).Should(beGone())
		behave(v1, localcluster.Behavior{})
		Eventually(theSquad).Should(And(beReady(), Not(report("ReplicaFailure"))))
	})

	It("remembers a failure although the write that records it meets a conflict", func() {
		set := start(newSet("bare", 1))
		release := wire.lag("gameserversets")
		annotate(set, "example.com/touched", "while the cache is behind")
		wire.writes()
		evict(servers()[0])
		Eventually(wire.writes).Should(ContainElement("PUT gameserversets/status"))
		release()
		Eventually(current(set)).Should(HaveField("Status.Failures", And(Not(BeNil()), HaveField("Reason", "Evicted"))))
	})

	It("does not count a game in a crash loop as ready", func() {
		behave(v1, localcluster.Behavior{Crashes: true})
		create(newSquad(1))
		Eventually(theSquad).Should(And(report("ReplicaFailure=True", "keeps crashing"), count("ReadyReplicas", 0)))
	})
})

var _ = Describe("A refusal by the API server", func() {
	It("of Pods leaves the servers Starting, backs off, reaches the Squad, and ends when it is mended", func() {
		kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
		Eventually(func() error { return cluster.Client.Create(ctx, plainPod("probe", nil), dryRun) }).ShouldNot(Succeed())
		began := time.Now()
		create(newSquad(1))
		Eventually(theSquad).Should(report("ReplicaFailure=True", "violates PodSecurity"))
		stays(servers).Should(ConsistOf(haveState(v1alpha1.GameServerStarting)))
		Expect(tally(wire.writes())["POST pods"]).To(BeNumerically("<=", 4+time.Since(began)/time.Second))

		kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce-")
		Eventually(theSquad).Should(And(beReady(), Not(report("ReplicaFailure"))))
		Expect(observer.soFar()).To(turnOver(1, 0))
	})

	DescribeTable("of a Pod that only Kubernetes can judge names the field", func(flaw option, field string) {
		create(newSquad(1, flaw))
		Eventually(theSquad).Should(report("ReplicaFailure=True", field))
	},
		Entry("a mount of no volume", withGame("volumeMounts: [{name: maps, mountPath: /maps}]"), "volumeMounts[0].name"),
		Entry("a request above its limit", withGame("resources: {requests: {cpu: 2}, limits: {cpu: 1}}"), "resources.requests"),
	)

	DescribeTable("reaches the Squad, and ends when it is mended", func(resource string, attempt func() error) {
		lift := forbid("CREATE", resource, "false", attempt)
		create(newSquad(8))
		Eventually(theSquad).Should(report("ReplicaFailure=True", forbidden))
		cause := func() string { return theSquad().Status.Condition(v1alpha1.SquadReplicaFailure).Message }
		Consistently(cause, time.Second).Should(Equal(cause()), "a message that changes costs a write, and a retry, each time")
		lift()
		Eventually(theSquad).Should(And(beReady(), Not(report("ReplicaFailure"))))
	},
		Entry("if it is of servers", "gameservers", func() error { return cluster.Client.Create(ctx, newServer("probe"), dryRun) }),
		Entry("if it is of sets", "gameserversets", func() error { return cluster.Client.Create(ctx, newSet("probe", 0), dryRun) }),
	)
})
