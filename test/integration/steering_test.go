package integration_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// ask gives one of the annotations that steer a rollout a value.
func ask(annotation, value string) {
	GinkgoHelper()
	kubectl("annotate", "--overwrite", "squad", squadName, annotation+"="+value)
}

func threshold() *intstr.IntOrString {
	strategy := theSquad().Spec.Strategy
	if strategy.Type == v1alpha1.InplaceUpdateSquadStrategyType {
		return strategy.InplaceUpdate.Threshold
	}
	return strategy.CanaryUpdate.Threshold
}

// rollTo rolls the spec's Squad all the way to an image.
func rollTo(image string, options ...option) {
	GinkgoHelper()
	change(all(options...), withImage(image))
	Eventually(theSquad).Should(beRolledOut())
}

// revisions maps the image of each set to its revision.
func revisions() map[string]string {
	byImage := map[string]string{}
	for _, set := range sets() {
		byImage[set.Spec.Template.Spec.Template.Spec.Containers[0].Image] = set.Annotations[v1alpha1.RevisionAnnotation]
	}
	return byImage
}

var _ = DescribeTableSubtree("A threshold", func(at func(threshold string) option) {
	It("holds the total on the new template, follows edits both ways, and is reset once", func() {
		startFleet(4, gated, at("0"))
		change(withImage(v2))
		stays(fleet).Should(Equal(builds{v1: 4}))
		change(at("51%"))
		Eventually(theSquad).Should(report("Ready=False AtThreshold"))
		Eventually(fleet).Should(Equal(builds{v1: 1, v2: 3}))
		change(at("1"))
		Eventually(fleet).Should(Equal(builds{v1: 3, v2: 1}))
		rollTo(v2, at("9"))
		Expect(threshold()).To(HaveValue(BeZero()))
		Expect(observer.soFar()).To(keepWithin(3, 5))

		change(at("2"))
		stays(threshold).Should(HaveValue(Equal(intstr.FromInt32(2))))
	})

	It("lets a new Squad start whole, and be scaled in mid-rollout", func() {
		Expect(startFleet(4, at("1"))).To(HaveLen(4))
		change(withImage(v2), at("50%"))
		Eventually(fleet).Should(Equal(builds{v1: 2, v2: 2}))
		kubectl("scale", "squad", squadName, "--replicas=8")
		Eventually(fleet).Should(Equal(builds{v1: 4, v2: 4}))
		scale(2)
		Eventually(fleet).Should(Equal(builds{v1: 1, v2: 1}))
	})
},
	Entry("of a createFirst canary", func(t string) option { return canary("createFirst", t) }),
	Entry("of a deleteFirst canary", func(t string) option { return canary("deleteFirst", t) }),
	Entry("of an in-place update", inPlace),
)

var _ = Describe("Steps", func() {
	DescribeTable("wait for promotion, pause for their time, and never write the spec", func(strategy string) {
		startFleet(4, withStrategy(strategy))
		change(withImage(v2))
		generation := theSquad().Generation
		Eventually(theSquad).Should(report("Ready=False AwaitingPromotion", v1alpha1.PromoteAnnotation))
		restartManager()
		stays(fleet).Should(Equal(builds{v1: 3, v2: 1}))

		ask(v1alpha1.PromoteAnnotation, "first")
		Eventually(fleet).Should(Equal(builds{v1: 2, v2: 2}))
		ask(v1alpha1.PromoteAnnotation, "first")
		stays(fleet).Should(Equal(builds{v1: 2, v2: 2}))

		promoted := time.Now()
		ask(v1alpha1.PromoteAnnotation, "second")
		Eventually(theSquad).Should(beRolledOut())
		Expect(time.Since(promoted)).To(BeNumerically(">=", time.Second))
		Expect(theSquad()).To(And(HaveField("Generation", generation), HaveField("Annotations", HaveKeyWithValue(v1alpha1.PromoteAnnotation, "second"))))

		By("starting from the first again for the next template")
		change(withImage(v3))
		Eventually(theSquad).Should(report("Ready=False AwaitingPromotion", "step 1"))
	},
		Entry("in a canary", "{type: CanaryUpdate, canaryUpdate: {steps: [{threshold: 1}, {threshold: 50%}, {threshold: 3, pauseSeconds: 1}]}}"),
		Entry("in place", "{type: InplaceUpdate, inplaceUpdate: {steps: [{threshold: 1}, {threshold: 50%}, {threshold: 3, pauseSeconds: 1}]}}"),
	)

	It("are all skipped by a full promotion, even in a long pause", func() {
		startFleet(4, withStrategy("{type: CanaryUpdate, canaryUpdate: {steps: [{threshold: 1, pauseSeconds: 3600}, {threshold: 2}]}}"))
		change(withImage(v2))
		Eventually(theSquad).Should(report("Ready=False AtStep", "3600"))
		stays(fleet).Should(Equal(builds{v1: 3, v2: 1}))
		ask(v1alpha1.PromoteFullAnnotation, "now")
		Eventually(fleet).Should(Equal(builds{v2: 4}))
	})
})

var _ = Describe("A paused Squad", func() {
	It("holds a new template, while scaling and replacement go on", func() {
		server := startFleet(2)[0]
		change(withSpec("{paused: true, replicas: 3}"), withImage(v2))
		Eventually(theSquad).Should(report("Progressing=Unknown SquadPaused"))
		remove(server)
		Eventually(fleet).Should(Equal(builds{v1: 3}))
		stays(fleet).Should(Equal(builds{v1: 3}))
		change(withSpec("paused: false"))
		Eventually(fleet).Should(Equal(builds{v2: 3}))
	})

	It("stops where it is in mid-rollout", func() {
		startFleet(4, canary("createFirst", "1"))
		change(withImage(v2))
		Eventually(fleet).Should(Equal(builds{v1: 3, v2: 1}))
		change(withSpec("paused: true"), canary("createFirst", "100%"))
		stays(fleet).Should(Equal(builds{v1: 3, v2: 1}))
	})

	It("holds a rollback", func() {
		startFleet(1)
		rollTo(v2)
		change(withSpec("{paused: true, rollbackTo: {revision: 1}}"))
		stays(theSquad).Should(HaveField("Spec.RollbackTo", Not(BeNil())))
		change(withSpec("paused: false"))
		Eventually(fleet).Should(Equal(builds{v1: 1}))
	})
})

var _ = Describe("A rollback", func() {
	rollBack := func(revision string) {
		GinkgoHelper()
		kubectl("patch", "squad", squadName, "--type=merge", `--patch={"spec":{"rollbackTo":{"revision":`+revision+`}}}`)
		Eventually(theSquad).Should(And(HaveField("Spec.RollbackTo", BeNil()), beRolledOut()))
	}

	for _, s := range strategies {
		It("under "+s.name+" goes all the way, to the old set under a new revision", func() {
			startFleet(2, gated, s.option)
			rollTo(v2, s.option)
			before := podUIDs()
			rollBack("0")
			Expect(fleet()).To(Equal(builds{v1: 2}))
			Expect(observer.soFar()).To(s.bounds(2))
			Expect(revisions()).To(Equal(map[string]string{v1: "3", v2: "2"}))
			Eventually(theSquad).Should(HaveField("Annotations", HaveKeyWithValue(v1alpha1.RevisionAnnotation, "3")))
			Eventually(eventReasons).Should(ContainElement("SquadRollback"))
			if s.inPlace {
				Expect(podUIDs()).To(Equal(before))
				Expect(runningImages()).To(HaveEach(v1))
			}
		})
	}

	It("to a numbered revision restores its template and annotations", func() {
		startFleet(1, withMeta("annotations: {example.com/cause: launch}"))
		rollTo(v2, withMeta("annotations: {example.com/cause: patch}"))
		rollTo(v3)
		rollBack("1")
		Expect(podSpec(theSquad()).Containers[0].Image).To(Equal(v1))
		Expect(theSquad().Annotations).To(HaveKeyWithValue("example.com/cause", "launch"))
	})

	DescribeTable("that leads nowhere is cleared, with an event", func(revision, reason string) {
		startFleet(1)
		rollBack(revision)
		Eventually(eventReasons).Should(ContainElement(reason))
		Expect(observer.soFar()).To(turnOver(0, 0))
	},
		Entry("with no earlier revision", "0", "SquadRollbackRevisionNotFound"),
		Entry("to an unknown revision", "7", "SquadRollbackRevisionNotFound"),
		Entry("to the present revision", "1", "SquadRollbackTemplateUnchanged"),
	)
})

var _ = DescribeTable("History keeps the newest old sets, up to the limit", func(limit string, kept map[string]string) {
	startFleet(1, withSpec("revisionHistoryLimit: "+limit))
	rollTo(v2)
	rollTo(v3)
	Eventually(revisions).Should(Equal(kept))
},
	Entry("of 1", "1", map[string]string{v2: "2", v3: "3"}),
	Entry("of 0", "0", map[string]string{v3: "3"}),
)
