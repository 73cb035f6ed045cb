package node

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

func TestNode(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Node")
}

var _ = Describe("A node's plan", func() {
	var (
		seen   Observation
		server *v1alpha1.GameServer
	)
	addTenant := func() *v1alpha1.GameServer {
		s := &v1alpha1.GameServer{Status: v1alpha1.GameServerStatus{State: v1alpha1.GameServerRunning}}
		s.CreationTimestamp = metav1.NewTime(seen.Now)
		s.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(s, v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.GameServerSetKind))}
		s.Status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}, seen.Now)
		p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1alpha1.BudgetLabel: pod.InBudget}}}
		seen.Tenants = append(seen.Tenants, Tenant{s, p})
		return s
	}
	// settle takes every step, and checks after each that no Pod is outside the budget unannounced.
	settle := func() (writes int) {
		for steps := Plan(seen); ; steps = Plan(seen) {
			if seen.IdleSince = steps.IdleSince; len(steps.Steps) == 0 {
				return writes
			}
			for _, step := range steps.Steps {
				switch {
				case step.Spec != nil:
					step.Server.Spec = step.Spec.Spec
				case step.Status != nil:
					step.Server.Status = step.Status.Status
				case step.Rejoin:
					step.Pod.Labels[v1alpha1.BudgetLabel] = pod.InBudget
				case step.Leave:
					delete(step.Pod.Labels, v1alpha1.BudgetLabel)
				}
				Expect(pod.IsInBudget(step.Pod) || step.Server.Status.IsTrue(v1alpha1.GameServerEvictable)).To(BeTrue())
				writes++
				Expect(writes).To(BeNumerically("<", 20))
			}
		}
	}
	inBudget := func() bool { return pod.IsInBudget(seen.Tenants[0].Pod) }
	wait := func(span time.Duration) int {
		seen.Now = seen.Now.Add(span)
		return settle()
	}
	allocate := func(s *v1alpha1.GameServer) { s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated} }

	BeforeEach(func() {
		seen = Observation{Node: &corev1.Node{}, Now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
		server = addTenant()
		Expect(settle()).To(BeZero())
	})

	DescribeTable("marks the servers of a leaving node, and leaves the pace to their set",
		func(spec corev1.NodeSpec, leaving bool) {
			seen.Node.Spec = spec
			settle()
			Expect(server.Status.IsTrue(v1alpha1.GameServerNodeLeaving)).To(Equal(leaving))
			Expect(server.InService() && inBudget()).To(BeTrue())
		},
		Entry("a cordon", corev1.NodeSpec{Unschedulable: true}, true),
		Entry("Cluster Autoscaler", corev1.NodeSpec{Taints: []corev1.Taint{{Key: "ToBeDeletedByClusterAutoscaler"}}}, true),
		Entry("Karpenter", corev1.NodeSpec{Taints: []corev1.Taint{{Key: "karpenter.sh/disrupted"}}}, true),
		Entry("but not a mere candidate", corev1.NodeSpec{Taints: []corev1.Taint{{Key: "DeletionCandidateOfClusterAutoscaler"}}}, false),
	)

	It("lets a Pod go only once its match has ended, and takes it back on an uncordon", func() {
		server.OwnerReferences, seen.Node.Spec.Unschedulable = nil, true
		allocate(server)
		settle()
		Expect(server.IsDisplaced() && inBudget()).To(BeTrue())
		server.Status.Allocation = nil
		settle()
		Expect(inBudget()).To(BeFalse())
		seen.Node.Spec.Unschedulable = false
		settle()
		Expect(server.IsAvailable() && inBudget()).To(BeTrue())
		Expect(server.Status.Condition(v1alpha1.GameServerNodeLeaving)).To(BeNil())
	})

	It("lifts no constraint but its own", func() {
		server.TakeOutOfService("", "by hand", seen.Now)
		server.TakeOutOfService(v1alpha1.ConstraintNodeLeaving, "", seen.Now)
		settle()
		Expect(server.Spec.Constraints).To(ConsistOf(HaveField("Message", "by hand")))
	})

	It("releases a node that has been idle for five minutes, and holds it again for a match", func() {
		neighbour := addTenant()
		Expect(Plan(seen).LookAgainIn).To(Equal(5 * time.Minute))
		Expect(wait(5*time.Minute - time.Second)).To(BeZero())
		wait(time.Second)
		Expect(inBudget()).To(BeFalse())

		seen.IdleSince = time.Time{} // a new leader
		Expect(settle()).To(BeZero())
		allocate(neighbour)
		settle()
		Expect(inBudget() && pod.IsInBudget(seen.Tenants[1].Pod)).To(BeTrue())
		Expect(wait(time.Hour)).To(BeZero())
	})

	It("never releases a server in service that has deletable gates", func() {
		server.Spec.DeletableGates, server.Status.Conditions = []string{"empty"}, nil
		Expect(wait(time.Hour)).To(BeZero())
	})

	It("gives a silent node a grace period, and takes its servers back when it returns", func() {
		seen.Node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown, LastTransitionTime: metav1.NewTime(seen.Now)}}
		Expect(wait(lostAfter - time.Second)).To(BeZero())
		wait(time.Second)
		Expect(server.IsDisplaced()).To(BeTrue())
		seen.Node.Status.Conditions[0].Status = corev1.ConditionTrue
		settle()
		Expect(server.InService()).To(BeTrue())
	})
})
