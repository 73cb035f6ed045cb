package squad

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Sizing", func() {
	DescribeTable("takes the largest step that the bounds allow",
		func(seen Observation, want ...int32) { Expect(sizes(seen)).To(Equal(want)) },
		Entry("a lone set follows replicas", rollingOut(7, byDefault, whole(3)), int32(7)),
		Entry("25% of 10 is a surge of 3 and 2 unavailable", rollingOut(10, byDefault, whole(10), counts{}), int32(8), int32(3)),
		Entry("a fleet of one surges first", rollingOut(1, byDefault, whole(1), counts{}), int32(1), int32(1)),
		Entry("bounds of 0 and 0 allow one unavailable", rollingOut(3, rolling("0", "0"), whole(3), counts{}), int32(2), int32(0)),
		Entry("draining servers use up the surge",
			rollingOut(10, byDefault, counts{5, 10, 5, 5}, whole(3)), int32(5), int32(3)),
		Entry("a revision that never served goes at no cost",
			rollingOut(10, byDefault, whole(8), counts{5, 5, 0, 0}, counts{}), int32(8), int32(0), int32(0)),
		Entry("the good set keeps its places while its servers are between matches",
			rollingOut(10, byDefault, counts{8, 8, 4, 0}, counts{5, 5, 0, 0}), int32(8), int32(5)),
		Entry("a scale-down cuts the unready before the serving",
			rollingOut(10, byDefault, whole(75), counts{50, 50, 0, 0}), int32(8), int32(5)),
		Entry("Recreate empties the old set first", rollingOut(4, recreate, whole(4), counts{}), int32(0), int32(0)),
		Entry("Recreate then fills the new", rollingOut(4, recreate, counts{}, counts{}), int32(0), int32(4)),
		Entry("an unset canary type creates first", rollingOut(10, canary("", "20%"), whole(10), counts{}), int32(10), int32(2)),
		Entry("deleteFirst deletes first in every batch", rollingOut(8, canary("deleteFirst", "100%"), whole(6), whole(2)), int32(4), int32(2)),
		Entry("a threshold of 0 holds", rollingOut(10, canary("", "0"), whole(10), counts{}), int32(10), int32(0)),
		Entry("a percent threshold rounds up", rollingOut(10, canary("", "1%"), whole(10), counts{}), int32(10), int32(1)),
		Entry("a first revision ignores the threshold", rollingOut(10, canary("", "2"), counts{}), int32(10)),
		Entry("a lowered threshold regrows the old set", rollingOut(10, canary("", "2"), whole(5), whole(5)), int32(8), int32(5)),
		Entry("a canary scales in mid-rollout", rollingOut(20, canary("", "2"), whole(8), whole(2)), int32(18), int32(2)),
	)

	It("does not count draining servers against the surge under excludeConstraints", func() {
		seen := rollingOut(10, byDefault, counts{5, 10, 5, 5}, whole(3))
		seen.Squad.Spec.ExcludeConstraints, seen.Sets[0].Spec.ExcludeConstraints = new(true), new(true)
		Expect(sizes(seen)).To(Equal([]int32{5, 8}))
	})

	It("waits until every set has answered its spec", func() {
		seen := rollingOut(10, byDefault, whole(10), counts{})
		seen.Sets[0].Generation++
		Expect(sizes(seen)).To(Equal([]int32{10, 0}))
	})

	It("holds Recreate while an old Pod is terminating", func() {
		seen := rollingOut(4, recreate, counts{}, counts{})
		seen.Pods = map[string]int{"v1": 1}
		Expect(sizes(seen)).To(Equal([]int32{0, 0}))
	})

	It("needs the Pods only under Recreate, and only while a set may grow", func() {
		Expect(rollingOut(4, byDefault, counts{}, counts{}).NeedsPods()).To(BeFalse())
		Expect(rollingOut(4, recreate, counts{}, counts{}).NeedsPods()).To(BeTrue())
		seen := rollingOut(4, recreate, counts{}, whole(4))
		Expect(seen.NeedsPods()).To(BeFalse())
		seen.Autoscaled = 5
		Expect(seen.NeedsPods()).To(BeTrue())
		seen.Autoscaled, seen.Squad.Status.Rollout.Abort = 0, &v1alpha1.RolloutAbort{}
		Expect(seen.NeedsPods()).To(BeTrue())
	})

	It("shares a scale-up among the revisions, so that it does not wait on an unproven build", func() {
		seen := rollingOut(100, byDefault, whole(8), counts{2, 2, 0, 0})
		seen.Sets[1].Annotations[v1alpha1.DesiredReplicasAnnotation] = "10"
		Expect(sizes(seen)).To(Equal([]int32{80, 20}))
	})

	It("takes no step while paused, and still scales", func() {
		seen := rollingOut(10, byDefault, whole(8), whole(5))
		seen.Squad.Spec.Paused = true
		Expect(sizes(seen)).To(Equal([]int32{8, 5}))
		seen.Squad.Spec.Replicas = 26
		Expect(sizes(seen)).To(Equal([]int32{16, 10}))
	})

	Describe("with allocations", func() {
		allocate := func(seen Observation, set int, n int32) Observation {
			status := &seen.Sets[set].Status
			status.AllocatedReplicas, status.AvailableReplicas = n, status.AvailableReplicas-n
			return seen
		}

		DescribeTable("steps so", func(seen Observation, want ...int32) { Expect(sizes(seen)).To(Equal(want)) },
			Entry("a fleet that is 90% allocated keeps its buffer, and surges only for that",
				allocate(rollingOut(100, byDefault, whole(100), counts{}), 0, 90), int32(97), int32(10)),
			Entry("no successor starts while its match goes on", allocate(rollingOut(3, byDefault, whole(3), counts{}), 0, 3), int32(3), int32(0)),
			Entry("the old set empties when the only new server is allocated", allocate(rollingOut(1, byDefault, whole(1), whole(1)), 1, 1), int32(0), int32(1)),
		)

		It("surges for allocated servers that could be refilled for ever", func() {
			rooms := allocate(rollingOut(3, byDefault, whole(3), counts{}), 0, 3)
			rooms.Sets[0].Status.Counters = map[string]v1alpha1.Total{"rooms": {}}
			Expect(sizes(rooms)).To(Equal([]int32{3, 1}))
			endless := allocate(rollingOut(3, byDefault, whole(3), counts{}), 0, 3)
			endless.Squad.Status.Rollout.StartedAt = ago(time.Hour)
			Expect(sizes(endless)).To(Equal([]int32{3, 1}))
		})

		It("leaves an old set's losses to the new revision, until that falters", func() {
			seen := rollingOut(10, byDefault, counts{8, 4, 4, 0}, counts{5, 5, 0, 0})
			Expect(planned(seen.Sets[0], Plan(seen)).Spec.Outgoing).To(BeTrue())
			seen.Squad.Status.Rollout.WaitingSince = ago(patience)
			Expect(planned(seen.Sets[0], Plan(seen)).Spec).To(And(HaveField("Outgoing", false), HaveField("Replicas", int32(8))))
		})

		It("never shrinks below the autoscaler's decision", func() {
			seen := rollingOut(0, byDefault, whole(6))
			seen.Autoscaled = 6
			Expect(sizes(seen)).To(Equal([]int32{6}))
		})
	})

	Describe("in place", func() {
		It("makes room in the new set before the old gives servers up, and keeps that room free", func() {
			steps := Plan(rollingOut(8, inPlace("100%"), whole(8), counts{}))
			Expect(steps.Sets).To(HaveExactElements(
				HaveField("After.Spec", And(HaveField("Replicas", int32(2)), HaveField("IncomingReplicas", int32(2)))),
				HaveField("After.Spec", And(HaveField("Replicas", int32(6)), HaveField("Successor", "v2"))),
			))
		})

		It("does not refill the places of servers that are about to move", func() {
			seen := rollingOut(8, inPlace("1"), counts{3, 4, 4, 0}, counts{wants: 1})
			seen.Sets[0].Spec.Successor, seen.Sets[1].Spec.IncomingReplicas = "v2", 1
			steps := Plan(seen)
			old, next := planned(seen.Sets[0], steps).Spec, planned(seen.Sets[1], steps).Spec
			Expect(old.Replicas + 1 + next.Replicas - next.IncomingReplicas).To(BeNumerically("<=", 8))
		})

		It("replaces servers when the change cannot be made in place, or stalls if told to", func() {
			seen := rollingOut(8, inPlace("100%"), whole(8), counts{})
			seen.Sets[0].Spec.Template.Spec.Template.Spec.Containers[0].Args = []string{"--old"}
			Expect(planned(seen.Sets[0], Plan(seen)).Spec).To(And(HaveField("Replicas", int32(6)), HaveField("Successor", "")))
			Expect(reason(seen, v1alpha1.SquadInPlace)).To(Equal("NotPossible"))

			seen.Squad.Spec.UpdatePolicy = v1alpha1.DoNotDestroy
			Expect(sizes(seen)).To(Equal([]int32{8, 0}))
			Expect(reason(seen, v1alpha1.SquadStalled)).To(Equal("CannotUpdateInPlace"))
		})
	})

	It("changes nothing that it was given", func() {
		seen, twin := rollingOut(8, inPlace("100%"), whole(8), counts{}), rollingOut(8, inPlace("100%"), whole(8), counts{})
		Expect(Plan(seen).Sets).NotTo(BeEmpty())
		Expect(seen).To(Equal(twin))
	})
})
