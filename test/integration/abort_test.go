package integration_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("A bad build", func() {
	shortDeadline := withSpec("progressDeadlineSeconds: 1")

	// expectAbort is for a fleet of four that was on v1.
	expectAbort := func(words ...string) {
		GinkgoHelper()
		Eventually(theSquad).Should(And(report("Stalled=True RolloutAborted", words...), report("Progressing=False"), report("Ready=False")))
		Eventually(fleet).Should(Equal(builds{v1: 4}))
		Expect(podSpec(theSquad()).Containers[0].Image).To(Equal(v2), "the template stays as the user wrote it")
		Eventually(eventReasons).Should(ContainElement("RolloutAborted"))
	}

	for _, s := range strategies {
		It("that never becomes ready is undone under "+s.name, func() {
			behave(v2, localcluster.Behavior{NotReady: true})
			startFleet(4, gated, s.option)
			change(s.option, withImage(v2), shortDeadline)
			expectAbort("no new server became ready")
			Expect(theSquad()).To(report("Progressing=False ProgressDeadlineExceeded"))
			Expect(observer.soFar()).To(s.bounds(4))
		})

		It("that crashes is undone under "+s.name, func() {
			behave(v2, localcluster.Behavior{Crashes: true})
			startFleet(4, gated, s.option)
			change(s.option, withImage(v2))
			expectAbort("exited with code 1")
			Expect(observer.soFar()).To(s.bounds(4))
		})
	}

	It("whose Pods keep failing is undone", func() {
		behave(v2, localcluster.Behavior{Crashes: true})
		startFleet(4, noRestarts)
		change(withImage(v2))
		expectAbort("keep failing", "exited with code 1")
	})

	It("is tried again on request, and not before", func() {
		behave(v2, localcluster.Behavior{PullFails: true})
		startFleet(4)
		change(withImage(v2), shortDeadline)
		expectAbort()
		behave(v2, localcluster.Behavior{})
		change(withSpec("progressDeadlineSeconds: 600"))
		restartManager()
		stays(fleet).Should(Equal(builds{v1: 4}))
		ask(v1alpha1.RetryAnnotation, "1")
		Eventually(theSquad).Should(And(beRolledOut(), Not(report("Stalled"))))
		Expect(fleet()).To(Equal(builds{v2: 4}))
	})

	It("gives way to a new template", func() {
		behave(v2, localcluster.Behavior{Crashes: true})
		startFleet(4)
		change(withImage(v2))
		expectAbort()
		rollTo(v3)
		Expect(fleet()).To(Equal(builds{v3: 4}))
	})

	It("only stalls the rollout if abortOnFailure is off", func() {
		behave(v2, localcluster.Behavior{PullFails: true})
		startFleet(4, withStrategy("abortOnFailure: false"))
		change(withImage(v2), shortDeadline)
		Eventually(theSquad).Should(report("Stalled=True ProgressDeadlineExceeded", "cannot pull image "+v2))
		Eventually(fleet).Should(Equal(builds{v1: 3, "unavailable": 2}))
		stays(fleet).Should(Equal(builds{v1: 3, "unavailable": 2}))
	})

	It("has nothing to be undone to if it is the first, and may yet recover", func() {
		behave(v1, localcluster.Behavior{NotReady: true})
		create(newSquad(2, shortDeadline))
		Eventually(theSquad).Should(report("Stalled=True ProgressDeadlineExceeded"))
		behave(v1, localcluster.Behavior{})
		Eventually(theSquad).Should(beRolledOut())
		Expect(observer.soFar()).To(turnOver(2, 0))
	})

	It("is not suspected of a rollout that waits at a threshold, or for matches", func() {
		games.join(startFleet(2, gated, canary("createFirst", "1"))...)
		change(withImage(v2))
		Eventually(theSquad).Should(And(count("DrainingReplicas", 1), count("AvailableReplicas", 2)))
		change(shortDeadline)
		Consistently(theSquad, 2500*time.Millisecond).ShouldNot(report("Stalled"))
	})
})
