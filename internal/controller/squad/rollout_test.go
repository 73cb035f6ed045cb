package squad

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A rollout", func() {
	rollout := func(seen Observation) v1alpha1.RolloutStatus { return Plan(seen).Status.Rollout }
	failing := []v1alpha1.GameServerSetCondition{{Type: v1alpha1.GameServerSetReplicaFailure, Reason: v1alpha1.ReasonServersFailing, Message: "boom"}}

	Describe("in steps", func() {
		var seen Observation
		BeforeEach(func() {
			seen = rollingOut(10, canary("", "0",
				v1alpha1.RolloutStep{Threshold: *amount("2"), PauseSeconds: new(int32(60))},
				v1alpha1.RolloutStep{Threshold: *amount("50%")},
			), whole(8), whole(2))
		})

		It("stays for a timed pause, and then goes on", func() {
			Expect(Plan(seen).LookAgainIn).To(Equal(time.Minute))
			seen = stored(seen)
			Expect(sizes(seen)).To(Equal([]int32{8, 2}))
			seen.Now = now.Add(time.Minute)
			Expect(sizes(seen)).To(Equal([]int32{8, 5}))
		})

		It("does not go on if the canary has stopped serving", func() {
			seen = stored(seen)
			seen.Now, seen.Sets[1].Status.ServingReplicas = now.Add(time.Minute), 0
			Expect(rollout(seen).Step).To(BeZero())
		})

		It("passes one step for each new value of the annotation, and never edits the Squad", func() {
			seen.Squad.Annotations[v1alpha1.PromoteAnnotation] = "a"
			seen = stored(stored(seen))
			Expect(seen.Squad.Status.Rollout.Step).To(BeEquivalentTo(1))
			delete(seen.Squad.Annotations, v1alpha1.PromoteAnnotation)
			Expect(rollout(seen).Step).To(BeEquivalentTo(1))
			seen.Squad.Annotations[v1alpha1.PromoteAnnotation] = "b"
			Expect(rollout(seen).Step).To(BeEquivalentTo(2))
			Expect(Plan(stored(seen)).Edit).To(BeNil())
		})

		It("is not promoted by a value that was there before it began", func() {
			seen.Squad.Annotations[v1alpha1.PromoteFullAnnotation] = "old"
			seen.Squad.Spec.Template = template(3)
			Expect(rollout(seen)).To(And(HaveField("Full", false), HaveField("Fallback", "v1")))
		})
	})

	Describe("that fails", func() {
		It("is stored as aborted before any set is resized, and then goes all the way back", func() {
			seen := rollingOut(10, byDefault, whole(8), counts{5, 5, 0, 0})
			seen.Squad.Status.Rollout.WaitingSince = ago(10 * time.Minute)
			Expect(Plan(seen).Sets).To(BeEmpty())
			seen = stored(seen)
			Expect(seen.Squad.Status.Rollout.Abort).To(HaveField("Reason", "ProgressDeadlineExceeded"))
			Expect(sizes(seen)).To(Equal([]int32{8, 0}))
			seen.Sets[1].Spec.Replicas, seen.Sets[1].Status.Replicas = 0, 0
			Expect(sizes(seen)).To(Equal([]int32{10, 0}))

			seen.Squad.Annotations[v1alpha1.RetryAnnotation] = "1"
			Expect(sizes(stored(seen))).To(Equal([]int32{8, 5}))
		})

		DescribeTable("is not timed", func(seen Observation) {
			seen.Squad.Status.Rollout.WaitingSince = ago(time.Hour)
			Expect(rollout(seen)).To(And(HaveField("Abort", BeNil()), HaveField("WaitingSince", BeNil())))
		},
			Entry("at a threshold", rollingOut(10, canary("", "2"), whole(8), whole(2))),
			Entry("for a straggler at a threshold", rollingOut(100, canary("", "50"), whole(51), counts{50, 50, 49, 0})),
			Entry("for a straggler while the last old match goes on", rollingOut(100, byDefault, counts{0, 1, 0, 1}, counts{100, 100, 80, 0})),
			Entry("for a straggler while many do", rollingOut(100, byDefault, counts{26, 75, 26, 49}, counts{50, 50, 49, 0})),
			Entry("while old matches go on", rollingOut(10, byDefault, counts{5, 10, 5, 5}, whole(3))),
		)

		It("only stalls with abortOnFailure off, or with nothing to return to", func() {
			seen := rollingOut(10, byDefault, whole(8), counts{5, 5, 0, 0})
			seen.Squad.Spec.Strategy.AbortOnFailure = new(false)
			first := rollingOut(10, byDefault, counts{10, 10, 0, 0})
			seen.Sets[1].Status.Conditions, first.Sets[0].Status.Conditions = failing, failing
			for _, s := range []Observation{seen, first} {
				Expect(rollout(s).Abort).To(BeNil())
				Expect(reason(s, v1alpha1.SquadStalled)).To(Equal(v1alpha1.ReasonServersFailing))
			}
		})

		It("is aborted just after it completed, but not long after", func() {
			seen := rollingOut(1, byDefault, counts{}, counts{1, 1, 0, 0})
			seen.Sets[1].Status.Conditions, seen.Squad.Status.Rollout.CompletedAt = failing, ago(time.Minute)
			Expect(rollout(seen).Abort).NotTo(BeNil())
			seen.Now = now.Add(time.Hour)
			Expect(rollout(seen).Abort).To(BeNil())
		})
	})

	It("resets a plain threshold when it completes, and only once", func() {
		seen := stored(rollingOut(4, canary("", "100%"), counts{}, whole(4)))
		seen.Squad.Generation++ // an autoscaler's write, say
		seen.Squad = Plan(seen).Edit
		Expect(seen.Squad.Spec.Strategy.CanaryUpdate.Threshold).To(Equal(amount("0")))
		seen = stored(seen)
		seen.Squad.Spec.Strategy.CanaryUpdate.Threshold = amount("1")
		Expect(Plan(seen).Edit).To(BeNil())
	})

	It("replaces a deleted set with the same template, and not with an older one", func() {
		seen := rollingOut(4, canary("", "0"), counts{}, counts{4, 1, 0, 1})
		seen.Squad.Status.Rollout.CompletedAt, seen.Sets[1].DeletionTimestamp = ago(time.Hour), ago(0)
		Expect(Plan(seen).Sets).To(ConsistOf(HaveField("After.Spec", And(HaveField("Replicas", int32(4)), HaveField("Template", template(2))))))
	})

	It("completes in a fleet that always has some servers starting", func() {
		Expect(rollout(rollingOut(100, byDefault, counts{}, counts{100, 100, 95, 0})).CompletedAt).NotTo(BeNil())
	})

	It("rolls back past any threshold, under a new revision number", func() {
		seen := rollingOut(4, canary("", "0"), counts{}, whole(4))
		seen.Squad.Status.Rollout.CompletedAt, seen.Squad.Spec.RollbackTo = ago(time.Hour), &v1alpha1.RollbackConfig{}
		Expect(Plan(seen).Edit).To(BeNil(), "the intent is stored first")
		seen.Squad = Plan(stored(seen)).Edit
		Expect(seen.Squad.Spec).To(And(HaveField("Template", template(1)), HaveField("RollbackTo", BeNil())))
		Expect(planned(seen.Sets[0], Plan(seen))).To(And(
			HaveField("Spec.Replicas", int32(1)), HaveField("Annotations", HaveKeyWithValue(v1alpha1.RevisionAnnotation, "3"))))
	})

	It("keeps the last good set beyond the history limit until it completes", func() {
		seen := rollingOut(4, recreate, counts{}, counts{}, counts{4, 4, 0, 0})
		seen.Squad.Spec.RevisionHistoryLimit = new(int32(0))
		Expect(Plan(seen).Delete).To(ConsistOf(seen.Sets[1]))
		seen.Sets[2].Status.ServingReplicas = 4
		Expect(Plan(seen).Delete).To(ConsistOf(seen.Sets[0], seen.Sets[1]))
	})
})
