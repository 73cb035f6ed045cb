package autoscaler

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A state is how a policy stands. It is the reason in the policy's status.
type state string

const (
	sized state = "Active"

	outsideSchedule state = "OutsideSchedule"
	setAside        state = "SetAside"

	noChange       state = "NoChange"
	awaitingAnswer state = "AwaitingAnswer"

	webhookFailed   state = "WebhookFailed"
	invalidWebhook  state = "InvalidWebhook"
	invalidSchedule state = "InvalidSchedule"
	keyNotFound     state = "KeyNotFound"
	noCapacity      state = "NoCapacity"
)

func (s state) applies() bool { return s != outsideSchedule && s != setAside }

// holds reports whether the policy names no size, and so keeps the Squad from shrinking.
func (s state) holds() bool { return s.applies() && s != sized }

// stalls reports whether only an edit can mend the policy.
func (s state) stalls() bool {
	return s == invalidWebhook || s == invalidSchedule || s == keyNotFound || s == noCapacity
}

func (s state) fails() bool { return s.stalls() || s == webhookFailed }

// A request is what one policy asks for.
type request struct {
	policy  string
	state   state
	message string
	// eager is the size with the waiting callers, and firm is the size without.
	firm, eager int64
	// followsLoad is set if the size counts idle servers.
	followsLoad bool
}

func fixed(size int32, message string) request {
	return request{state: sized, firm: int64(size), eager: int64(size), message: message}
}

// ask returns each policy's request, in order, and last the request of the load itself, which has no name.
func (p *planner) ask() []request {
	requests := make([]request, len(p.spec.Policies))
	var exclusive string
	var byRooms, byServers bool
	for i := range p.spec.Policies {
		policy := &p.spec.Policies[i]
		r := p.consult(policy, exclusive)
		if policy.Exclusive && r.state.applies() && !r.state.fails() {
			exclusive = policy.Name
		}
		byRooms = byRooms || r.state.applies() && (policy.Counter != nil || policy.List != nil)
		byServers = byServers || r.state == sized && policy.Buffer != nil
		requests[i] = r
	}

	// A caller wants a room if any policy counts rooms, and otherwise a server.
	forServers := p.waiting
	if byRooms {
		forServers = 0
	}
	for i, policy := range p.spec.Policies {
		r := &requests[i]
		if r.state == sized && policy.Buffer != nil {
			*r = p.buffer(policy.Buffer.Size, forServers)
		}
		if r.policy = policy.Name; r.state == sized {
			r.bound(&policy)
		}
	}
	if byServers {
		forServers = 0
	}
	return append(requests, p.buffer(intstr.FromInt32(0), forServers))
}

// consult leaves a buffer's size open: that depends on which other policies apply.
func (p *planner) consult(policy *v1alpha1.ScalingPolicy, exclusive string) request {
	w, err := windowAt(policy.Schedule, p.now)
	p.clock.Awaits(w.until)
	switch {
	case err != nil:
		return request{state: invalidSchedule, message: err.Error()}
	case !w.open:
		return request{state: outsideSchedule, message: "its schedule does not apply now"}
	case exclusive != "":
		return request{state: setAside, message: fmt.Sprintf("policy %s is exclusive", exclusive)}
	case policy.Counter != nil:
		return p.capacity(policy.Counter, v1alpha1.PriorityCounter)
	case policy.List != nil:
		return p.capacity(policy.List, v1alpha1.PriorityList)
	case policy.Replicas != nil:
		return fixed(*policy.Replicas, fmt.Sprintf("a fixed size of %d", *policy.Replicas))
	case policy.Webhook != nil:
		return p.webhook(policy)
	default:
		return request{state: sized}
	}
}

func (p *planner) webhook(policy *v1alpha1.ScalingPolicy) request {
	put(&p.webhooks, policy.Name, policy.Webhook)
	if answer, ok := p.answers[policy.Name]; ok {
		return answer
	}
	// After a restart, what the status shows stands until the webhook has been asked again.
	i := slices.IndexFunc(p.last.Policies, func(s v1alpha1.PolicyStatus) bool { return s.Name == policy.Name })
	if i >= 0 && p.last.ObservedGeneration == p.status.ObservedGeneration {
		switch shown := p.last.Policies[i]; {
		case shown.Replicas != nil:
			return fixed(*shown.Replicas, shown.Message)
		case state(shown.Reason).holds():
			return request{state: state(shown.Reason), message: shown.Message}
		}
	}
	return request{state: awaitingAnswer, message: "the webhook has not answered yet"}
}

// bound applies the policy's own limits.
func (r *request) bound(policy *v1alpha1.ScalingPolicy) {
	least, most := int64(policy.MinReplicas), int64(v1alpha1.MaxReplicas)
	if policy.MaxReplicas != nil {
		most = int64(*policy.MaxReplicas)
	}
	switch {
	case r.eager < least:
		r.message += fmt.Sprintf(", raised to the policy's minimum of %d", least)
	case r.eager > most:
		r.message += fmt.Sprintf(", cut to the policy's maximum of %d", most)
	}
	r.firm, r.eager = min(max(r.firm, least), most), min(max(r.eager, least), most)
}
