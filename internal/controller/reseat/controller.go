// Package reseat replaces a set's server that waits for its host ports, once other ports have come free. A Pod's
// ports cannot change, so it would otherwise wait for the very servers that have its numbers.
package reseat

import (
	"context"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=get;list;watch;delete

// pace lets one replacement take its ports before the next is weighed. Any namespace may free a port, so a set
// that waits is looked at this often.
const pace = time.Second

// Reconciler replaces one server of a set at a time.
type Reconciler struct {
	kube.API
	Ports *ports.Pool
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		Named("reseat").
		Watches(&v1alpha1.GameServer{}, wake.OnAny(func(_ context.Context, q wake.Queue, server *v1alpha1.GameServer) {
			if !lacksPorts(server) {
				return
			}
			if set := inherit.Controller(server, v1alpha1.GameServerSetKind); set != nil {
				wake.After(q, client.ObjectKey{Namespace: server.Namespace, Name: set.Name}, pace)
			}
		})).
		WithOptions(lanes.Options(1, inflight.Retries())).
		Complete(r)
}

// Reconcile deletes the server whose ports are the most used, if its successor would get less used ones.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	set := r.View.Sets.Get(request.NamespacedName)
	if set == nil {
		return reconcile.Result{}, nil
	}
	var worst *v1alpha1.GameServer
	var most int
	for _, server := range r.View.ServersOf(set) {
		if !lacksPorts(server) {
			continue
		}
		if rivals := r.Ports.Rivals(client.ObjectKeyFromObject(server)); worst == nil || rivals > most {
			worst, most = server, rivals
		}
	}
	if worst == nil {
		return reconcile.Result{}, nil
	}
	if r.Ports.HasBetter(client.ObjectKeyFromObject(worst), worst.Spec.Ports, pod.SDKMappings(worst)...) {
		if err := r.Client.Delete(ctx, worst, inflight.Unchanged(worst)); inflight.IgnoreStale(err) != nil {
			return reconcile.Result{}, fmt.Errorf("deleting a server that waits for its ports: %w", err)
		}
	}
	return reconcile.Result{RequeueAfter: pace}, nil
}

// lacksPorts goes by the scheduler's words, since it gives the cause in no other form.
func lacksPorts(server *v1alpha1.GameServer) bool {
	return server.PodReason() == corev1.PodReasonUnschedulable && server.IsLive() && !server.IsProtected() &&
		strings.Contains(server.Status.Condition(v1alpha1.GameServerPodReady).Message, "free ports")
}
