package autoscaler

import (
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestAutoscaler(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Autoscaler")
}

type (
	policy = v1alpha1.ScalingPolicy
	trait  = func(*v1alpha1.GameServer)
)

func buffer(size string) policy {
	return policy{Name: "buffer", Buffer: &v1alpha1.BufferPolicy{Size: intstr.Parse(size)}}
}

func counter(size string) policy {
	return policy{Name: "counter", Counter: &v1alpha1.CapacityPolicy{Key: "rooms", Size: intstr.Parse(size)}}
}

func list(size string) policy {
	return policy{Name: "list", List: &v1alpha1.CapacityPolicy{Key: "players", Size: intstr.Parse(size)}}
}

func exactly(replicas int32) policy { return policy{Name: "fixed", Replicas: &replicas} }

func webhook() policy { return policy{Name: "webhook", Webhook: &v1alpha1.WebhookPolicy{}} }

func with(p policy, edit func(*policy)) policy {
	edit(&p)
	return p
}

// template has 10 rooms and 4 places for players.
func template() v1alpha1.GameServerSpec {
	return v1alpha1.GameServerSpec{
		Counters: map[string]v1alpha1.Counter{"rooms": {Capacity: 10}},
		Lists:    map[string]v1alpha1.List{"players": {Capacity: 4}},
	}
}

var set = &v1alpha1.GameServerSet{ObjectMeta: metav1.ObjectMeta{Name: "set", UID: "set"}}

// server is available, but for its traits.
func server(traits ...trait) *v1alpha1.GameServer {
	s := &v1alpha1.GameServer{Spec: template(), Status: v1alpha1.GameServerStatus{
		State:      v1alpha1.GameServerRunning,
		Conditions: []v1alpha1.GameServerCondition{{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}},
	}}
	s.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(set, v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.GameServerSetKind))}
	for _, give := range traits {
		give(s)
	}
	return s
}

func allocated(s *v1alpha1.GameServer) {
	s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated}
}

func reserved(s *v1alpha1.GameServer) {
	s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Reserved}
}

func starting(s *v1alpha1.GameServer) { s.Status.State = v1alpha1.GameServerStarting }

func exited(s *v1alpha1.GameServer) { s.Status.State = v1alpha1.GameServerExited }

func gated(s *v1alpha1.GameServer) { s.Spec.DeletableGates = []string{"empty"} }

func constrained(s *v1alpha1.GameServer) {
	s.Spec.Constraints = []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: new(true)}}
}

func retired(s *v1alpha1.GameServer) {
	constrained(s)
	s.Spec.Constraints[0].Reason = v1alpha1.ConstraintRetiring
}

func roomsUsed(count, capacity int64) trait {
	return func(s *v1alpha1.GameServer) {
		s.Status.SetCounter("rooms", v1alpha1.Counter{Count: count, Capacity: capacity})
	}
}

func players(n int) trait {
	return func(s *v1alpha1.GameServer) {
		s.Status.SetList("players", v1alpha1.List{Capacity: 4, Values: make([]string, n)})
	}
}

// fleet is n servers that are alike.
func fleet(n int, traits ...trait) (servers []*v1alpha1.GameServer) {
	for range n {
		servers = append(servers, server(traits...))
	}
	return servers
}

// A scene is an autoscaler with no scale-in delay, whose plans follow each other.
type scene struct{ observation }

func newScene(policies ...policy) *scene {
	s := &scene{observation{
		autoscaler: &v1alpha1.SquadAutoscaler{Spec: v1alpha1.SquadAutoscalerSpec{SquadName: "arena", MaxReplicas: 1000, Policies: policies}},
		squad:      &v1alpha1.Squad{},
		now:        at("2030-01-04T12:00:00Z"),
	}}
	s.squad.Spec.Template.Spec = template()
	return s
}

func (s *scene) delayed(seconds int32) *scene {
	s.autoscaler.Spec.ScaleInDelaySeconds = &seconds
	return s
}

func (s *scene) has(fleets ...[]*v1alpha1.GameServer) *scene {
	s.load = load{}
	for _, servers := range fleets {
		for _, server := range servers {
			s.load.add(loadOf(server), 1)
		}
	}
	return s
}

// reports has an allocator replica say, for 30 seconds, that callers wait.
func (s *scene) reports(replica string, callers int32) *scene {
	status := s.autoscaler.Status.DeepCopy()
	if delete(status.Waiting, replica); callers > 0 {
		put(&status.Waiting, replica, v1alpha1.WaitingCallers{Callers: callers, Expires: metav1.NewTime(s.now.Add(30 * time.Second))})
	}
	s.autoscaler.Status = *status
	return s
}

func (s *scene) hears(reply string) *scene {
	s.answers = map[string]request{"webhook": decodeAnswer([]byte(reply))}
	return s
}

func (s *scene) after(d time.Duration) *scene {
	s.now = s.now.Add(d)
	return s
}

func (s *scene) restarted() *scene {
	s.memory, s.answers = memory{}, nil
	return s
}

func (s *scene) decide() decision {
	d := plan(s.observation)
	s.last, s.memory = d.status, d.memory
	return d
}

func (s *scene) size() int { return int(*s.decide().status.DesiredReplicas) }

func (s *scene) condition(name string) *metav1.Condition {
	return meta.FindStatusCondition(s.last.Conditions, name)
}

func at(text string) time.Time {
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		panic(err)
	}
	return t
}
