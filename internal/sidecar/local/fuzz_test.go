package local

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/sidecar"
)

func FuzzFile(f *testing.F) {
	f.Add(builtIn)
	f.Add([]byte("kind: GameServer\nspec: {ports: [{containerPortRange: {minPort: 1, maxPort: 2}}], players: {initialCapacity: 1}}\nstatus: {state: Reserved}"))
	f.Add([]byte(`{"kind":"GameServer","status":{"allocation":{"state":"Allocated","labels":{"a":"b"}},"players":{"capacity":1,"ids":["a"]}}}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		core := sidecar.New()
		if replace(core, text) != nil {
			return
		}
		g := NewWithT(t)
		g.Expect(core.Shutdown(t.Context())).To(Succeed())
		server, err := core.Server(t.Context())
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(server.Name).NotTo(BeEmpty())
		g.Expect(agones.Address(server) != "" || server.AwaitsService()).To(BeTrue(), "a game must be told an address")
		for _, counter := range server.Counters() {
			g.Expect(counter.Count).To(And(BeNumerically(">=", 0), BeNumerically("<=", counter.Capacity)))
		}
		for _, list := range server.Lists() {
			g.Expect(len(list.Values)).To(BeNumerically("<=", list.Capacity))
		}
	})
}
