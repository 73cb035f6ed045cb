package sweeper

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/service"
	"github.com/squadron-dev/squadron/internal/wake"
)

// +kubebuilder:rbac:groups="",resources=services,verbs=list;watch;delete

func (r *Reconciler) setUpServices(mgr ctrl.Manager) error {
	return ctrl.NewControllerManagedBy(mgr).
		Named("service-sweeper").
		Watches(&v1alpha1.GameServer{}, onGone(func(q wake.Queue, server *v1alpha1.GameServer) {
			if server.Spec.Service != nil {
				later(q, client.ObjectKey{Namespace: server.Namespace, Name: service.Name(server.Name)})
			}
		})).
		Watches(&corev1.Service{}, wake.OnCreate(r.sweepLatecomer)).
		WithOptions(controller.Options{MaxConcurrentReconciles: 8}).
		Complete(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
			return r.sweep(ctx, request, &corev1.Service{})
		}))
}
