package gameserverset

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func allocated(s *v1alpha1.GameServer) {
	s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated}
}

func outFor(reason string) trait {
	return func(s *v1alpha1.GameServer) { s.TakeOutOfService(reason, "", now) }
}

func many(n int, traits ...trait) (servers []*v1alpha1.GameServer) {
	for i := range n {
		servers = append(servers, server(fmt.Sprint(i), traits...))
	}
	return servers
}

var _ = Describe("A set whose nodes are going", func() {
	leaving := says(v1alpha1.GameServerNodeLeaving, true, "")

	DescribeTable("takes servers out of service a quarter at a time",
		func(replicas int, servers []*v1alpha1.GameServer, idle, busy int) {
			chosen := Plan(wanting(int32(replicas), servers...)).Evacuate
			var tally v1alpha1.Tally
			for _, s := range chosen {
				tally.Count(s)
			}
			Expect(tally).To(And(HaveField("AvailableReplicas", int32(idle)), HaveField("AllocatedReplicas", int32(busy))))
		},
		Entry("of a whole fleet", 20, many(20, ready, leaving), 5, 0),
		Entry("or at least one", 2, many(2, ready, leaving), 1, 0),
		Entry("and no more while their replacements wait, even if they have been evicted", 20, append(many(15, ready, leaving), many(5)...), 0, 0),
		Entry("sparing most of a small idle buffer", 20, append(many(4, ready, leaving), many(16, ready, allocated, leaving)...), 1, 4),
	)

	It("replaces a displaced server and leaves its end to the eviction", func() {
		Expect(Plan(wanting(1, server("a", ready, outFor(v1alpha1.ConstraintNodeLeaving))))).To(Equal(Steps{Create: 1}))
	})

	It("deletes the servers of a lost node, but for the protected", func() {
		lost := outFor(v1alpha1.ConstraintNodeLost)
		steps := Plan(wanting(2, server("idle", ready, lost), server("playing", ready, allocated, lost)))
		Expect(names(steps.Delete)).To(ConsistOf("idle"))
		Expect(steps.Create).To(Equal(2))
	})
})

var _ = Describe("A deleted set", func() {
	var seen Observation
	BeforeEach(func() {
		seen = wanting(2, server("idle", ready), server("playing", ready, allocated))
		seen.Set.DeletionTimestamp = new(metav1.NewTime(now))
	})

	It("drains, and goes after its last server", func() {
		steps := Plan(seen)
		Expect(names(steps.Delete)).To(ConsistOf("idle"))
		Expect(names(steps.Drain)).To(ConsistOf("playing"))
		seen.Servers = nil
		Expect(Plan(seen)).To(And(HaveField("Edit.Finalizers", BeEmpty()), HaveField("Create", 0)))
	})

	It("ends its matches under terminationPolicy Delete", func() {
		seen.Set.Spec.TerminationPolicy = v1alpha1.TerminationDelete
		Expect(Plan(seen).Delete).To(HaveLen(2))
	})

	It("touches no server when it is being orphaned", func() {
		seen.Set.Finalizers = append(seen.Set.Finalizers, metav1.FinalizerOrphanDependents)
		seen.Set = Plan(seen).Edit
		Expect(seen.Set.Finalizers).To(ConsistOf(metav1.FinalizerOrphanDependents))
		Expect(Plan(seen)).To(BeZero())
	})

	It("marks an allocated server as it drains, and unmarks it if it moves on", func() {
		seen.Set.Spec.AllocationOverflow = &v1alpha1.AllocationOverflow{Labels: map[string]string{"old": "yes"}}
		marked := Drained(seen.Servers[1], seen.Set, now)
		Expect(marked.Labels).To(HaveKeyWithValue("old", "yes"))
		Expect(Drained(seen.Servers[0], seen.Set, now).Labels).To(BeEmpty())
		Expect(Moved(marked, seen.Set, &v1alpha1.GameServerSet{}).Labels).NotTo(HaveKey("old"))
	})
})
