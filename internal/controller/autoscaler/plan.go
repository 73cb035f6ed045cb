package autoscaler

import (
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
)

// An observation is all that the plan for one autoscaler rests on.
type observation struct {
	autoscaler *v1alpha1.SquadAutoscaler
	// squad is nil if there is none. rival names the autoscaler that is in charge, if another is.
	squad *v1alpha1.Squad
	rival string
	load  load
	// answers are the latest outcomes of the webhooks, by policy.
	answers map[string]request
	// refusal is why the Squad could not be scaled, if the last try failed.
	refusal string
	// last is the status that the last plan gave, whether or not it has been written.
	last   v1alpha1.SquadAutoscalerStatus
	memory memory
	now    time.Time
}

// A decision is the status that an autoscaler should have, and what follows from it.
type decision struct {
	status v1alpha1.SquadAutoscalerStatus
	// webhooks are those that should be polled, by policy.
	webhooks map[string]*v1alpha1.WebhookPolicy
	memory   memory
	// lookAgainIn is 0 if only an event can change the decision.
	lookAgainIn time.Duration
}

// A planner works out one decision.
type planner struct {
	observation
	spec *v1alpha1.SquadAutoscalerSpec
	// waiting is the number of callers that the allocators report.
	waiting int64

	status   v1alpha1.SquadAutoscalerStatus
	webhooks map[string]*v1alpha1.WebhookPolicy
	clock    due.Clock
}

// plan decides from what was seen, and from nothing else.
func plan(seen observation) decision {
	p := &planner{observation: seen, spec: &seen.autoscaler.Spec, clock: due.Clock{Now: seen.now}}
	p.status.ObservedGeneration = seen.autoscaler.Generation
	p.countWaiting(seen.autoscaler.Status.Waiting)
	switch {
	case p.rival != "":
		p.report(v1alpha1.AutoscalerStalled, "Duplicate", fmt.Sprintf("SquadAutoscaler %s already sizes Squad %s", p.rival, p.spec.SquadName))
	case p.squad == nil || p.squad.DeletionTimestamp != nil:
		// This does not stall: the Squad is often the next document in the same file.
		p.report(v1alpha1.AutoscalerReconciling, "SquadNotFound", fmt.Sprintf("Squad %s does not exist, or is being deleted", p.spec.SquadName))
	default:
		p.decide()
	}
	return decision{p.status, p.webhooks, p.memory, p.clock.LookAgainIn}
}

func (p *planner) decide() {
	if p.last.DesiredReplicas == nil {
		// A Squad that is taken over may have needed its size until this moment.
		p.last.DesiredReplicas, p.last.NeededReplicas = &p.squad.Spec.Replicas, p.squad.Spec.Replicas
	}
	requests := p.ask()
	top, firm, byLoad := requests[len(requests)-1], int64(0), int64(0)
	var holder *request
	for i, r := range requests {
		if r.state.holds() && holder == nil {
			holder = &requests[i]
		}
		if r.state == sized && (r.eager > top.eager || r.eager == top.eager && top.policy == "") {
			top = r
		}
		if firm = max(firm, r.firm); r.followsLoad {
			byLoad = max(byLoad, r.eager)
		}
	}

	size := choice{top.eager, "Following", top.describe()}
	size.raise(p.besideLeaving(byLoad), "ReplacingDrained", "servers that are draining hold places that the buffer needs")
	needed := firm
	if p.waitingIsSettled() {
		needed = top.eager
	}
	limited := size.replicas > int64(p.spec.MaxReplicas)
	size.raise(int64(p.spec.MinReplicas), "AtMinimum", "minReplicas is more than is asked for")
	if holder != nil {
		size.raise(int64(*p.last.DesiredReplicas), "Holding", holder.describe())
		needed = size.replicas
	}
	size.raise(int64(p.remember(p.capped(needed))), "DelayingScaleIn", "more were needed within the scale-in delay; now "+top.describe())
	if limited {
		size.reason, size.message = "AtMaximum", top.describe()
	}

	p.status.DesiredReplicas, p.status.Policy, p.status.LastScaleTime = new(p.capped(size.replicas)), top.policy, p.last.LastScaleTime
	if *p.status.DesiredReplicas != *p.last.DesiredReplicas {
		p.status.LastScaleTime = new(metav1.NewTime(p.now).Rfc3339Copy())
	}
	p.explain(requests[:len(requests)-1], size, limited)
}

// A choice is a size, with the rule that set it.
type choice struct {
	replicas        int64
	reason, message string
}

func (c *choice) raise(replicas int64, reason, message string) {
	if replicas > c.replicas {
		*c = choice{replicas, reason, message}
	}
}

func (p *planner) capped(replicas int64) int32 {
	return int32(min(replicas, int64(p.spec.MaxReplicas)))
}

// besideLeaving is the size at which a Squad has room for the wanted servers, while some that a
// scale-in retired still count as replicas. It is 0 once those that stay are enough: always adding
// the retired would undo each scale-in, and have the set replace them as they go. In a rollout, the
// room is the strategy's to give.
func (p *planner) besideLeaving(wanted int64) int64 {
	rollout := &p.squad.Status.Rollout
	if rollout.Fallback != "" && rollout.IsUnderWay() || p.occupied()+p.load.available >= wanted {
		return 0
	}
	return wanted + p.ifCounted(p.load.leaving)
}
