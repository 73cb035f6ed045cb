package autoscaler

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/index"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/probe"
	"github.com/squadron-dev/squadron/internal/wake"
)

// gather is how long the events of a Squad's servers wait, so that many share a pass.
const gather = 10 * time.Millisecond

// SetupWithManager starts the reconciler with the manager. No pass runs until the handlers have been
// given every cached object, so a new leader never decides on part of a fleet.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.writes.Cache, r.caller = r.Client, probe.NewCaller(r.Dial)
	return ctrl.NewControllerManagedBy(mgr).
		Named("autoscaler").
		Watches(&v1alpha1.Squad{}, &handler.EnqueueRequestForObject{}).
		Watches(&v1alpha1.SquadAutoscaler{}, handler.EnqueueRequestsFromMapFunc(index.AutoscaledSquad)).
		Watches(&v1alpha1.GameServerSet{}, handler.EnqueueRequestForOwner(mgr.GetScheme(), mgr.GetRESTMapper(), &v1alpha1.Squad{}, handler.OnlyControllerOwner())).
		Watches(&v1alpha1.GameServer{}, wake.OnChange(r.serverChanged)).
		WatchesRawSource(source.Func(func(ctx context.Context, q wake.Queue) error {
			r.lifetime = ctx
			r.enqueue = func(squad client.ObjectKey) { wake.After(q, squad, 0) }
			return nil
		})).
		WithOptions(lanes.Options(4, inflight.Retries())).
		Complete(r)
}

func (r *Reconciler) serverChanged(_ context.Context, q wake.Queue, was, is *v1alpha1.GameServer) {
	if !r.census.replace(was, is) {
		return
	}
	for _, server := range []*v1alpha1.GameServer{was, is} {
		if squad, ok := r.squadOf(server); ok {
			wake.After(q, squad, gather)
		}
	}
}

// squadOf finds none if the server's set is not in the cache. That set's own event wakes the Squad.
func (r *Reconciler) squadOf(server *v1alpha1.GameServer) (client.ObjectKey, bool) {
	if server == nil {
		return client.ObjectKey{}, false
	}
	owner := inherit.Controller(server, v1alpha1.GameServerSetKind)
	if owner == nil {
		return client.ObjectKey{}, false
	}
	set := r.View.Sets.Get(client.ObjectKey{Namespace: server.Namespace, Name: owner.Name})
	if set == nil {
		return client.ObjectKey{}, false
	}
	if owner = inherit.Controller(set, v1alpha1.SquadKind); owner == nil {
		return client.ObjectKey{}, false
	}
	return client.ObjectKey{Namespace: server.Namespace, Name: owner.Name}, true
}
