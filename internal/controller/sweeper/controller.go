// Package sweeper deletes the Pods and Services of deleted servers. Kubernetes' garbage collector would
// too, but at about 20 a second, which keeps a large fleet's ports and nodes busy for many minutes.
package sweeper

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=delete

// headStart is the time left to the garbage collector, since racing it wastes a write.
const headStart = time.Second

// Reconciler deletes Pods whose servers are gone.
type Reconciler struct {
	kube.API
}

// later queues an object with the newest first. A collector that is busy works from the oldest, so the two
// meet once, where in the same order they would race over every object.
func later(q wake.Queue, key client.ObjectKey) {
	q.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(
		priorityqueue.AddOpts{After: headStart, Priority: new(int(time.Now().UnixMilli()))}, reconcile.Request{NamespacedName: key})
}

// onGone hears of a server that is deleted, or that a list shows to have given its name to another.
func onGone(hear func(q wake.Queue, server *v1alpha1.GameServer)) handler.EventHandler {
	return wake.OnChange(func(_ context.Context, q wake.Queue, was, is *v1alpha1.GameServer) {
		if was != nil && (is == nil || is.UID != was.UID) {
			hear(q, was)
		}
	})
}

// sweepLatecomer catches what came after its server had gone, or lost it while no manager ran. If the
// cache has the server, its deletion is still to be heard.
func (r *Reconciler) sweepLatecomer(_ context.Context, q wake.Queue, object client.Object) {
	if r.seemsOrphaned(object) {
		later(q, client.ObjectKeyFromObject(object))
	}
}

func (r *Reconciler) seemsOrphaned(object client.Object) bool {
	owner := inherit.Controller(object, v1alpha1.GameServerKind)
	if owner == nil || object.GetDeletionTimestamp() != nil {
		return false
	}
	server := r.View.Servers.Get(client.ObjectKey{Namespace: object.GetNamespace(), Name: owner.Name})
	return server == nil || server.UID != owner.UID
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	if err := r.setUpServices(mgr); err != nil {
		return err
	}
	return ctrl.NewControllerManagedBy(mgr).
		Named("sweeper").
		Watches(&v1alpha1.GameServer{}, onGone(func(q wake.Queue, server *v1alpha1.GameServer) { later(q, client.ObjectKeyFromObject(server)) })).
		Watches(&corev1.Pod{}, wake.OnCreate(r.sweepLatecomer)).
		WithOptions(controller.Options{MaxConcurrentReconciles: 8}).
		Complete(r)
}

// Reconcile deletes a Pod if its server is gone.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	return r.sweep(ctx, request, &corev1.Pod{})
}

func (r *Reconciler) sweep(ctx context.Context, request reconcile.Request, object client.Object) (reconcile.Result, error) {
	if err := r.Client.Get(ctx, request.NamespacedName, object, client.UnsafeDisableDeepCopy); err != nil {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	if !r.seemsOrphaned(object) {
		return reconcile.Result{}, nil
	}
	// The cache of servers can trail the others, so its "gone" is checked.
	owner := client.ObjectKey{Namespace: object.GetNamespace(), Name: metav1.GetControllerOfNoCopy(object).Name}
	var server v1alpha1.GameServer
	if err := r.Live.Get(ctx, owner, &server); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, fmt.Errorf("looking for the server of a %T: %w", object, err)
	}
	if metav1.IsControlledBy(object, &server) {
		// The cache may never hear of a server that comes and goes while its watch is broken.
		return reconcile.Result{RequeueAfter: headStart}, nil
	}
	// The version matters: an orphaning delete strips the owner reference, and means to keep the object.
	switch err := r.Client.Delete(ctx, object, inflight.Unchanged(object)); {
	case inflight.Stale(err):
		return reconcile.Result{RequeueAfter: headStart}, nil
	case err != nil:
		return reconcile.Result{}, fmt.Errorf("deleting a %T: %w", object, err)
	}
	return reconcile.Result{}, nil
}
