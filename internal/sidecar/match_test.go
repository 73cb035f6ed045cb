package sidecar

import (
	"context"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Ready after a match", func() {
	ctx := context.Background()
	var c *Core
	var m *memory
	BeforeEach(func() {
		c, m = newCore()
		Expect(c.Ready(ctx)).To(Succeed())
		settle(c, m)
		c.Observe(m.allocate("first"))
	})
	after := func(err error) *v1alpha1.Allocation {
		Expect(err).NotTo(HaveOccurred())
		return settle(c, m).Status.Allocation
	}

	It("frees the server of a game that never looks at it", func() {
		c.match.since = time.Now().Add(-shortestMatch)
		Expect(after(c.Ready(ctx))).To(BeNil())
	})

	It("leaves an allocation that is too young for such a game to have played", func() {
		c.match.since = time.Now().Add(time.Hour)
		Expect(after(c.Ready(ctx))).To(HaveField("ID", "first"))
		Expect(after(c.Reserve(ctx, time.Hour))).To(HaveField("ID", "first"))
		Expect(after(c.Allocate(ctx))).To(HaveField("ID", "first"))
	})

	It("leaves an allocation that the sidecar has seen and the game has not, until the game has", func() {
		c.Shown(c.view)
		c.Observe(m.allocate("second"))
		c.match.since = time.Now().Add(-time.Hour)
		Expect(after(c.Ready(ctx))).To(HaveField("ID", "second"))
		c.Shown(c.view)
		Expect(after(c.Ready(ctx))).To(BeNil())
	})

	It("does not bring back, with the next match, the labels of an allocation that has gone", func() {
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Status.Allocation.Labels = map[string]string{"mode": "duel"} }))
		c.Shown(c.view)
		Expect(after(c.Allocate(ctx))).To(HaveField("Labels", HaveKey("mode")))
		Expect(c.Allocate(ctx)).To(Succeed())
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Status.Allocation = nil }))
		Expect(after(nil)).To(HaveField("Labels", BeEmpty()))
	})

	It("frees an allocation of the game's own that was still on its way", func() {
		c.Shown(c.view)
		Expect(c.Allocate(ctx)).To(Succeed())
		m.before = func() error {
			m.before = func() error { return nil }
			return c.Ready(ctx)
		}
		Expect(after(nil)).To(BeNil())
	})
})

var _ = It("A game's writes keep the allocator's keys and receipts", func(ctx context.Context) {
	c, m := newCore()
	m.allocate("first")
	c.Observe(m.edit(func(s *v1alpha1.GameServer) {
		s.Status.Allocation.Keys, s.Status.Allocation.Receipts = []string{"key"}, []string{"first"}
	}))
	c.Shown(c.view)
	Expect(c.Allocate(ctx)).To(Succeed())
	Expect(c.AddListValue(ctx, "players", "a")).Error().NotTo(HaveOccurred())
	Expect(settle(c, m).Status.Allocation).To(And(
		HaveField("ID", Not(Equal("first"))), HaveField("Keys", ConsistOf("key")), HaveField("Receipts", ConsistOf("first"))))
})

var _ = Describe("A restart of the game", func() {
	// Each entry places the calls, and the opening of their connection, in seconds after the restart.
	// The manager either keeps or removes what was written.
	DescribeTable("decides what stands", func(said, opened int, closed, written, managerKeeps, stands bool) {
		c, m := newCore()
		restart := time.Now().Add(time.Hour).Truncate(time.Second)
		c.lastStamp = restart.Add(time.Duration(said) * time.Second)
		by := &caller{opened: restart.Add(time.Duration(opened) * time.Second)}
		ctx := context.WithValue(context.Background(), callerKey{}, by)
		Expect(c.SetCondition(ctx, "gate", true)).To(Succeed())
		Expect(c.AddListValue(ctx, "players", "a")).Error().NotTo(HaveOccurred())
		if written {
			settle(c, m)
		}
		by.closed.Store(closed)
		c.Observe(m.edit(func(s *v1alpha1.GameServer) {
			s.Status.LastRestart = &v1alpha1.Restart{ExitTime: metav1.NewTime(restart), StartTime: new(metav1.NewTime(restart))}
			if s.Status.Lists = nil; !managerKeeps {
				s.Status.RemoveCondition("gate")
			}
		}))
		stored := settle(c, m)
		Expect(stored.Status.IsTrue("gate")).To(Equal(stands))
		_, hasPlayers := stored.Status.Lists["players"]
		Expect(hasPlayers).To(Equal(stands))
	},
		Entry("not the old process's unwritten words", -1, -5, true, false, false, false),
		Entry("not its words through a connection that lives on", -1, -5, false, false, false, false),
		Entry("the new process's unwritten words, though it has hung up", 1, 1, true, false, false, true),
		Entry("in a tie, the words of a caller that is alive", 0, 0, false, true, false, true),
		Entry("in a tie, not the words of an older connection that has closed", 0, -5, true, true, true, false),
		Entry("in a tie, not words that could be either's", 0, 0, true, false, false, false),
	)

	It("does not take back a Shutdown", func() {
		c, m := newCore()
		Expect(c.Shutdown(context.Background())).To(Succeed())
		c.Observe(m.edit(func(s *v1alpha1.GameServer) {
			s.Status.LastRestart = &v1alpha1.Restart{ExitTime: metav1.NewTime(time.Now().Add(time.Hour))}
		}))
		Expect(settle(c, m).IsEnding()).To(BeTrue())
	})

	It("in place outlives the Shutdown with which the old process answers its signal", func() {
		c, m := newCore()
		c.Observe(m.edit(func(s *v1alpha1.GameServer) {
			s.Status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.GameServerPodReady, Reason: v1alpha1.ReasonUpdating}, time.Now())
		}))
		Expect(c.Shutdown(context.Background())).To(Succeed())
		Expect(settle(c, m).IsEnding()).To(BeFalse())
	})

	It("in place does not pass the deletable gates a second time", func() {
		c, m := newCore()
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Spec.DeletableGates = []string{"empty"} }))
		Expect(c.SetCondition(context.Background(), "empty", true)).To(Succeed())
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Status.TemplateHash = "old" }))
		Expect(settle(c, m).Status.IsTrue("empty")).To(BeFalse())
	})
})

var _ = Describe("The health check", func() {
	var c *Core
	var m *memory
	BeforeEach(func() {
		c, m = newCore()
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Spec.Health = &v1alpha1.Health{} }))
	})
	failsAfter := func(seconds int) bool {
		for range seconds {
			c.checkPulse()
		}
		return settle(c, m).Status.IsTrue(v1alpha1.GameServerUnhealthy)
	}
	run := func(id string) { c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Status.ContainerID = id })) }

	It("fails a silent game after the delay and three periods", func() {
		Expect(failsAfter(20)).To(BeFalse())
		Expect(failsAfter(1)).To(BeTrue())
	})

	It("lets Unreal ping only every ten seconds", func() {
		for range 10 {
			Expect(failsAfter(10)).To(BeFalse())
			c.Ping()
		}
	})

	It("waits while no process runs, and gives the next its own delay", func() {
		c.Ping()
		Expect(failsAfter(19)).To(BeFalse())
		run("")
		Expect(failsAfter(1000)).To(BeFalse())
		run("second")
		Expect(failsAfter(20)).To(BeFalse())
		Expect(failsAfter(1)).To(BeTrue())
	})

	It("spares a game that it has never heard, if an allocation gets in before its verdict", func() {
		m.allocate("a")
		Expect(failsAfter(1000)).To(BeFalse())
		c.Ping()
		Expect(failsAfter(16)).To(BeTrue())
	})

	It("is off unless asked for", func() {
		c.Observe(m.edit(func(s *v1alpha1.GameServer) { s.Spec.Health = nil }))
		Expect(failsAfter(1000)).To(BeFalse())
	})
})
