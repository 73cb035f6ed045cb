package index

import (
	"cmp"
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// AutoscaledSquad maps an autoscaler's event to its Squad.
func AutoscaledSquad(_ context.Context, autoscaler client.Object) []reconcile.Request {
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: autoscaler.GetNamespace(), Name: autoscaler.(*v1alpha1.SquadAutoscaler).Spec.SquadName}}}
}

// AutoscalersOf returns the autoscalers that name a Squad and are not being deleted. The first is in
// charge: the one that has been deciding, else the oldest.
func (v *View) AutoscalersOf(squad client.ObjectKey) []*v1alpha1.SquadAutoscaler {
	all := slices.DeleteFunc(v.Autoscalers.by(bySquad, squad.String()), func(a *v1alpha1.SquadAutoscaler) bool { return a.DeletionTimestamp != nil })
	rank := func(a *v1alpha1.SquadAutoscaler) int {
		if a.Status.DesiredReplicas != nil {
			return 0
		}
		return 1
	}
	slices.SortFunc(all, func(a, b *v1alpha1.SquadAutoscaler) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	})
	return all
}
