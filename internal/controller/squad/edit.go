package squad

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// rollBack restores an earlier revision's template. Which one is stored first, so that the rollout that
// follows is known to be a rollback whenever the manager is stopped.
func (p *planner) rollBack() {
	wanted := p.squad.Spec.RollbackTo.Revision
	to := p.fleet.newest(func(m *member) bool { return m.revision == wanted })
	if wanted == 0 {
		to = p.fleet.newest(func(m *member) bool { return m != p.current })
	}
	edit := p.squad.DeepCopy()
	edit.Spec.RollbackTo = nil
	switch {
	case to == nil && wanted == 0:
		p.announce(corev1.EventTypeWarning, "SquadRollbackRevisionNotFound", "There is no earlier revision")
	case to == nil:
		p.announce(corev1.EventTypeWarning, "SquadRollbackRevisionNotFound", "There is no revision %d", wanted)
	case to == p.current:
		p.announce(corev1.EventTypeWarning, "SquadRollbackTemplateUnchanged", "Revision %d has the present template", to.revision)
	case p.rollout.RollbackSet != to.set.Name:
		p.rollout.RollbackSet = to.set.Name
		return
	default:
		edit.Spec.Template = *to.set.Spec.Template.DeepCopy()
		for key, value := range inherit.Keys(to.set.Annotations) {
			metav1.SetMetaDataAnnotation(&edit.ObjectMeta, key, value)
		}
		p.announce(corev1.EventTypeNormal, "SquadRollback", "Rolling back to revision %d", to.revision)
	}
	p.steps.Edit = edit
}

// editSquad makes the two writes that Carrier makes to a Squad itself. Both wait until the rollout's
// record is stored, since an edit takes the place of a status write.
func (p *planner) editSquad() {
	revision := strconv.FormatInt(p.lead.revision, 10)
	if !p.owesReset() && p.squad.Annotations[v1alpha1.RevisionAnnotation] == revision ||
		!equality.Semantic.DeepEqual(*p.rollout, p.squad.Status.Rollout) {
		return
	}
	edit := p.squad.DeepCopy()
	metav1.SetMetaDataAnnotation(&edit.ObjectMeta, v1alpha1.RevisionAnnotation, revision)
	if strategy := &edit.Spec.Strategy; p.owesReset() && strategy.Type == v1alpha1.InplaceUpdateSquadStrategyType {
		strategy.InplaceUpdate.Threshold = new(intstr.FromInt32(0))
	} else if p.owesReset() {
		strategy.CanaryUpdate.Threshold = new(intstr.FromInt32(0))
	}
	p.steps.Edit = edit
}

// owesReset reports whether a plain threshold is due to go back to 0, so that the next template waits for
// its owner.
func (p *planner) owesReset() bool {
	threshold := p.strategy.threshold
	return p.rollout.ResetPending && threshold != nil && *threshold != intstr.FromInt32(0) && !p.isHeld()
}
