package sidecar

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Writing", func() {
	ctx := context.Background()

	It("applies each change once, among other writers, late events and lost answers", func() {
		for seed := range uint64(500) {
			random := rand.New(rand.NewPCG(seed, 0))
			c, m := newCore()
			count, players, label, full := int64(500), sets.New[string](), "", false
			var events []*v1alpha1.GameServer
			other := func(step int) {
				events = append(events, m.edit(func(s *v1alpha1.GameServer) {
					rooms, _ := s.Counter("rooms")
					list, _ := s.List("players")
					rooms.Count, list.Values = rooms.Count+1, append(slices.Clip(list.Values), fmt.Sprint("theirs-", step))
					s.Status.SetCounter("rooms", rooms)
					s.Status.SetList("players", list)
					count++
					players.Insert(list.Values[len(list.Values)-1])
				}))
			}
			steps := 0
			step := func() {
				switch steps++; random.IntN(7) {
				case 0:
					diff := int64(random.IntN(2)*2 - 1)
					Expect(c.UpdateCounter(ctx, "rooms", CounterUpdate{Diff: diff})).Error().NotTo(HaveOccurred())
					count += diff
				case 1:
					if id := fmt.Sprint("ours-", random.IntN(3)); players.Has(id) {
						Expect(c.RemoveListValue(ctx, "players", id)).Error().NotTo(HaveOccurred(), "seed %d", seed)
						players.Delete(id)
					} else {
						Expect(c.AddListValue(ctx, "players", id)).Error().NotTo(HaveOccurred(), "seed %d", seed)
						players.Insert(id)
					}
				case 2:
					label = fmt.Sprint(random.IntN(2))
					Expect(c.SetLabel(ctx, "l", label)).To(Succeed())
				case 3:
					full = !full
					Expect(c.SetCondition(ctx, "full", full)).To(Succeed())
				case 4:
					other(steps)
				case 5:
					c.Observe(m.server)
				default:
					if len(events) > 0 {
						c.Observe(events[random.IntN(len(events))])
					}
				}
			}
			hazard := func() error {
				step()
				if random.IntN(3) == 0 {
					return errors.New("lost")
				}
				return nil
			}
			calm := m.before
			m.before, m.after = hazard, hazard
			for range 40 {
				if step(); random.IntN(2) == 0 {
					_ = c.write(ctx, m)
				}
			}
			m.before, m.after = calm, calm

			stored := settle(c, m)
			rooms, _ := stored.Counter("rooms")
			list, _ := stored.List("players")
			Expect([]any{rooms.Count, slices.Sorted(slices.Values(append(list.Values, ""))), stored.Labels["l"], stored.Status.IsTrue("full")}).
				To(Equal([]any{count, sets.List(players.Insert("")), label, full}), "seed %d", seed)
		}
	})

	It("stores a label before a Ready that came after it, though both came during a write", func() {
		c, m := newCore()
		Expect(c.SetLabel(ctx, "first", "1")).To(Succeed())
		m.before = func() error {
			m.before = func() error { return nil }
			return errors.Join(c.SetLabel(ctx, "second", "2"), c.Ready(ctx))
		}
		Expect(c.write(ctx, m)).To(Succeed())
		Expect(m.server.Status.IsTrue(v1alpha1.SDKReadyGate)).To(BeTrue())
		Expect(m.server.Labels).To(HaveKey("second"))
	})

	It("does not undo another writer's word with a repeat that was still waiting", func() {
		c, m := newCore()
		Expect(c.Ready(ctx)).To(Succeed())
		settle(c, m)
		Expect(c.Ready(ctx)).To(Succeed())
		c.Observe(m.edit(func(s *v1alpha1.GameServer) {
			s.Status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.SDKReadyGate, Status: v1alpha1.ConditionFalse}, time.Now())
		}))
		Expect(settle(c, m).Status.IsTrue(v1alpha1.SDKReadyGate)).To(BeFalse())
	})

	It("refuses what would make the status too large to store, but always has room for a gate", func() {
		c, m := newCore()
		var err error
		for i := 0; err == nil; i++ {
			err = c.SetCondition(ctx, v1alpha1.GameServerConditionType(fmt.Sprint("c", i)), true)
		}
		Expect(err).To(MatchError(ContainSubstring("at most 48 conditions")))
		Expect(c.SetCondition(ctx, v1alpha1.SDKReadyGate, true)).To(Succeed())

		values := make([]string, 1000)
		for i := range values {
			values[i] = fmt.Sprint(i, strings.Repeat("<", 250))
		}
		_, err = c.UpdateList(ctx, "players", ListUpdate{Values: &values})
		Expect(err).To(MatchError(ContainSubstring("512 KiB")))
		Expect(settle(c, m).Status.Lists).To(BeEmpty())
	})

	It("holds up nobody for a watcher that does not read, and still ends it on the latest", func() {
		c, _ := newCore()
		seen := 0
		Expect(c.Watch(ctx, func(server *v1alpha1.GameServer) error {
			if seen++; seen == 1 {
				for range 400 {
					Expect(c.UpdateCounter(ctx, "rooms", CounterUpdate{Diff: 1})).Error().NotTo(HaveOccurred())
				}
			}
			if rooms, _ := server.Counter("rooms"); rooms.Count == 900 {
				return io.EOF
			}
			return nil
		})).To(MatchError(io.EOF))
		Expect(seen).To(Equal(1 + backlog))
		Expect(c.watchers).To(BeEmpty())
	})
})
