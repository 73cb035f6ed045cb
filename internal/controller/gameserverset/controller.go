// Package gameserverset keeps each GameServerSet at its number of servers.
package gameserverset

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/status"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameserversets,verbs=get;list;watch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameserversets/status;gameserversets/finalizers,verbs=update
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=create;patch;delete

// Reconciler reconciles GameServerSets.
type Reconciler struct {
	kube.API

	writes inflight.Ledger
	notes  sync.Map // of *notes, by the set's key
}

// notes are what the reconciler remembers of a set between passes. They can be lost at any time.
type notes struct {
	// unanswered are the names of creates that failed. One may yet land, so the retry uses its name.
	unanswered []string
	// staleSince is when the status was first found to be out of date.
	staleSince time.Time
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.writes.Cache, r.writes.Live = r.Client, r.Live
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.GameServerSet{}).
		Watches(&v1alpha1.GameServer{}, wake.OnChange(r.serverChanged)).
		WithOptions(lanes.Options(8, inflight.Retries())).
		Complete(r)
}

// Reconcile keeps a set at its wanted number of servers.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	if settled, err := r.writes.Settled(ctx, key); !settled {
		return inflight.Wait(err)
	}
	set := r.View.Sets.Get(key)
	if set == nil {
		r.notes.Delete(key)
		return reconcile.Result{}, nil
	}
	seen := r.observe(set)
	stored, _ := r.notes.LoadOrStore(key, &notes{})
	notes := stored.(*notes)

	steps := Plan(seen)
	if steps.Edit != nil {
		err := r.writes.Write(key, set, func() error { return r.Client.Patch(ctx, steps.Edit, inflight.From(set)) })
		return reconcile.Result{}, inflight.IgnoreStale(err)
	}
	if steps.ReportFirst {
		if err := r.writeStatus(ctx, set, StatusOf(seen, steps, nil)); err != nil {
			return inflight.Wait(inflight.IgnoreStale(err))
		}
		return inflight.Wait(r.act(ctx, seen, steps, notes))
	}
	actErr := r.act(ctx, seen, steps, notes)
	// Report after a failure too: that is when people read the status.
	dueIn, err := r.report(ctx, set, StatusOf(seen, steps, actErr), notes, actErr != nil)
	if err := errors.Join(actErr, err); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: due.Sooner(dueIn, steps.LookAgainIn)}, nil
}

// report writes the status, or says when that is due. New counts wait a moment, so that one write
// carries many changes and a server that is replaced at once costs none.
func (r *Reconciler) report(ctx context.Context, set *v1alpha1.GameServerSet, next v1alpha1.GameServerSetStatus, notes *notes, urgent bool) (time.Duration, error) {
	if equality.Semantic.DeepEqual(set.Status, next) {
		notes.staleSince = time.Time{}
		return 0, nil
	}
	if notes.staleSince.IsZero() {
		notes.staleSince = time.Now()
	}
	urgent = urgent || next.ObservedGeneration != set.Status.ObservedGeneration || !equality.Semantic.DeepEqual(next.Failures, set.Status.Failures)
	if wait := pace(set) - time.Since(notes.staleSince); wait > 0 && !urgent {
		return wait, nil
	}
	notes.staleSince = time.Time{}
	return 0, inflight.IgnoreStale(r.writeStatus(ctx, set, next))
}

func (r *Reconciler) writeStatus(ctx context.Context, set *v1alpha1.GameServerSet, next v1alpha1.GameServerSetStatus) error {
	body := &v1alpha1.GameServerSet{ObjectMeta: status.Identity(set), Status: next}
	if err := r.writes.Write(client.ObjectKeyFromObject(set), body, func() error { return r.Client.Status().Update(ctx, body) }); err != nil {
		return fmt.Errorf("writing status: %w", err)
	}
	return nil
}
