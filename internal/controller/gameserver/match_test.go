package gameserver_test

import (
	"maps"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/gameserver"
	"github.com/squadron-dev/squadron/internal/pod"
)

var _ = Describe("A server with a sidecar", func() {
	var (
		exit   = time.Unix(1_000_000, 0)
		server *v1alpha1.GameServer
		p      *corev1.Pod
	)
	afterExit := func(seconds float64) metav1.MicroTime {
		return metav1.NewMicroTime(exit.Add(time.Duration(seconds * float64(time.Second))))
	}
	take := func(state v1alpha1.AllocationState, seconds float64) {
		server.Status.Allocation = &v1alpha1.Allocation{State: state, ID: "a", Time: afterExit(seconds)}
	}
	pass := func(name v1alpha1.GameServerConditionType) {
		server.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.ConditionTrue}, exit.Add(-time.Minute))
	}
	restart := func(code int32) {
		game := &p.Status.ContainerStatuses[0]
		game.ContainerID, game.RestartCount, game.State.Running.StartedAt = "second", 1, metav1.NewTime(exit.Add(2*time.Second))
		game.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: code, FinishedAt: metav1.NewTime(exit)}
	}
	planned := func() *v1alpha1.GameServer {
		return gameserver.Plan(gameserver.Observation{Server: server, Pod: p, Now: exit.Add(time.Minute)}).Server
	}

	BeforeEach(func() {
		server = &v1alpha1.GameServer{Status: v1alpha1.GameServerStatus{State: v1alpha1.GameServerRunning, ContainerID: "first"}}
		server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: "game:1"}}
		pass(v1alpha1.GameServerPodReady)
		p = pod.Build(server, nil)
		p.Status = corev1.PodStatus{
			Phase: corev1.PodRunning, Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
			ContainerStatuses: []corev1.ContainerStatus{{
				Name: "server", ContainerID: "first", State: corev1.ContainerState{Running: &corev1.ContainerStateRunning{}},
			}},
		}
	})

	DescribeTable("whose game exits", func(allocatedAt float64, code int, state v1alpha1.GameServerState) {
		take(v1alpha1.Allocated, allocatedAt)
		restart(int32(code))
		Expect(planned().Status.State).To(Equal(state))
		Expect(planned().IsProtected()).To(Equal(state == v1alpha1.GameServerRunning))
	},
		Entry("after its match has exited", -60.0, 0, v1alpha1.GameServerExited),
		Entry("in the second of its allocation has failed", 0.5, 1, v1alpha1.GameServerFailed),
		Entry("before its allocation keeps that for the next process", 1.5, 1, v1alpha1.GameServerRunning),
	)

	DescribeTable("that is reserved, and restarts", func(reservedAt float64, stands bool) {
		take(v1alpha1.Reserved, reservedAt)
		restart(1)
		Expect(planned().Status.State).To(Equal(v1alpha1.GameServerRunning))
		Expect(planned().IsReserved()).To(Equal(stands))
	}, Entry("loses the old process's reservation", -1.0, false), Entry("keeps the new one's", 2.5, true))

	It("keeps over a restart only the counters that the new process has changed", func() {
		server.Status.Counters = map[string]v1alpha1.CounterStatus{
			"old": {LastGameWrite: new(afterExit(0.5))}, "new": {LastGameWrite: new(afterExit(2.5))}, "allocator's": {},
		}
		restart(1)
		Expect(slices.Collect(maps.Keys(planned().Status.Counters))).To(ConsistOf("new"))
	})

	It("exits on Shutdown, even if its game has restarted since", func() {
		pass(v1alpha1.GameServerShutdown)
		Expect(server.IsReady()).To(BeFalse())
		restart(1)
		Expect(planned().Status.State).To(Equal(v1alpha1.GameServerExited))
	})

	It("is not updated in place while allocated, unless its gates have released it", func() {
		take(v1alpha1.Allocated, -60)
		server.Spec.Template.Spec.Containers[0].Image = "game:2"
		Expect(planned().IsUpdating()).To(BeFalse())

		server.Spec.DeletableGates = []string{"empty"}
		Expect(planned().IsUpdating()).To(BeFalse())
		pass("empty")
		Expect(planned().IsUpdating()).To(BeTrue())
		Expect(planned().IsProtected()).To(BeFalse())
	})
})
