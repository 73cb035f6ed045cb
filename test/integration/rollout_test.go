package integration_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/test/localcluster"
)

// A strategy is a way to roll out, with what the manual promises of it.
type strategy struct {
	name string
	// option sets a threshold that goes all the way.
	option option
	// surge and unavailable are percentages.
	surge, unavailable int
	inPlace            bool
}

func canary(kind, threshold string) option {
	return withStrategy(fmt.Sprintf("{type: CanaryUpdate, canaryUpdate: {type: %s, threshold: %s}}", kind, threshold))
}

func inPlace(threshold string) option {
	return withStrategy(fmt.Sprintf("{type: InplaceUpdate, inplaceUpdate: {threshold: %s}}", threshold))
}

var (
	recreate   = withStrategy("type: Recreate")
	strategies = []strategy{
		{"RollingUpdate", withStrategy("type: RollingUpdate"), 25, 25, false},
		{"Recreate", recreate, 0, 100, false},
		{"a createFirst canary", canary("createFirst", "100%"), 25, 0, false},
		{"a deleteFirst canary", canary("deleteFirst", "100%"), 0, 25, false},
		{"an inplace canary", canary("inplace", "100%"), 0, 25, true},
		{"InplaceUpdate", inPlace("100%"), 0, 25, true},
	}
)

// bounds matches a history that kept the strategy's promises for a fleet of this size.
func (s strategy) bounds(size int) OmegaMatcher {
	surge, unavailable := (size*s.surge+99)/100, size*s.unavailable/100
	if surge == 0 {
		unavailable = max(unavailable, 1)
	}
	return keepWithin(size-unavailable, size+surge)
}

// rollOut takes a fleet to a new image through kubectl, and checks each step of the way.
func (s strategy) rollOut(size int, gates option, image string) {
	GinkgoHelper()
	before := podUIDs()
	observer.reset()
	apply(newSquad(int32(size), gates, dynamicPort, s.option, withImage(image)))
	Eventually(theSquad).Should(And(beRolledOut(), count("UpdatedReplicas", size), count("Replicas", size)))

	Expect(fleet()).To(Equal(builds{image: size}))
	Eventually(runningImages).Should(And(HaveLen(size), HaveEach(image)))
	seen := observer.soFar()
	Expect(seen).To(s.bounds(size))
	if s.inPlace {
		Expect(seen).To(turnOver(0, 0))
		Expect(podUIDs()).To(Equal(before))
	} else {
		Expect(seen).To(turnOver(size, size))
	}
	if s.unavailable == 100 {
		Expect(seen.MostImages).To(Equal(1))
	}
}

func podUIDs() []types.UID { return each(pods(), (*corev1.Pod).GetUID) }

// runningImages are those of the games, as the nodes report them.
func runningImages() []string {
	return each(pods(), func(p *corev1.Pod) string {
		for _, container := range p.Status.ContainerStatuses {
			if container.Name == "server" && container.State.Running != nil {
				return container.Image
			}
		}
		return ""
	})
}

var _ = DescribeTableSubtree("A rollout", func(gates option) {
	for _, s := range strategies {
		DescribeTable("by "+s.name+" keeps its bounds", func(size int) {
			startFleet(int32(size), gates, dynamicPort, s.option)
			s.rollOut(size, gates, v2)
		}, EntryDescription("in a fleet of %d"), Entry(nil, 1), Entry(nil, 3))
	}

	// One fleet serves for all, since starting and removing it costs as much as a rollout.
	It("keeps its bounds in a fleet of 100, by each strategy in turn", func() {
		startFleet(100, gates, dynamicPort)
		for i, s := range strategies {
			By(s.name)
			wire.writes()
			s.rollOut(100, gates, fmt.Sprint("game:build-", i))
			// How many statuses of sets and Squads are written depends on how long the rollout takes.
			writes := slices.DeleteFunc(wire.writes(), func(write string) bool {
				return write == "PUT gameserversets/status" || write == "PUT squads/status"
			})
			Expect(len(writes)).To(BeNumerically("<=", 7*100), "%v", tally(writes))
		}
	})
},
	Entry("of ungated servers", ungated),
	Entry("of gated servers", gated),
)

var _ = Describe("A rollout", func() {
	for _, s := range strategies {
		It("by "+s.name+" waits for a match, across a restart of the manager", func() {
			match := startFleet(4, gated, s.option)[0]
			process := podOf(match)().Status.ContainerStatuses[0].ContainerID
			games.join(match)
			change(s.option, withImage(v2))
			Eventually(func() []string { return names(serversThat(isDraining)()...) }).Should(ContainElement(match.Name))
			restartManager()
			stays(podOf(match)).Should(And(
				HaveField("DeletionTimestamp", BeNil()),
				HaveField("Spec.Containers", ConsistOf(HaveField("Image", v1))),
				HaveField("Status.ContainerStatuses", ConsistOf(HaveField("ContainerID", process)))))

			games.leave(match)
			Eventually(fleet).Should(Equal(builds{v2: 4}))
			Eventually(theSquad).Should(beRolledOut())
			Expect(observer.soFar()).To(s.bounds(4))
		})
	}

	DescribeTable("by RollingUpdate keeps the bounds that it is given", func(bounds string, fewest, most int) {
		startFleet(6, gated, withStrategy("rollingUpdate: "+bounds))
		change(withImage(v2))
		Eventually(fleet).Should(Equal(builds{v2: 6}))
		Expect(observer.soFar()).To(keepWithin(fewest, most))
	},
		Entry("with surge alone", "{maxSurge: 1, maxUnavailable: 0}", 6, 7),
		Entry("with no surge", "{maxSurge: 0, maxUnavailable: 2}", 4, 6),
		Entry("with neither", "{maxSurge: 0, maxUnavailable: 0}", 5, 6),
	)

	It("counts draining servers against the surge, and says that it waits for them", func() {
		games.join(startFleet(4, gated, withStrategy("rollingUpdate: {maxSurge: 1, maxUnavailable: 1}"))...)
		change(withImage(v2))
		Eventually(theSquad).Should(report("Ready=False WaitingForMatches"))
		stays(servers).Should(HaveLen(5))
	})

	It("by Recreate starts no server until every old Pod is gone", func() {
		behave(v1, localcluster.Behavior{Linger: forever})
		startFleet(2, recreate, patientPod)
		change(withImage(v2))
		Eventually(servers).Should(BeEmpty())
		stays(servers).Should(BeEmpty())
		behave(v1, localcluster.Behavior{})
		Eventually(fleet).Should(Equal(builds{v2: 2}))
	})

	It("takes any change to the template, not only an image", func() {
		startFleet(2)
		change(withHelper("helper:v1"), dynamicPort, gated)
		Eventually(theSquad).Should(beRolledOut())
		Expect(observer.soFar()).To(turnOver(2, 2))
	})

	It("converges when the template changes again in mid-rollout", func() {
		behave(v2, localcluster.Behavior{StartDelay: forever})
		startFleet(4, gated)
		change(withImage(v2))
		Eventually(theSquad).Should(count("UpdatedReplicas", 2))
		change(withImage(v3))
		Eventually(fleet).Should(Equal(builds{v3: 4}))
		Expect(observer.soFar()).To(keepWithin(3, 5))
	})

	It("ends although a Pod was deleted while the cache still showed it", func() {
		match := startFleet(2, gated)[0]
		games.join(match)
		change(withImage(v2))
		Eventually(func() bool { return isDraining(current(match)()) }).Should(BeTrue())
		release := wire.lag("pods")
		remove(podOf(match)())
		Eventually(podOf(match)).Should(beGone())
		annotate(match, "example.com/touched", "while the cache is behind")
		Consistently(current(match)).ShouldNot(beGone())
		release()
		Eventually(fleet).Should(Equal(builds{v2: 2}))
		Eventually(theSquad).Should(beRolledOut())
	})
})
