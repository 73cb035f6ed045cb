package faults_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/wiretap"
)

var _ = Describe("A stale view", func() {
	DescribeTable("does not have a new leader do again what the last one did", func(resource string, replicas int) {
		f := startArena(4)
		leader, standby := managers.roles()
		managers.frozen.Store(true)
		release := standby.lag(resource)
		f.scale(replicas)
		awaitSettled(f)

		leader.stop()
		Eventually(standby.elected).Should(BeClosed())
		Consistently(standby.Writes).ShouldNot(ContainElement(HaveField("Resource", HavePrefix("gameserver"))))
		release()
		f.scale(3)
		awaitSettled(f)
	},
		Entry("if it lacks new servers", "gameservers", 8),
		Entry("if it has servers that are gone", "gameservers", 2),
		Entry("if it lacks a set's new size", "gameserversets", 8),
		Entry("if it lacks a Squad's new size", "squads", 2),
	)

	It("does not let Recreate start beside an old Pod that the cache lacks", func() {
		f := &fleet{name: "patient", size: 1, strategy: recreate, unavailable: 100}
		start(newNamespace(), f)
		f.scale(0)
		Eventually(names).WithArguments(&corev1.PodList{}, client.InNamespace(f.namespace)).Should(BeEmpty())
		// The budget goes a second later, by when the leader has heard that the Pod has.
		Eventually(names).WithArguments(&policyv1.PodDisruptionBudgetList{}, client.InNamespace(f.namespace)).Should(BeEmpty())
		leader, _ := managers.roles()
		release, old := leader.lag("pods"), f.image()
		host.SetImage(old, localcluster.Behavior{Linger: time.Hour})
		f.scale(1)
		Eventually(observer.namesOf).WithArguments(func(t *table) bool { return t.game != nil }).Should(HaveLen(1))

		f.build++
		f.apply("")
		Eventually(observer.namesOf).WithArguments(func(t *table) bool { return imageOf(t.server) == old }).Should(BeEmpty())
		Consistently(observer.namesOf).WithArguments(f.owns).Should(BeEmpty())
		host.SetImage(old, localcluster.Behavior{})
		release()
		awaitSettled(f)
	})

	It("does not leave a Pod without the budget that was deleted just before it", func() {
		f := startArena(1)
		leader, _ := managers.roles()
		in := client.InNamespace(f.namespace)
		Eventually(names).WithArguments(&policyv1.PodDisruptionBudgetList{}, in).Should(HaveLen(1))
		leader.lag("poddisruptionbudgets")
		f.scale(0)
		Eventually(names).WithArguments(&policyv1.PodDisruptionBudgetList{}, in).Should(BeEmpty())
		Eventually(names).WithArguments(&corev1.PodList{}, in).Should(BeEmpty())

		f.scale(1)
		Eventually(names).WithArguments(&corev1.PodList{}, in).Should(HaveLen(1))
		Expect(names(&policyv1.PodDisruptionBudgetList{}, in)).To(HaveLen(1))
	})
})

var _ = It("A set does not use a name again whose create landed without a reply", func() {
	f := startArena(1)
	leader, _ := managers.roles()
	onKind(leader, "POST gameservers", wiretap.LoseReply)
	var had []string
	for range 2 {
		f.scale(0)
		Eventually(observer.namesOf).WithArguments(f.owns).Should(BeEmpty())
		f.scale(1)
		awaitSettled(f)
		had = append(had, observer.namesOf(f.owns)...)
	}
	Expect(had).To(HaveExactElements(Not(BeEmpty()), Not(Equal(had[0]))))
})
