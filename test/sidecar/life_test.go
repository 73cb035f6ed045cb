package sidecar_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
)

var _ = Describe("A match", func() {
	It("shows its labels in the event that says Allocated, and ends with Ready", func() {
		g := startReadyGame("")
		response := g.agones.open("GET /watch/gameserver")
		defer response.Body.Close()
		g.allocate("a", map[string]string{"mode": "duel"})
		events := bufio.NewScanner(response.Body)
		for events.Scan() && at(events.Text(), "result", "status", "state") != "Allocated" {
			Expect(events.Text()).NotTo(ContainSubstring("duel"))
		}
		Expect(at(events.Text(), "result", "object_meta", "labels", "mode")).To(Equal("duel"))
		stamp := g.stored().Status.Allocation.Time.UTC().Format(time.RFC3339Nano)
		Expect(at(events.Text(), "result", "object_meta", "annotations", "agones.dev/last-allocated")).To(Equal(stamp))

		after := g.agones.call("POST /ready", "GET /gameserver")
		Expect(at(after, "status", "state")).To(Equal("Ready"))
		Expect(at(after, "object_meta", "annotations", "agones.dev/last-allocated")).To(Equal(stamp))
		Eventually(g.allocationID).Should(BeEmpty())
	})

	It("stands if it lands just before the Ready that ends the last one", func() {
		g := startReadyGame("")
		g.allocate("first", nil)
		Eventually(g.agones.state).Should(Equal("Allocated"))
		g.watchStalled.Store(true)
		g.allocate("second", nil)
		g.agones.call("POST /ready")
		g.sync()
		Expect(g.allocationID()).To(Equal("second"))
		Expect(g.agones.state()).To(Equal("Allocated"))
	})

	It("is not ended by a process's first Ready, but by a later one even if the sidecar has restarted", func() {
		g := startGame("", "")
		g.allocate("a", nil)
		Eventually(g.agones.state).Should(Equal("Allocated"))
		g.agones.call("POST /ready")
		g.sync()
		Expect(g.allocationID()).To(Equal("a"))

		g.restartSidecar()
		g.agones.call("GET /gameserver", "POST /ready")
		Eventually(g.allocationID).Should(BeEmpty())
	})

	It("lets the game overwrite a label that came with it", func() {
		g := startReadyGame("")
		g.allocate("a", map[string]string{"agones.dev/sdk-open": "false"})
		Eventually(g.agones.state).Should(Equal("Allocated"))
		g.agones.call(`PUT /metadata/label {"key":"open","value":"true"}`)
		g.sync()
		Expect(g.stored().EffectiveLabels()).To(HaveKeyWithValue("agones.dev/sdk-open", "true"))
	})

	It("is protected once the game has allocated itself", func() {
		g := startGame("", arena)
		g.agones.call("POST /allocate")
		Eventually(func() bool { return g.stored().IsProtected() }).Should(BeTrue())
		Expect(g.stored().IsAllocated()).To(BeTrue())
	})

	It("is reserved until the time is up, even if the sidecar restarts", func() {
		g := startGame("", arena)
		g.agones.call(`POST /reserve {"seconds":9223372036854775807}`)
		Eventually(func() bool { return g.stored().IsReserved() }).Should(BeTrue())
		g.Kill().Wait()
		g.editStatus(func(s *v1alpha1.GameServer) { s.Status.Allocation.ReservedUntil.Time = time.Now().Add(time.Second) })
		g.restartSidecar()
		Eventually(g.allocationID).Should(BeEmpty())
		Expect(g.agones.state()).To(Equal("Ready"))
	})
})

var _ = Describe("A game's end", func() {
	It("follows Shutdown", func() {
		g := startReadyGame("")
		g.agones.call("POST /shutdown")
		Eventually(g.state).Should(Equal("Exited"))
		Expect(g.stored().PodReason()).To(Equal("Shutdown"))
	})

	It("follows an exit during a match, though the sidecar's write never lands", func() {
		g := startReadyGame("")
		g.allocate("a", nil)
		g.down.Store(true)
		g.agones.call("POST /shutdown")
		Expect(cluster.Memory.Exit(g.key, "server", 0)).To(Succeed())
		Eventually(g.state).Should(Equal("Exited"))
	})

	It("leaves nothing of a restarted game's process, stored or not", func() {
		g := startReadyGame("deletableGates: [empty]")
		g.agones.call("POST /reserve", addRoom, addPlayer("stored"))
		g.sync()
		g.down.Store(true)
		g.agones.call(addPlayer("unwritten"))
		g.carrier.call(setCondition("empty", "True"))
		// The kubelet's times are whole seconds.
		time.Sleep(time.Second)
		Expect(cluster.Memory.Exit(g.key, "server", 1)).To(Succeed())
		Eventually(g.stored).Should(HaveField("Status.LastRestart", Not(BeNil())))
		Eventually(g.condition).WithArguments("PodReady").Should(Equal("True"))
		g.down.Store(false)
		g.sync()
		Expect(g.agones.state()).To(Equal("Scheduled"))
		Expect(g.condition("empty")).To(BeEmpty())
		Expect(g.players()).To(BeEmpty())
		Expect(g.rooms()).To(BeZero())

		g.agones.call("POST /ready")
		Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
	})
})

var _ = Describe("Health", func() {
	const strict = "health: {initialDelaySeconds: 1, periodSeconds: 1, failureThreshold: 2}"
	// ping keeps one stream open, as the official clients do. Only then does it turn the check on,
	// so that a slow set-up fails no server.
	ping := func(g *game) (stop func()) {
		stream, err := agonespb.NewSDKClient(dial(g.agonesGRPC)).Health(context.Background())
		Expect(err).NotTo(HaveOccurred())
		ctx, stop := context.WithCancel(context.Background())
		DeferCleanup(stop)
		Expect(stream.Send(&agonespb.Empty{})).To(Succeed())
		go wait.UntilWithContext(ctx, func(context.Context) { _ = stream.Send(&agonespb.Empty{}) }, 100*time.Millisecond)
		_, err = cluster.Kubectl(ctx, "patch", "gs", g.key.Name, "--type=merge", "-p", "spec: {"+strict+"}")
		Expect(err).NotTo(HaveOccurred())
		return stop
	}

	It("fails a game that hangs, even in a match", func() {
		g := startReadyGame("")
		g.allocate("a", nil)
		stop := ping(g)
		Consistently(g.state, 5*time.Second).Should(Equal("Running"))
		stop()
		Eventually(g.state).Should(Equal("Failed"))
		Expect(g.stored().PodReason()).To(Equal("Unhealthy"))
		Expect(g.agones.state()).To(Equal("Unhealthy"))
	})

	It("spares a match whose pings a restart of the sidecar has cut off, and fails the server after it", func() {
		g := startReadyGame("")
		g.allocate("a", nil)
		ping(g)
		g.restartSidecar()
		Consistently(g.state, 5*time.Second).Should(Equal("Running"))
		g.agones.call("GET /gameserver", "POST /ready")
		Eventually(g.state).Should(Equal("Failed"))
	})
})

var _ = Describe("Loopback hooks", func() {
	It("are run by the sidecar alone, follow their configuration, and keep their order", func(ctx context.Context) {
		var told, askedEarly atomic.Bool
		hooks := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/tell" {
				told.Store(true)
			} else if r.URL.Path == "/empty" && !told.Load() {
				askedEarly.Store(true)
			}
			_, _ = io.WriteString(w, `{"response":{"allowed":true}}`)
		}))
		DeferCleanup(hooks.Close)
		g := startGame("annotations: {carrier.ocgi.dev/webhook-config-name: own}", "readinessGates: [up], deletableGates: [empty]")
		Eventually(g.condition).WithArguments("ProbeFailure").Should(Equal("True"))
		Expect(apply(fmt.Sprintf(`{apiVersion: carrier.ocgi.dev/v1alpha1, kind: WebhookConfiguration, metadata: {name: own}, webhooks: [
  {name: up, type: ReadinessWebhook, clientConfig: {url: "%[1]s/up"}},
  {name: empty, type: DeletableWebhook, clientConfig: {url: "%[1]s/empty"}},
  {name: tell, type: ConstraintWebhook, clientConfig: {url: "%[1]s/tell"}}]}`, hooks.URL))).Error().NotTo(HaveOccurred())
		Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
		Eventually(g.condition).WithArguments("ProbeFailure").Should(BeEmpty())

		_, err := cluster.Kubectl(ctx, "patch", "gs", g.key.Name, "--type=merge", "-p", "spec: {constraints: [{type: NotInService, effective: true}]}")
		Expect(err).NotTo(HaveOccurred())
		Eventually(g.state).Should(Equal("Exited"))
		Expect(askedEarly.Load()).To(BeFalse())
		Expect(managerDials.Load()).To(BeZero())
	})
})
