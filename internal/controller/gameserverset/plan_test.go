package gameserverset

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestGameServerSet(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "GameServerSet")
}

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

type trait func(*v1alpha1.GameServer)

func says(name v1alpha1.GameServerConditionType, holds bool, reason string) trait {
	return func(s *v1alpha1.GameServer) {
		s.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.StatusOf(holds), Reason: reason, Message: reason}, s.CreationTimestamp.Time)
	}
}

func aged(age time.Duration) trait {
	return func(s *v1alpha1.GameServer) { s.CreationTimestamp = metav1.NewTime(now.Add(-age)) }
}

func on(node string) trait { return func(s *v1alpha1.GameServer) { s.Status.NodeName = node } }

func annotated(key, value string) trait {
	return func(s *v1alpha1.GameServer) { metav1.SetMetaDataAnnotation(&s.ObjectMeta, key, value) }
}

func running(s *v1alpha1.GameServer) {
	s.Status.State, s.Status.NodeName = v1alpha1.GameServerRunning, "node"
}

func ready(s *v1alpha1.GameServer) {
	running(s)
	says(v1alpha1.GameServerPodReady, true, "")(s)
	s.RefreshReady(s.CreationTimestamp.Time)
}

func gated(s *v1alpha1.GameServer)    { s.Spec.DeletableGates = []string{"empty"} }
func retiring(s *v1alpha1.GameServer) { *s = *Drained(s, &v1alpha1.GameServerSet{}, now) }
func failed(s *v1alpha1.GameServer)   { s.Status.State = v1alpha1.GameServerFailed }

func constrained(s *v1alpha1.GameServer) {
	s.Spec.Constraints = []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: new(true)}}
}

var (
	empty   = says("empty", true, "")
	unready = says(v1alpha1.GameServerPodReady, false, "")
)

func server(name string, traits ...trait) *v1alpha1.GameServer {
	s := &v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: v1alpha1.GameServerStatus{State: v1alpha1.GameServerStarting}}
	aged(time.Hour)(s)
	for _, t := range traits {
		t(s)
	}
	return s
}

func wanting(replicas int32, servers ...*v1alpha1.GameServer) Observation {
	return Observation{Set: &v1alpha1.GameServerSet{
		ObjectMeta: metav1.ObjectMeta{Finalizers: []string{v1alpha1.DrainFinalizer}}, Spec: v1alpha1.GameServerSetSpec{Replicas: replicas},
	}, Servers: servers, Now: now}
}

func names(servers []*v1alpha1.GameServer) (names []string) {
	for _, s := range servers {
		names = append(names, s.Name)
	}
	return names
}

var _ = Describe("A set's plan", func() {
	DescribeTable("takes servers in order, however they are listed",
		func(scheduling v1alpha1.SchedulingStrategy, inOrder ...*v1alpha1.GameServer) {
			seen := wanting(0)
			seen.Set.Spec.Scheduling, seen.NodeLoad = scheduling, map[string]int{"quiet": 2, "busy": 3}
			random := rand.New(rand.NewPCG(1, 0))
			for range 20 {
				servers := slices.Clone(inOrder)
				random.Shuffle(len(servers), func(i, j int) { servers[i], servers[j] = servers[j], servers[i] })
				sortForRemoval(servers, seen)
				Expect(names(servers)).To(Equal(names(inOrder)))
			}
		},
		Entry("by what is lost", v1alpha1.Default,
			server("unscheduled"), server("not started", on("node")), server("never ready", running), server("out of service", ready, constrained),
			server("unready", ready, unready), server("unprotected", ready), server("protected", ready, gated)),
		Entry("by cost, where a malformed one is none", v1alpha1.Default,
			server("z", ready, annotated(v1alpha1.DeletionCostAnnotation, "-5")), server("y", ready, annotated(v1alpha1.SDKDeletionCostAnnotation, "7")),
			server("a", ready), server("b", ready, annotated(v1alpha1.DeletionCostAnnotation, "cheap"))),
		Entry("newest first", v1alpha1.Default, server("z", aged(time.Minute), ready), server("a", ready)),
		Entry("emptying the emptiest node", v1alpha1.MostAllocated,
			server("y", ready, on("quiet")), server("z", ready, on("quiet")), server("a", ready, on("busy"))),
		Entry("from the fullest node each time", v1alpha1.LeastAllocated,
			server("b", ready, on("busy")), server("a", ready, on("quiet")), server("c", ready, on("busy")), server("d", ready, on("quiet"))),
	)

	It("drains the protected, and deletes only the rest", func() {
		steps := Plan(wanting(0, server("playing", ready, gated), server("told", ready, gated, retiring),
			server("done", ready, gated, retiring, empty), server("starting", gated)))
		Expect(names(steps.Drain)).To(ConsistOf("playing"))
		Expect(names(steps.Delete)).To(ConsistOf("done", "starting"))
	})

	It("drains again a server that was taken between its move and its update", func() {
		seen := wanting(1, server("moved", ready, gated))
		seen.Servers[0].Status.TemplateHash = "earlier"
		Expect(names(Plan(seen).Drain)).To(ConsistOf("moved"))
	})

	It("keeps a drained server as a replica, unless constraints are excluded", func() {
		seen := wanting(1, server("told", ready, gated, retiring))
		Expect(Plan(seen)).To(BeZero())
		seen.Set.Spec.ExcludeConstraints = new(true)
		Expect(Plan(seen)).To(Equal(Steps{Create: 1}))
	})

	It("deletes a finished server, but not on the word of a process that has since restarted", func() {
		seen := wanting(1, server("done", ready, gated, empty))
		Expect(names(Plan(seen).Delete)).To(ConsistOf("done"))
		seen.Restarted = map[string]bool{"done": true}
		Expect(Plan(seen).Delete).To(BeEmpty())
	})

	It("moves surplus servers while the successor has room, and leaves incoming places free", func() {
		seen := wanting(0, server("a", ready), server("b", ready), server("playing", ready, gated))
		seen.Room = 1
		Expect(Plan(seen)).To(And(HaveField("Move", HaveLen(1)), HaveField("Delete", HaveLen(1)), HaveField("Drain", HaveLen(1))))
		seen = wanting(5, server("a", ready))
		seen.Set.Spec.IncomingReplicas = 3
		Expect(Plan(seen).Create).To(Equal(1))
	})

	Describe("after failures", func() {
		streak := func(rounds int32, first, last time.Duration) *v1alpha1.FailureStreak {
			return &v1alpha1.FailureStreak{Rounds: rounds, First: metav1.NewTime(now.Add(-first)), Last: metav1.NewTime(now.Add(-last))}
		}
		failure := func(seen Observation) string {
			next := StatusOf(seen, Plan(seen), nil)
			if c := next.Condition(v1alpha1.GameServerSetReplicaFailure); c != nil {
				return c.Reason
			}
			return ""
		}

		It("replaces an old server at once", func() {
			Expect(Plan(wanting(1, server("evicted", ready, failed)))).To(And(HaveField("Create", 1), HaveField("Failures", BeNil())))
		})

		It("counts many early failures as one round, and cleans up while it backs off", func() {
			seen := wanting(50)
			for i := range 50 {
				seen.Servers = append(seen.Servers, server(fmt.Sprint(i), aged(time.Second), failed))
			}
			seen.Set.Status.Failures = streak(3, 20*time.Second, 5*time.Second)
			Expect(Plan(seen)).To(And(HaveField("Failures.Rounds", int32(4)), HaveField("Create", 0),
				HaveField("Delete", HaveLen(50)), HaveField("LookAgainIn", 8*time.Second)))
		})

		It("forgives once a later server has stayed up", func() {
			seen := wanting(1, server("good", aged(90*time.Second), ready))
			seen.Set.Status.Failures = streak(5, 100*time.Second, 95*time.Second)
			Expect(Plan(seen).Failures).To(BeNil())
		})

		It("blames the template only if no server outlives the streak", func() {
			seen := wanting(2)
			seen.Set.Status.Failures = streak(3, 20*time.Second, time.Second)
			Expect(failure(seen)).To(Equal(v1alpha1.ReasonServersFailing))
			seen.Servers = append(seen.Servers, server("slow", aged(30*time.Second), running))
			Expect(failure(seen)).To(Equal("BackingOff"))
		})

		It("blames a template whose servers are always briefly ready", func() {
			seen := wanting(1, server("doomed", aged(time.Second), ready))
			seen.Set.Status.Failures = streak(9, 3*time.Minute, 2*time.Second)
			Expect(failure(seen)).To(Equal(v1alpha1.ReasonServersFailing))
		})

		It("does not blame it for the crash loop of a server that has just moved in", func() {
			seen := wanting(1, server("looping", running, says(v1alpha1.GameServerPodReady, false, v1alpha1.ReasonCrashLoop)))
			Expect(failure(seen)).To(Equal(v1alpha1.ReasonServersFailing))
			seen.Servers[0].Status.TemplateHash = "earlier"
			Expect(failure(seen)).To(BeEmpty())
		})
	})
})

var _ = It("A huge set stops growing while a whole batch of its servers is refused Pods", func() {
	refused := make([]*v1alpha1.GameServer, batch)
	for i := range refused {
		refused[i] = server(fmt.Sprint(i), says(v1alpha1.GameServerPodReady, false, v1alpha1.ReasonPodRefused))
	}
	Expect(Plan(wanting(100000, refused...)).Create).To(BeZero())
	Expect(Plan(wanting(100000, refused[1:]...)).Create).To(Equal(batch))
})

var _ = It("A scale-down takes a server whose game has shut down before one that serves", func() {
	inMatch := func(s *v1alpha1.GameServer) { s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated} }
	over := server("over", ready, inMatch, says(v1alpha1.GameServerShutdown, true, ""))
	steps := Plan(wanting(1, over, server("idle", ready)))
	Expect(steps.Delete).To(BeEmpty())
	Expect(steps.Drain).To(ConsistOf(over))
})
