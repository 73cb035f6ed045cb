package budget

import (
	"context"
	"fmt"
	"time"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/index"
	"github.com/squadron-dev/squadron/internal/inflight"
)

// Reconciler keeps a namespace's budget for as long as a server there needs it.
type Reconciler struct{ Client client.Client }

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	// A server sees to the budget itself before it gets its Pod, so there is no hurry.
	later := func(server client.Object, q queue) {
		q.AddAfter(reconcile.Request{NamespacedName: client.ObjectKey{Namespace: server.GetNamespace(), Name: Name}}, 2*time.Second)
	}
	return ctrl.NewControllerManagedBy(mgr).
		For(&policyv1.PodDisruptionBudget{}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Watches(&v1alpha1.GameServer{}, handler.Funcs{
			CreateFunc: func(_ context.Context, e event.CreateEvent, q queue) { later(e.Object, q) },
			UpdateFunc: func(_ context.Context, e event.UpdateEvent, q queue) { later(e.ObjectNew, q) },
			DeleteFunc: func(_ context.Context, e event.DeleteEvent, q queue) { later(e.Object, q) },
		}, builder.WithPredicates(predicate.GenerationChangedPredicate{})).
		Complete(r)
}

// Reconcile creates, repairs or deletes one namespace's budget.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	needed, err := index.AnyBlocksEviction(ctx, r.Client, request.Namespace)
	if err != nil {
		return reconcile.Result{}, fmt.Errorf("listing servers: %w", err)
	}
	if needed {
		return reconcile.Result{}, Ensure(ctx, r.Client, request.Namespace)
	}
	var budget policyv1.PodDisruptionBudget
	if err := r.Client.Get(ctx, request.NamespacedName, &budget); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	return reconcile.Result{}, inflight.IgnoreStale(r.Client.Delete(ctx, &budget, client.Preconditions{UID: &budget.UID}))
}
