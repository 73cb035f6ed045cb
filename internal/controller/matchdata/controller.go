// Package matchdata copies the labels and annotations that came with an allocation to the server's own
// metadata, where kubectl and other controllers see them. They stay there after the match, as in Agones.
package matchdata

import (
	"context"
	"fmt"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=get;list;watch;patch

// pace lets one copy serve many rooms, and keeps it out of the way of their writes.
const pace = 200 * time.Millisecond

// Reconciler copies allocations' metadata.
type Reconciler struct{ kube.API }

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		Named("matchdata").
		Watches(&v1alpha1.GameServer{}, wake.OnAny(func(_ context.Context, q wake.Queue, server *v1alpha1.GameServer) {
			if needsCopy(server) {
				wake.After(q, client.ObjectKeyFromObject(server), pace)
			}
		})).
		WithOptions(lanes.Options(4, inflight.Retries())).
		Complete(r)
}

// Reconcile copies once for each allocation, so that whoever changes a value afterwards has the last word.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	server := r.View.Servers.Get(request.NamespacedName)
	if server == nil || !needsCopy(server) {
		return reconcile.Result{}, nil
	}
	before := &v1alpha1.GameServer{ObjectMeta: server.ObjectMeta}
	after := before.DeepCopy()
	after.Labels, after.Annotations = server.EffectiveLabels(), server.EffectiveAnnotations()
	after.Annotations[v1alpha1.CopiedAllocationAnnotation] = server.Status.Allocation.ID
	if err := r.Writer.PatchServer(ctx, before, after); inflight.IgnoreStale(err) != nil {
		return reconcile.Result{}, fmt.Errorf("copying the allocation's labels and annotations: %w", err)
	}
	return reconcile.Result{}, nil
}

func needsCopy(server *v1alpha1.GameServer) bool {
	labels, annotations := server.UncopiedMetadata()
	return len(labels)+len(annotations) > 0 && server.IsLive()
}
