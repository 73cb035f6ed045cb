package node

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
)

const (
	// lostAfter is added to the 50 seconds or so that Kubernetes takes to call a silent node not ready.
	lostAfter = 30 * time.Second
	// idleAfter is how long a node must hold no protected server before node autoscalers may have it.
	idleAfter = 5 * time.Minute
)

// The reasons on the condition Evictable.
const (
	reasonNodeIdle     = "NodeIdle"
	reasonOutOfService = "OutOfService"
)

// removalTaints are those by which Cluster Autoscaler and Karpenter say that they have begun to remove a node.
var removalTaints = []string{"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"}

// An Observation is all that the plan for one node rests on. It holds every write of earlier passes.
type Observation struct {
	Node    *corev1.Node
	Tenants []Tenant
	// IdleSince is when the node was first seen without a protected server, since it last had one.
	IdleSince time.Time
	Now       time.Time
}

// A Tenant is a server, and its Pod on the node.
type Tenant struct {
	Server *v1alpha1.GameServer
	Pod    *corev1.Pod
}

// Steps are what to do about the servers on one node.
type Steps struct {
	Steps       []Step
	IdleSince   time.Time
	LookAgainIn time.Duration
}

// A Step is the next write for one tenant. Exactly one of its kinds is set.
type Step struct {
	Tenant
	// Spec and Status are the server with the constraints, or the conditions, that it should have.
	Spec, Status *v1alpha1.GameServer
	// Rejoin and Leave move the Pod into the disruption budget, or out of it.
	Rejoin, Leave bool
}

// Plan chooses the next steps for a node's servers from what was seen, and from nothing else.
func Plan(seen Observation) Steps {
	p := planner{clock: due.Clock{Now: seen.Now}, leaving: whyLeaving(seen.Node)}
	if since, down := downSince(seen.Node); down {
		p.lost = !p.clock.Awaits(since.Add(lostAfter))
	}
	if !slices.ContainsFunc(seen.Tenants, func(t Tenant) bool { return t.Server.IsProtected() }) {
		if p.steps.IdleSince = seen.IdleSince; seen.IdleSince.IsZero() {
			p.steps.IdleSince = seen.Now
		}
	}
	for _, tenant := range seen.Tenants {
		if step := p.next(tenant); step != (Step{}) {
			step.Tenant = tenant
			p.steps.Steps = append(p.steps.Steps, step)
		}
	}
	p.steps.LookAgainIn = p.clock.LookAgainIn
	return p.steps
}

type planner struct {
	clock   due.Clock
	leaving string
	lost    bool
	steps   Steps
}

// next keeps one rule: whenever a Pod is outside the budget, its server says so. The allocator relies on it.
func (p *planner) next(t Tenant) Step {
	server := *t.Server
	evictable, inBudget := p.isEvictable(t.Server), pod.IsInBudget(t.Pod)
	if server.Spec.BlocksEviction() && !evictable && !inBudget {
		return Step{Rejoin: true}
	}
	if p.constrain(&server); !equality.Semantic.DeepEqual(server.Spec.Constraints, t.Server.Spec.Constraints) {
		return Step{Spec: &server}
	}
	server.Status.Conditions = slices.Clone(server.Status.Conditions)
	reason := reasonOutOfService
	if server.IsLive() && server.InService() {
		reason = reasonNodeIdle
	}
	p.mark(&server, v1alpha1.GameServerNodeLeaving, p.leaving != "" && server.IsLive(), "", p.leaving)
	p.mark(&server, v1alpha1.GameServerEvictable, evictable, reason, "no player can be on the server, so its Pod may be evicted")
	if !slices.Equal(server.Status.Conditions, t.Server.Status.Conditions) {
		server.RefreshReady(p.clock.Now)
		return Step{Status: &server}
	}
	return Step{Leave: inBudget && (evictable || !server.Spec.BlocksEviction())}
}

func (p *planner) constrain(server *v1alpha1.GameServer) {
	if !server.IsLive() {
		return
	}
	// maxDrainSeconds needs a start, which a constraint added by hand may lack.
	for i, c := range server.Spec.Constraints {
		if server.Spec.MaxDrainSeconds != nil && c.TakesOutOfService() && c.TimeAdded == nil {
			server.Spec.Constraints = slices.Clone(server.Spec.Constraints)
			server.Spec.Constraints[i].TimeAdded = new(metav1.NewTime(p.clock.Now).Rfc3339Copy())
		}
	}
	if p.lost {
		server.TakeOutOfService(v1alpha1.ConstraintNodeLost, "the server's node is not responding", p.clock.Now)
	} else {
		server.LiftConstraint(v1alpha1.ConstraintNodeLost)
	}
	switch {
	case p.leaving == "":
		server.LiftConstraint(v1alpha1.ConstraintNodeLeaving)
	// A set takes its own servers out, as fast as it can replace them.
	case !inherit.InSet(server):
		server.TakeOutOfService(v1alpha1.ConstraintNodeLeaving, p.leaving, p.clock.Now)
	}
}

func (p *planner) mark(server *v1alpha1.GameServer, name v1alpha1.GameServerConditionType, holds bool, reason, message string) {
	if holds {
		server.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.ConditionTrue, Reason: reason, Message: message}, p.clock.Now)
	} else {
		server.Status.RemoveCondition(name)
	}
}

func (p *planner) isEvictable(server *v1alpha1.GameServer) bool {
	switch {
	case !server.Spec.BlocksEviction() || server.IsProtected():
		return false
	case inherit.InSet(server) && (server.HasEnded() || server.IsReleased()):
		return false // its set is about to delete it, or to move it
	case server.HasEnded() || !server.InService():
		return true
	// A server with deletable gates has players without asking the allocator, which is what puts a Pod back.
	case len(server.Spec.DeletableGates) > 0 || p.steps.IdleSince.IsZero():
		return false
	// The release of an idle node outlasts a change of leader. That of a drain ends with the drain.
	case server.Status.IsTrue(v1alpha1.GameServerEvictable) && server.Status.Condition(v1alpha1.GameServerEvictable).Reason == reasonNodeIdle:
		return true
	default:
		// A new server waits its own five minutes, so that one that is soon allocated costs no more writes.
		idleSince := slices.MaxFunc([]time.Time{p.steps.IdleSince, server.CreationTimestamp.Time}, time.Time.Compare)
		return p.leaving == "" && !p.clock.Awaits(idleSince.Add(idleAfter))
	}
}

func whyLeaving(node *corev1.Node) string {
	for _, taint := range node.Spec.Taints {
		if slices.Contains(removalTaints, taint.Key) {
			return "the server's node is being removed (" + taint.Key + ")"
		}
	}
	if node.Spec.Unschedulable {
		return "the server's node is cordoned"
	}
	return ""
}

func downSince(node *corev1.Node) (time.Time, bool) {
	for _, c := range node.Status.Conditions {
		if c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue {
			return c.LastTransitionTime.Time, true
		}
	}
	return time.Time{}, false
}
