package allocation_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
)

var errLost = errors.New("the connection broke")

func loseReply(r *http.Request, next send) (*http.Response, error) {
	if response, err := next(r); err == nil {
		response.Body.Close()
	}
	return nil, errLost
}

var _ = Describe("Two managers", func() {
	It("give 64 callers every server once, and refuse only when none is left", func() {
		newSquad("arena", 100)
		given := together(64, func(i int) (names []string) {
			for a := either(i).ask(inArena); ; a = either(i).ask(inArena) {
				if a.Code != http.StatusOK {
					Expect(a).To(beRefused(http.StatusTooManyRequests, "no available server"))
					Expect(available()).To(BeEmpty())
					return names
				}
				names = append(names, a.GameServerName)
			}
		})
		Expect(given).To(HaveLen(100))
		Expect(allocated()).To(ConsistOf(given))
	})

	DescribeTable("never give a server twice, lose one or refuse 64 callers", func(change string, settled func() bool) {
		// Callers take 64 servers, and no step of the change leaves fewer than that.
		newSquad("arena", 100)
		leader.wire.reset()
		editArena(change)
		Eventually(leader.wire.written).WithArguments("/gameserversets/").WithPolling(time.Millisecond).ShouldNot(BeEmpty())
		given := together(64, func(i int) []string { return []string{either(i).take(inArena)} })
		Expect(sets.New(given...)).To(HaveLen(64))
		Eventually(settled).Should(BeTrue())
		Expect(allocated()).To(ConsistOf(given))
	},
		Entry("during a scale-down", `{"replicas":70}`, func() bool { return len(servers()) == 70 }),
		Entry("during a rollout", newImage, func() bool {
			return !slices.ContainsFunc(servers(), func(s v1alpha1.GameServer) bool { return !s.IsAllocated() && imageOf(&s) == "game:1" })
		}),
	)

	It("keep what they gave while the Squad shrinks to nothing under them", func() {
		newSquad("arena", 64)
		var first atomic.Bool
		given := together(64, func(i int) []string {
			a := either(i).ask(inArena)
			if first.CompareAndSwap(false, true) {
				editArena(`{"replicas":0}`)
			}
			if Expect(a.Code).To(BeElementOf(http.StatusOK, http.StatusTooManyRequests)); a.Code != http.StatusOK {
				return nil
			}
			return []string{a.GameServerName}
		})
		Eventually(func() []string { return namesOf(func(*v1alpha1.GameServer) bool { return true }) }).Should(ConsistOf(given))
		Expect(allocated()).To(ConsistOf(given))
	})

	DescribeTable("give ten callers 300 rooms on one server", func(keyed bool) {
		newSquad("arena", 1)
		counts := together(10, func(i int) (counts []string) {
			for j := range 30 {
				header := "Idempotency-Key: "
				if keyed {
					header += fmt.Sprint(i, "/", j)
				}
				a := either(i).ask(takeRoom, header)
				Expect(a).To(beServed())
				counts = append(counts, a.Counters["rooms"].Count)
			}
			return counts
		})
		Expect(rooms(allocated()[0])).To(BeEquivalentTo(300))
		Expect(sets.New(counts...)).To(HaveLen(300))
	}, Entry("without keys", false), Entry("with keys", true))
})

func imageOf(s *v1alpha1.GameServer) string { return s.Spec.Template.Spec.Containers[0].Image }

var _ = Describe("One manager", func() {
	It("packs the rooms of concurrent callers, and overfills no server", func() {
		newSquad("arena", 8, func(s *v1alpha1.SquadSpec) { s.Template.Spec.Counters["rooms"] = v1alpha1.Counter{Capacity: 10} })
		together(30, func(int) []string { return []string{leader.take(takeRoom)} })
		Expect(allocated()).To(And(HaveLen(3), HaveEach(WithTransform(rooms, BeEquivalentTo(10)))))
	})

	It("gives each room a new allocation ID, so that a Ready for the match before does not end it", func() {
		newSquad("arena", 1)
		before := server(leader.take(takeRoom)).Status.Allocation
		after := server(leader.take(takeRoom)).Status.Allocation
		Expect(after.ID).NotTo(Equal(before.ID))
		Expect(after.Time.Time).To(BeTemporally(">", before.Time.Time))
	})

	It("shows the game the metadata of every room", func() {
		newSquad("arena", 1)
		events := watchServers()
		together(10, func(i int) []string {
			return []string{leader.take(fmt.Sprintf(`%s,"metadata":{"annotations":{"match":"m%d"}}`, takeRoom, i))}
		})
		seen := sets.New[string]()
		for event := range events {
			s := event.Object.(*v1alpha1.GameServer)
			if s.IsAllocated() {
				seen.Insert(agones.Annotations(s)["match"])
			}
			if counter, _ := s.Counter("rooms"); counter.Count == 10 {
				break
			}
		}
		Expect(seen).To(HaveLen(10))
	})

	It("finds the available server when its cache is behind", func() {
		newSquad("arena", 2)
		standby.wire.freeze()
		first := leader.take(inArena)
		Expect(standby.take(inArena)).NotTo(Equal(first))
		Expect(standby.ask(inArena)).To(HaveField("Code", http.StatusTooManyRequests))
		free(first)
		Eventually(func() answer { return standby.ask(inArena) }).Should(HaveField("GameServerName", first))
	})

	It("takes no server for a caller who gives up, and gives it to the next", func() {
		newSquad("arena", 1)
		held, _ := leader.wire.holdNextAllocation()
		impatient, giveUp := context.WithCancel(ctx)
		leader.begin(impatient, `"metadata":{"labels":{"match":"first"}}`)
		Eventually(held).Should(BeClosed())
		next := leader.begin(ctx, inArena)
		Consistently(next).ShouldNot(Receive())
		giveUp()
		Eventually(next).Should(Receive(beServed()))
		Expect(server(allocated()[0]).EffectiveLabels()).NotTo(HaveKey("match"))
	})

	It("counts no room for callers who give up behind a slow write", func() {
		newSquad("arena", 1)
		held, release := leader.wire.holdNextAllocation()
		first := leader.begin(ctx, takeRoom)
		Eventually(held).Should(BeClosed())
		impatient, giveUp := context.WithCancel(ctx)
		second := leader.begin(impatient, takeRoom)
		Consistently(second).ShouldNot(Receive())
		giveUp()
		Consistently(first).ShouldNot(Receive())
		close(release)
		Eventually(first).Should(Receive(beServed()))
		Expect(rooms(leader.take(takeRoom))).To(BeEquivalentTo(2))
	})

	DescribeTable("counts a room once", func(meddle func(*http.Request, send) (*http.Response, error), want int) {
		newSquad("arena", 2)
		leader.wire.onNextAllocation(meddle)
		name := leader.take(takeRoom)
		Expect(allocated()).To(ConsistOf(name))
		Expect(rooms(name)).To(BeEquivalentTo(want))
	},
		Entry("if the write is lost", func(*http.Request, send) (*http.Response, error) { return nil, errLost }, 1),
		Entry("if the API server is busy", func(*http.Request, send) (*http.Response, error) { return refusal(http.StatusTooManyRequests), nil }, 1),
		Entry("if the write's reply is lost", loseReply, 1),
		Entry("if the reply is lost and another manager allocates the server meanwhile", func(r *http.Request, next send) (*http.Response, error) {
			defer GinkgoRecover()
			response, err := loseReply(r, next)
			catchUp(standby)
			standby.take(takeRoom)
			return response, err
		}, 2),
	)

	It("passes over a server that the API server will not let it write, and reports it if that is the last", func() {
		newSquad("arena", 2)
		bad := available()[0]
		leader.wire.onAllocation(func(r *http.Request, next send) (*http.Response, error) {
			if strings.Contains(r.URL.Path, bad) {
				return refusal(http.StatusForbidden), nil
			}
			return next(r)
		})
		Expect(leader.take(inArena)).NotTo(Equal(bad))
		Expect(leader.ask(inArena)).To(beRefused(http.StatusInternalServerError, "not today"))
		Expect(available()).To(ConsistOf(bad))
	})
})
