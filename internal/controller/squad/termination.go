package squad

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// addFinalizer has the Squad's deletion wait for its matches.
func (p *planner) addFinalizer() {
	p.steps.Edit = p.squad.DeepCopy()
	controllerutil.AddFinalizer(p.steps.Edit, v1alpha1.DrainFinalizer)
}

// terminate deletes a deleted Squad's sets, each of which drains itself, and lets the Squad go after them.
func (p *planner) terminate() {
	if len(p.fleet) == 0 || v1alpha1.IsBeingOrphaned(p.squad) {
		if slices.Contains(p.squad.Finalizers, v1alpha1.DrainFinalizer) {
			p.steps.Edit = p.squad.DeepCopy()
			controllerutil.RemoveFinalizer(p.steps.Edit, v1alpha1.DrainFinalizer)
		}
		return
	}
	for _, m := range p.fleet {
		// The policy can be changed to Delete in mid-drain, by someone who has waited long enough.
		if policy := p.policyForSets(); m.set.Spec.TerminationPolicy != policy {
			after := *m.set
			after.Spec.TerminationPolicy = policy
			p.steps.Sets = append(p.steps.Sets, Change{Before: m.set, After: &after})
		} else if !m.isGoing() {
			p.steps.Delete = append(p.steps.Delete, m.set)
		}
	}
}

// policyForSets never is DoNotTerminate, since the Squad must be able to delete its own history.
func (p *planner) policyForSets() v1alpha1.TerminationPolicy {
	if p.squad.Spec.TerminationPolicy == v1alpha1.TerminationDelete {
		return v1alpha1.TerminationDelete
	}
	return v1alpha1.TerminationDrain
}
