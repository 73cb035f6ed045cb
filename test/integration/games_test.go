package integration_test

import (
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// The gates that games keep by themselves. A spec that sets gates by hand uses other names.
const (
	readyGate = "test/ready"
	emptyGate = "test/empty"
)

// games plays the game of each gated server: ready once it runs, and empty once it is out of service
// and has no players.
var games *gameHost

type gameHost struct {
	mu      sync.Mutex
	playing map[string]bool
}

func (h *gameHost) react(server *v1alpha1.GameServer) {
	if len(server.Spec.ReadinessGates) == 0 || server.Spec.ReadinessGates[0] != readyGate ||
		!server.Status.IsTrue(v1alpha1.GameServerPodReady) || server.IsUpdating() {
		return
	}
	h.mu.Lock()
	playing := h.playing[server.Name]
	h.mu.Unlock()
	switch {
	case !server.Status.IsTrue(readyGate):
		setGate(server, readyGate, true, v1alpha1.SourceGame)
	case !server.InService() && !playing && !server.Status.IsTrue(emptyGate):
		setGate(server, emptyGate, true, v1alpha1.SourceGame)
	default:
		return
	}
	server.RefreshReady(time.Now())
	_ = cluster.Client.Status().Update(ctx, server) // after a conflict, the later version comes by here too
}

// join puts players on servers.
func (h *gameHost) join(servers ...*v1alpha1.GameServer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, server := range servers {
		h.playing[server.Name] = true
	}
}

// leave ends the matches on servers.
func (h *gameHost) leave(servers ...*v1alpha1.GameServer) {
	GinkgoHelper()
	for _, server := range servers {
		h.mu.Lock()
		delete(h.playing, server.Name)
		h.mu.Unlock()
		h.react(current(server)())
	}
}

// say sets a condition as the game does. It leaves Ready for the manager to correct.
func say(server *v1alpha1.GameServer, gate string, holds bool) {
	GinkgoHelper()
	editStatus(server, func(s *v1alpha1.GameServer) { setGate(s, gate, holds, v1alpha1.SourceGame) })
}

// vouch sets a condition to True as an outside controller does.
func vouch(server *v1alpha1.GameServer, gate string) {
	GinkgoHelper()
	editStatus(server, func(s *v1alpha1.GameServer) { setGate(s, gate, true, "") })
}

func setGate(server *v1alpha1.GameServer, gate string, holds bool, source v1alpha1.ConditionSource) {
	name := v1alpha1.GameServerConditionType(gate)
	server.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.StatusOf(holds), Source: source}, time.Now())
	server.Status.Condition(name).LastProbeTime = metav1.Now()
}

// exitGame ends the game's present process.
func exitGame(server *v1alpha1.GameServer, code int32) {
	GinkgoHelper()
	Expect(cluster.Memory.Exit(key(server.Name), server.Spec.GameContainer(), code)).To(Succeed())
}
