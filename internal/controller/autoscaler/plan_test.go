package autoscaler

import (
	"math"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("The size", func() {
	exclusive := func(p *policy) { p.Exclusive = true }
	past := func(p *policy) { p.Schedule = &v1alpha1.Schedule{End: new(metav1.NewTime(at("2020-01-01T00:00:00Z")))} }

	DescribeTable("follows the load", func(s *scene, want int) { Expect(s.size()).To(Equal(want)) },
		Entry("no policy keeps what is in use", newScene().has(fleet(2, allocated), fleet(3)), 2),
		Entry("a buffer is beside allocated and reserved servers", newScene(buffer("2")).has(fleet(3, allocated), fleet(1, reserved), fleet(9)), 6),
		Entry("ended servers hold no place", newScene(buffer("2")).has(fleet(3, allocated, exited)), 2),
		Entry("a percentage is of the whole", newScene(buffer("30%")).has(fleet(8, allocated)), 12),
		Entry("a percentage of nothing is nothing", newScene(buffer("30%")), 0),
		Entry("draining and constrained servers are no buffer", newScene(buffer("2")).has(fleet(2, allocated, retired), fleet(1, constrained)), 5),
		Entry("a list grows from zero by its template", newScene(list("9")), 3),
		Entry("spare rooms on allocated servers count", newScene(counter("12")).has(fleet(2, allocated, roomsUsed(4, 10))), 2),
		Entry("one room short adds a server", newScene(counter("13")).has(fleet(2, allocated, roomsUsed(4, 10))), 3),
		Entry("rooms on draining servers are not spare", newScene(counter("12")).has(fleet(2, allocated, retired, roomsUsed(4, 10))), 4),
		Entry("nor those on reserved ones", newScene(counter("5")).has(fleet(1, reserved)), 2),
		Entry("an overfull list takes nothing from the others", newScene(list("3")).has(fleet(1, allocated, players(9)), fleet(1, allocated, players(1))), 2),
		Entry("players who came without an allocation keep their server", newScene(list("4")).has(fleet(2, players(3))), 3),
		Entry("a game's own capacity outranks the template's", newScene(counter("6")).has(fleet(3, roomsUsed(0, 2))), 3),
		Entry("the largest capacity overflows nothing", newScene(counter("99%")).has(fleet(3, allocated, roomsUsed(math.MaxInt64, math.MaxInt64))), 1000),
		Entry("minCapacity rounds up", newScene(with(counter("1"), func(p *policy) { p.Counter.MinCapacity = 31 })), 4),
		Entry("maxCapacity rounds down", newScene(with(counter("90"), func(p *policy) { p.Counter.MaxCapacity = new(int64(39)) })), 3),
		Entry("maxCapacity allows one server", newScene(with(counter("90"), func(p *policy) { p.Counter.MaxCapacity = new(int64(1)) })), 1),
		Entry("the highest policy wins", newScene(buffer("2"), exactly(7), list("9")), 7),
		Entry("a policy has a minimum", newScene(with(buffer("2"), func(p *policy) { p.MinReplicas = 5 })), 5),
		Entry("and a maximum", newScene(with(buffer("9"), func(p *policy) { p.MaxReplicas = new(int32(5)) })), 5),
		Entry("no policy drains a match", newScene(exactly(1)).has(fleet(3, allocated)), 3),
		Entry("an exclusive policy sets the later aside", newScene(with(buffer("2"), exclusive), exactly(7)), 2),
		Entry("but not outside its schedule", newScene(with(with(buffer("9"), exclusive), past), exactly(7)), 7),
		Entry("nor while it fails", newScene(with(webhook(), exclusive), exactly(7)).hears("{}"), 7),
		Entry("callers on all replicas add up", newScene(buffer("1")).reports("a", 2).reports("b", 3), 6),
		Entry("callers wake a Squad that has no policy for them", newScene(exactly(0)).reports("a", 2), 2),
		Entry("callers count as rooms if a policy does", newScene(buffer("0"), counter("0")).reports("a", 25), 3),
		Entry("a dead replica's callers lapse", newScene().reports("a", 2).after(30*time.Second), 0),
	)

	It("leaves out draining servers if the Squad does", func() {
		s := newScene(buffer("2")).has(fleet(1, allocated), fleet(2, allocated, retired))
		s.squad.Spec.ExcludeConstraints = new(true)
		Expect(s.size()).To(Equal(3))
	})

	It("stays put when spare capacity is just above the buffer, on servers that cannot go", func() {
		s := newScene(list("5")).has(fleet(3, allocated, players(2)))
		for range 5 {
			Expect(s.after(time.Minute).size()).To(Equal(3))
		}
	})

	It("makes room beside servers that a scale-in is draining, only while the buffer is short and no rollout runs", func() {
		s := newScene(buffer("2"))
		Expect(s.has(fleet(2, gated), fleet(5, gated, retired)).size()).To(Equal(2))
		Expect(s.has(fleet(1, gated), fleet(1, gated, allocated), fleet(5, gated, retired)).size()).To(Equal(8))
		s.squad.Status.Rollout.Fallback = "old"
		Expect(s.size()).To(Equal(3))
	})

	It("names the policy that decided, and the limit that cut it", func() {
		s := newScene(exactly(1), buffer("2")).has(fleet(3, allocated))
		Expect(s.decide().status.Policy).To(Equal("buffer"))
		Expect(s.condition("Ready").Message).To(Equal("policy buffer asks for 5: 3 servers in use, 0 callers waiting, 2 to spare"))
		Expect(s.condition("ScalingLimited")).To(BeNil())
		s.autoscaler.Spec.MaxReplicas = 4
		Expect(s.size()).To(Equal(4))
		Expect(s.condition("ScalingLimited").Message).To(Equal("5 are asked for, and maxReplicas is 4"))
	})
})

var _ = Describe("The scale-in delay", func() {
	It("steps down as each size has gone unneeded, through a restart", func() {
		s := newScene(buffer("0")).delayed(16)
		Expect(s.has(fleet(9, allocated)).size()).To(Equal(9))
		Expect(s.has(fleet(5, allocated)).size()).To(Equal(9))
		Expect(s.after(10 * time.Second).has().restarted().size()).To(Equal(9))
		Expect(s.decide().lookAgainIn).To(Equal(6 * time.Second))
		Expect(s.after(6 * time.Second).size()).To(Equal(5))
		Expect(s.after(10 * time.Second).size()).To(Equal(0))
		Expect(s.decide().lookAgainIn).To(BeZero())
	})

	It("applies to the size of a Squad that is taken over", func() {
		s := newScene(buffer("1")).delayed(16)
		s.squad.Spec.Replicas = 50
		Expect(s.size()).To(Equal(50))
		Expect(s.after(16 * time.Second).size()).To(Equal(1))
	})

	It("gives way to a lower maximum, and to a shorter delay", func() {
		s := newScene().delayed(86400)
		Expect(s.has(fleet(9, allocated)).size()).To(Equal(9))
		s.after(time.Second).has().autoscaler.Spec.MaxReplicas = 6
		Expect(s.size()).To(Equal(6))
		Expect(s.delayed(5).size()).To(Equal(6))
		Expect(s.after(5 * time.Second).size()).To(Equal(0))
	})
})

var _ = Describe("Waiting callers", func() {
	It("are not counted again as they are served", func() {
		s := newScene(buffer("1")).delayed(60).reports("a", 5)
		for served := range 6 {
			Expect(s.has(fleet(served, allocated)).size()).To(Equal(6))
		}
		Expect(s.after(time.Second).reports("a", 0).size()).To(Equal(6))
	})

	It("leave no overshoot when their count arrives after they were served", func() {
		s := newScene(buffer("1")).delayed(60).has(fleet(5, allocated))
		Expect(s.reports("a", 5).size()).To(Equal(11))
		Expect(s.after(time.Second).reports("a", 0).size()).To(Equal(6))
	})

	It("keep a woken Squad for the delay when they give up, so that a retry finds it", func() {
		s := newScene().delayed(60)
		Expect(s.reports("a", 2).size()).To(Equal(2))
		Expect(s.after(time.Second).reports("a", 0).size()).To(Equal(2))
	})
})

var _ = Describe("A policy that names no size", func() {
	const five = `{"response":{"scale":true,"replicas":5}}`

	DescribeTable("holds the size, and lets the others raise it", func(reply, reason string) {
		s := newScene(webhook(), buffer("1"))
		Expect(s.hears(five).size()).To(Equal(5))
		Expect(s.hears(reply).size()).To(Equal(5))
		Expect(s.condition("Ready").Reason).To(Equal(reason))
		Expect(s.has(fleet(7, allocated)).size()).To(Equal(8))
		Expect(s.has().restarted().size()).To(Equal(8))
		Expect(s.hears(five).size()).To(Equal(5))
	},
		Entry("scale is false", `{"response":{"scale":false,"replicas":1}}`, "Holding"),
		Entry("no response", `{}`, "WebhookFailed"),
		Entry("no JSON", `<html>`, "WebhookFailed"),
		Entry("no replicas", `{"response":{"scale":true}}`, "WebhookFailed"),
		Entry("negative replicas", `{"response":{"scale":true,"replicas":-1}}`, "WebhookFailed"),
		Entry("replicas past int32", `{"response":{"scale":true,"replicas":3000000000}}`, "WebhookFailed"),
	)

	It("is not what a restart makes of a webhook that had answered", func() {
		s := newScene(webhook()).hears(five)
		before := s.decide().status
		Expect(s.restarted().decide().status).To(Equal(before))
	})

	DescribeTable("stalls, if only an edit can mend it", func(p policy, reason, message string) {
		s := newScene(p)
		s.squad.Spec.Replicas, s.squad.Spec.Template.Spec.Lists["players"] = 4, v1alpha1.List{}
		Expect(s.size()).To(Equal(4))
		Expect(s.condition("Stalled")).To(And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(message))))
	},
		Entry("a missing key", with(counter("1"), func(p *policy) { p.Counter.Key = "seats" }), "KeyNotFound", `no counter "seats"`),
		Entry("a template without room", list("1"), "NoCapacity", `list "players"`),
		Entry("a bad schedule", with(exactly(9), func(p *policy) { p.Schedule = &v1alpha1.Schedule{Cron: "61 * * * *"} }), "InvalidSchedule", "61"),
	)
})
