package sidecar_test

import (
	"context"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
)

const (
	addRoom    = `PATCH /v1beta1/counters/rooms {"countDiff":1}`
	removeRoom = `PATCH /v1beta1/counters/rooms {"countDiff":-1}`
)

func addPlayer(id string) string {
	return `POST /v1beta1/lists/players:addValue {"value":"` + id + `"}`
}

var _ = Describe("A sidecar's writes", func() {
	It("makes a server ready in one write, and none at rest", func() {
		g := startGame("", arena)
		Expect(g.agones.state()).To(Equal("Scheduled"))
		g.agones.call("POST /ready")
		Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
		Consistently(g.writes.Load).Should(BeEquivalentTo(1))
		status := g.stored().Status
		Expect(status.Condition(v1alpha1.SDKReadyGate).Source).To(Equal(v1alpha1.SourceGame))
		Expect(status.Counters).To(BeEmpty())
		Expect(at(g.agones.call("GET /gameserver"), "status", "ports")).To(ConsistOf(
			HaveKeyWithValue("port", BeEquivalentTo(*status.LoadBalancerStatus.Ingress[0].Ports[0].ExternalPort))))
	})

	It("stores labels and annotations under each SDK's prefix", func() {
		g := startGame("", arena)
		g.agones.call(`PUT /metadata/label {"key":"map","value":"dust"}`)
		g.carrier.call(`PUT /metadata/annotation {"key":"motd","value":"\"hi\" <&> ü"}`)
		g.sync()
		Expect(g.stored().Labels).To(HaveKeyWithValue("agones.dev/sdk-map", "dust"))
		Expect(g.stored().Annotations).To(HaveKeyWithValue("carrier.ocgi.dev/sdk-motd", `"hi" <&> ü`))
	})

	It("shares a few writes a second among a hundred changes", func() {
		g := startGame("", arena)
		start := time.Now()
		for range 200 {
			g.agones.call(addRoom)
			time.Sleep(10 * time.Millisecond)
		}
		Eventually(g.rooms).Should(BeEquivalentTo(200))
		AddReportEntry("writes", g.writes.Load())
		Expect(g.writes.Load()).To(BeNumerically("<=", 3*time.Since(start).Seconds()+2))
		g.residentKiB()
	})

	It("serves the game through an outage, and then stores only its last words", func() {
		g := startReadyGame("deletableGates: [empty]")
		g.down.Store(true)
		g.CloseClientConnections()
		g.carrier.call(setCondition("empty", "True"))
		Eventually(g.refusals.Load).Should(BeNumerically(">=", 3))
		g.carrier.call(setCondition("empty", "False"))
		Expect(at(g.agones.call(addRoom, addRoom, "GET /v1beta1/counters/rooms"), "count")).To(Equal("2"))
		before := g.writes.Load()
		g.down.Store(false)
		Eventually(g.rooms).Should(BeEquivalentTo(2))
		Expect(g.condition("empty")).To(Equal("False"))
		Consistently(g.writes.Load).Should(BeNumerically("<=", before+1))

		By("hearing of changes again")
		g.allocate("a", nil)
		Eventually(g.agones.state).Should(Equal("Allocated"))
	})

	It("adds its changes to those of a writer that it has not seen", func() {
		g := startReadyGame("")
		g.watchStalled.Store(true)
		g.editStatus(func(s *v1alpha1.GameServer) {
			s.Status.SetCounter("rooms", v1alpha1.Counter{Count: 5, Capacity: 20})
			s.Status.SetList("players", v1alpha1.List{Capacity: 10, Values: []string{"theirs"}})
			s.Status.SetCondition(v1alpha1.GameServerCondition{Type: "lb-ready", Status: v1alpha1.ConditionTrue}, time.Now())
		})
		g.agones.call(addRoom, addPlayer("ours"))
		g.sync()
		Expect(g.agones.call("GET /v1beta1/counters/rooms")).To(MatchJSON(`{"name":"rooms","count":"6","capacity":"20"}`))
		Expect(g.rooms()).To(BeEquivalentTo(6))
		Expect(g.players()).To(Equal([]string{"theirs", "ours"}))
		Expect(g.condition("lb-ready")).To(Equal("True"))
	})

	It("counts a change once, though the answer to its write is lost", func() {
		g := startReadyGame("")
		g.watchStalled.Store(true)
		g.answersToLose.Store(1)
		g.agones.call(addRoom)
		Eventually(g.answersToLose.Load).Should(BeZero())
		g.sync()
		Expect(g.rooms()).To(BeEquivalentTo(1))

		By("taking back a change that it cannot know to have landed")
		g.answersToLose.Store(1)
		g.agones.call(addRoom)
		Eventually(g.answersToLose.Load).Should(BeZero())
		g.agones.call(removeRoom)
		Eventually(g.rooms).Should(BeEquivalentTo(1))
	})

	It("writes conditions while its metadata is refused, says why, and keeps trying", func() {
		g := startGame("", arena)
		g.patchesForbidden.Store(true)
		g.agones.call(`PUT /metadata/label {"key":"map","value":"dust"}`, "POST /ready")
		Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
		Eventually(g.Err).Should(gbytes.Say("writing labels and annotations"))
		g.patchesForbidden.Store(false)
		Eventually(g.stored).Should(HaveField("Labels", HaveKey("agones.dev/sdk-map")))
	})

	It("stamps a condition that is said again, but not with a write each time", func() {
		g := startReadyGame("")
		before := g.writes.Load()
		for range 60 {
			g.agones.call("POST /ready")
			time.Sleep(100 * time.Millisecond)
		}
		gate := func() time.Duration {
			c := g.stored().Status.Condition(v1alpha1.SDKReadyGate)
			return c.LastProbeTime.Sub(c.LastTransitionTime.Time)
		}
		Eventually(gate).Should(BeNumerically(">", 0))
		Expect(g.writes.Load() - before).To(BeNumerically("<=", 4))
	})

	It("outlives a connected game after SIGTERM, and stores its last words", func(ctx context.Context) {
		g := startReadyGame("")
		conn := dial(g.agonesGRPC)
		sdk := agonespb.NewSDKClient(conn)
		Expect(sdk.GetGameServer(ctx, &agonespb.Empty{})).Error().NotTo(HaveOccurred())
		g.Signal(syscall.SIGTERM)
		Consistently(g.Session).ShouldNot(gexec.Exit())

		g.down.Store(true)
		Expect(sdk.SetAnnotation(ctx, &agonespb.KeyValue{Key: "winner", Value: "red"})).Error().NotTo(HaveOccurred())
		Expect(conn.Close()).To(Succeed())
		Consistently(g.Session).ShouldNot(gexec.Exit())
		g.down.Store(false)
		Eventually(g.Session).Should(gexec.Exit(0))
		Expect(g.stored().Annotations).To(HaveKeyWithValue("agones.dev/sdk-winner", "red"))
	})

	It("tells the game that its server is deleted, and leaves a later one of that name alone", func(ctx context.Context) {
		g := startGame("", arena)
		g.watchStalled.Store(true)
		Expect(cluster.Client.Delete(ctx, g.stored())).To(Succeed())
		Expect(apply(manifest(g.key.Name, "", arena))).Error().NotTo(HaveOccurred())
		g.agones.call(`PUT /metadata/label {"key":"map","value":"dust"}`, "POST /allocate")
		Eventually(g.Err).Should(gbytes.Say("Cannot store"))

		g.watchStalled.Store(false)
		Eventually(g.agones.state).Should(Equal("Shutdown"))
		Expect(at(g.carrier.call("GET /gameserver"), "objectMeta", "deletionTimestamp")).NotTo(Equal("0"))
		Eventually(g.Terminate()).Should(gexec.Exit(0))
		Expect(g.writes.Load()).To(BeZero())

		g.start(g.args...)
		Expect(g.agones.state()).To(Equal("Shutdown"))
	})
})
