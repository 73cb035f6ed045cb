package autoscaler

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/status"
)

func (r request) describe() string {
	switch {
	case r.policy == "":
		return r.message
	case r.state == sized:
		return fmt.Sprintf("policy %s asks for %d: %s", r.policy, r.eager, r.message)
	default:
		return fmt.Sprintf("policy %s: %s", r.policy, r.message)
	}
}

// explain fills in the policies' statuses and the conditions.
func (p *planner) explain(requests []request, size choice, limited bool) {
	for _, r := range requests {
		shown := v1alpha1.PolicyStatus{Name: r.policy, Reason: string(r.state), Message: status.Clip(r.message)}
		if r.state == sized {
			shown.Replicas = new(int32(r.eager))
		}
		p.status.Policies = append(p.status.Policies, shown)
	}
	stalled := slices.IndexFunc(requests, func(r request) bool { return r.state.stalls() })
	pending := slices.IndexFunc(requests, func(r request) bool { return r.state == webhookFailed || r.state == awaitingAnswer })
	switch {
	case stalled >= 0:
		p.report(v1alpha1.AutoscalerStalled, string(requests[stalled].state), requests[stalled].describe())
	case p.refusal != "":
		p.report(v1alpha1.AutoscalerReconciling, "FailedScale", p.refusal)
	case pending >= 0:
		p.report(v1alpha1.AutoscalerReconciling, string(requests[pending].state), requests[pending].describe())
	default:
		p.report(v1alpha1.AutoscalerReady, size.reason, size.message)
	}
	if limited {
		p.setCondition(v1alpha1.AutoscalerLimited, true, "AtMaximum", fmt.Sprintf("%d are asked for, and maxReplicas is %d", size.replicas, p.spec.MaxReplicas))
	}
}

// report sets the one of Ready, Reconciling and Stalled that holds. Ready always carries the reason.
func (p *planner) report(condition, reason, message string) {
	p.setCondition(v1alpha1.AutoscalerReady, condition == v1alpha1.AutoscalerReady, reason, message)
	if condition != v1alpha1.AutoscalerReady {
		p.setCondition(condition, true, reason, message)
	}
}

func (p *planner) setCondition(name string, holds bool, reason, message string) {
	if was := meta.FindStatusCondition(p.last.Conditions, name); was != nil {
		p.status.Conditions = append(p.status.Conditions, *was)
	}
	meta.SetStatusCondition(&p.status.Conditions, metav1.Condition{
		Type: name, Status: metav1.ConditionStatus(status.Of(holds)), Reason: reason, Message: status.Clip(message),
		ObservedGeneration: p.status.ObservedGeneration, LastTransitionTime: metav1.NewTime(p.now).Rfc3339Copy(),
	})
}
