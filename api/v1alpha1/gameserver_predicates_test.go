package v1alpha1_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var noon = time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)

type trait func(*v1alpha1.GameServer)

// running is a server with a ready Pod, the readiness gate "loaded", and the deletable gates "idle" and "retired".
func running(traits ...trait) *v1alpha1.GameServer {
	s := &v1alpha1.GameServer{}
	s.Spec.ReadinessGates, s.Spec.DeletableGates = []string{"loaded"}, []string{"idle", "retired"}
	s.Status.State = v1alpha1.GameServerRunning
	says("PodReady", true)(s)
	for _, apply := range traits {
		apply(s)
	}
	return s
}

func says(name v1alpha1.GameServerConditionType, holds bool) trait {
	return func(s *v1alpha1.GameServer) {
		s.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.StatusOf(holds)}, noon)
	}
}

func in(state v1alpha1.GameServerState) trait {
	return func(s *v1alpha1.GameServer) { s.Status.State = state }
}

var _ = Describe("A server", func() {
	loaded, idle, retired := says("loaded", true), says("idle", true), says("retired", true)
	onceReady := says("Ready", false)
	noGates := func(s *v1alpha1.GameServer) { s.Spec.ReadinessGates, s.Spec.DeletableGates = nil, nil }
	deleted := func(s *v1alpha1.GameServer) { s.DeletionTimestamp = new(metav1.NewTime(noon)) }
	balanced := func(s *v1alpha1.GameServer) {
		s.Annotations = map[string]string{v1alpha1.ExternalNetworkAnnotation: "lb"}
	}
	moved := func(s *v1alpha1.GameServer) {
		s.Labels, s.Status.TemplateHash = map[string]string{v1alpha1.TemplateHashLabel: "new"}, "old"
	}

	DescribeTable("is", func(s *v1alpha1.GameServer, truths ...string) {
		var found []string
		for name, holds := range map[string]bool{
			"live": s.IsLive(), "ready": s.IsReady(), "protected": s.IsProtected(), "finished": s.IsFinished(), "updating": s.IsUpdating(),
		} {
			if holds {
				found = append(found, name)
			}
		}
		Expect(found).To(ConsistOf(truths))
	},
		Entry("ready and unprotected with no gates", running(noGates), "live", "ready"),
		Entry("not ready while a gate is missing", running(), "live"),
		Entry("not ready while a gate is False", running(says("loaded", false)), "live"),
		Entry("not ready without a ready Pod", running(loaded, says("PodReady", false)), "live"),
		Entry("not ready before it runs", running(loaded, in(v1alpha1.GameServerStarting)), "live"),
		Entry("not ready before its load balancer is", running(noGates, balanced), "live"),
		Entry("ready once its load balancer is", running(noGates, balanced, says(v1alpha1.LoadBalancerReadyGate, true)), "live", "ready"),
		Entry("protected as soon as it is ready, before any condition says so", running(loaded), "live", "ready", "protected"),
		Entry("protected after it has stopped being ready", running(onceReady), "live", "protected"),
		Entry("protected while its state is unknown", running(onceReady, in(v1alpha1.GameServerUnknown)), "live", "protected"),
		Entry("protected until every deletable gate is True", running(loaded, idle), "live", "ready", "protected"),
		Entry("finished once they all are", running(loaded, idle, retired), "live", "ready", "finished"),
		Entry("neither ready nor finished after a move", running(loaded, idle, retired, moved), "live", "updating"),
		Entry("nothing once it has exited", running(loaded, onceReady, in(v1alpha1.GameServerExited))),
		Entry("nothing once it has failed", running(loaded, onceReady, in(v1alpha1.GameServerFailed))),
		Entry("not ready once it is deleted", running(noGates, deleted)),
	)

	DescribeTable("is out of service", func(effective *bool, reason string, out, retiring bool) {
		s := running()
		s.Spec.Constraints = []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: effective, Reason: reason}}
		Expect([]bool{!s.InService(), s.IsRetiring()}).To(Equal([]bool{out, retiring}))
	},
		Entry("by an effective constraint", new(true), "", true, false),
		Entry("and retiring by its set's", new(true), v1alpha1.ConstraintRetiring, true, true),
		Entry("by none that is ineffective", new(false), v1alpha1.ConstraintRetiring, false, false),
		Entry("by none that does not say", nil, "", false, false),
	)

	It("has no Ready condition until it first holds", func() {
		s := running()
		s.RefreshReady(noon)
		Expect(s.Status.Condition(v1alpha1.GameServerReady)).To(BeNil())
		for _, holds := range []bool{true, false} {
			says("loaded", holds)(s)
			s.RefreshReady(noon)
			Expect(s.Status.Condition(v1alpha1.GameServerReady)).To(HaveField("Status", v1alpha1.StatusOf(holds)))
		}
	})

	DescribeTable("has its condition's times moved", func(next v1alpha1.GameServerCondition, probed, changed time.Duration) {
		s := running(idle)
		s.Status.SetCondition(next, noon.Add(time.Minute))
		Expect(s.Status.Condition("idle")).To(And(
			HaveField("LastProbeTime.Time", BeTemporally("==", noon.Add(probed))),
			HaveField("LastTransitionTime.Time", BeTemporally("==", noon.Add(changed)))))
	},
		Entry("by no repeat", v1alpha1.GameServerCondition{Type: "idle", Status: "True"}, 0*time.Minute, 0*time.Minute),
		Entry("in part by a new message", v1alpha1.GameServerCondition{Type: "idle", Status: "True", Message: "0 players"}, time.Minute, 0*time.Minute),
		Entry("by a new status", v1alpha1.GameServerCondition{Type: "idle", Status: "False"}, time.Minute, time.Minute),
	)

	DescribeTable("runs its game in", func(chosen, game string, containers ...string) {
		spec := v1alpha1.GameServerSpec{Container: chosen}
		for _, name := range containers {
			spec.Template.Spec.Containers = append(spec.Template.Spec.Containers, corev1.Container{Name: name})
		}
		Expect(spec.GameContainer()).To(Equal(game))
	},
		Entry("the container that it names", "b", "b", "server", "b"),
		Entry(`else the one named "server"`, "", "server", "a", "server"),
		Entry("else the first", "", "a", "a", "b"),
	)
})

var _ = DescribeTable("A port's policy is", func(port v1alpha1.GameServerPort, policy v1alpha1.PortPolicy) {
	Expect(port.Policy()).To(Equal(policy))
},
	Entry("LoadBalancer by default", v1alpha1.GameServerPort{}, v1alpha1.LoadBalancer),
	Entry("Static with a host port", v1alpha1.GameServerPort{HostPort: new(int32(1))}, v1alpha1.Static),
	Entry("Static with a host range", v1alpha1.GameServerPort{HostPortRange: &v1alpha1.PortRange{}}, v1alpha1.Static),
	Entry("as given", v1alpha1.GameServerPort{HostPort: new(int32(1)), PortPolicy: v1alpha1.LoadBalancer}, v1alpha1.LoadBalancer),
)
