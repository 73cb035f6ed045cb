// Package squad sizes each Squad's sets: one planner scales the fleet and rolls it out, whatever the strategy.
package squad

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/ptr"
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
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/status"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squads,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squads/status;squads/finalizers,verbs=update
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameserversets,verbs=create;patch;delete
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Reconciler reconciles Squads.
type Reconciler struct {
	kube.API
	Events events.EventRecorder

	writes inflight.Ledger
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.writes.Cache, r.writes.Live = r.Client, r.Live
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.Squad{}).
		Owns(&v1alpha1.GameServerSet{}).
		Watches(&v1alpha1.SquadAutoscaler{}, handler.EnqueueRequestsFromMapFunc(index.AutoscaledSquad), builder.WithPredicates(predicate.Funcs{UpdateFunc: decisionChanged})).
		Watches(&corev1.Pod{}, wake.OnDelete(r.podGone)).
		WithOptions(lanes.Options(4, inflight.Retries())).
		Complete(r)
}

func decisionChanged(e event.UpdateEvent) bool {
	was, is := e.ObjectOld.(*v1alpha1.SquadAutoscaler), e.ObjectNew.(*v1alpha1.SquadAutoscaler)
	return !ptr.Equal(was.Status.DesiredReplicas, is.Status.DesiredReplicas) || was.UID != is.UID || is.DeletionTimestamp != nil
}

// podGone wakes a Squad that waits for its old Pods to go. The delay lets many deletions share a pass.
func (r *Reconciler) podGone(_ context.Context, q wake.Queue, pod *corev1.Pod) {
	key := client.ObjectKey{Namespace: pod.Namespace, Name: pod.Labels[v1alpha1.SquadLabel]}
	if squad := r.View.Squads.Get(key); squad != nil && StrategyOf(&squad.Spec).Exclusive {
		wake.After(q, key, 200*time.Millisecond)
	}
}

// Reconcile takes a Squad one step toward its spec.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if settled, err := r.writes.Settled(ctx, request.NamespacedName); !settled {
		return inflight.Wait(err)
	}
	squad := r.View.Squads.Get(request.NamespacedName)
	if squad == nil {
		return reconcile.Result{}, nil
	}
	seen := r.observe(squad)
	steps := Plan(seen)
	if StrategyOf(&squad.Spec).Exclusive && steps.startsASet() {
		// A Pod can come and be told to go while the cache of Pods is behind, and then no event may ever tell of it.
		if err := r.countStoredPods(ctx, seen); err != nil {
			return reconcile.Result{}, err
		}
		if steps = Plan(seen); !steps.startsASet() {
			steps.LookAgainIn = inflight.Patience
		}
	}
	actErr := r.act(ctx, squad, steps)
	if inflight.Stale(actErr) {
		return inflight.Wait(nil)
	}
	if actErr != nil {
		steps.Refuse(seen, actErr.Error())
	}
	if err := errors.Join(actErr, r.report(ctx, squad, steps)); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: steps.LookAgainIn}, nil
}

func (r *Reconciler) observe(squad *v1alpha1.Squad) Observation {
	seen := Observation{Squad: squad, Sets: r.View.SetsOf(squad), Now: time.Now(), Pods: map[string]int{}}
	if autoscalers := r.View.AutoscalersOf(client.ObjectKeyFromObject(squad)); len(autoscalers) > 0 {
		seen.Autoscaled = ptr.Deref(autoscalers[0].Status.DesiredReplicas, 0)
	}
	if seen.NeedsPods() {
		for _, pod := range r.View.PodsOf(squad) {
			seen.Pods[pod.Labels[v1alpha1.GameServerSetLabel]]++
		}
	}
	return seen
}

// countStoredPods replaces the cache's count.
func (r *Reconciler) countStoredPods(ctx context.Context, seen Observation) error {
	pods := &metav1.PartialObjectMetadataList{}
	pods.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
	ours := client.MatchingLabels{v1alpha1.RoleLabel: v1alpha1.RoleGameServer, v1alpha1.SquadLabel: seen.Squad.Name}
	if err := r.Live.List(ctx, pods, client.InNamespace(seen.Squad.Namespace), ours); err != nil {
		return fmt.Errorf("looking for old Pods: %w", err)
	}
	clear(seen.Pods)
	for _, pod := range pods.Items {
		seen.Pods[pod.Labels[v1alpha1.GameServerSetLabel]]++
	}
	return nil
}

func (r *Reconciler) act(ctx context.Context, squad *v1alpha1.Squad, steps Steps) error {
	owner := client.ObjectKeyFromObject(squad)
	for _, change := range steps.Sets {
		set := change.After.DeepCopy()
		if err := r.writes.Write(owner, set, func() error {
			if change.Before == nil {
				return r.Client.Create(ctx, set)
			}
			return r.Client.Patch(ctx, set, inflight.From(change.Before))
		}); err != nil {
			return fmt.Errorf("writing set %s: %w", set.Name, err)
		}
	}
	for _, set := range steps.Delete {
		if err := r.writes.Write(owner, set, func() error { return r.Client.Delete(ctx, set, inflight.Unchanged(set)) }); err != nil {
			return fmt.Errorf("deleting old set %s: %w", set.Name, err)
		}
	}
	return nil
}

func (r *Reconciler) report(ctx context.Context, squad *v1alpha1.Squad, steps Steps) error {
	if steps.Edit == nil && equality.Semantic.DeepEqual(squad.Status, steps.Status) {
		return nil
	}
	err := r.writes.Write(client.ObjectKeyFromObject(squad), squad, func() error {
		if steps.Edit != nil {
			return r.Client.Patch(ctx, steps.Edit, inflight.From(squad))
		}
		return r.Client.Status().Update(ctx, &v1alpha1.Squad{ObjectMeta: status.Identity(squad), Status: steps.Status})
	})
	if inflight.IgnoreStale(err) != nil {
		return fmt.Errorf("writing the Squad: %w", err)
	}
	if err == nil {
		for _, e := range steps.Events {
			r.Events.Eventf(squad, nil, e.Type, e.Reason, "Rollout", "%s", e.Message)
			ctrl.LoggerFrom(ctx).Info(e.Message, "reason", e.Reason)
		}
	}
	return nil
}
