package probes

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/probe"
	"github.com/squadron-dev/squadron/internal/wake"
)

const (
	// workers wait only for the API server, never for a hook.
	workers = 8
	// maxBackoff is short because a server's next calls wait for the retry of a failed pass.
	maxBackoff = 10 * time.Second
)

// SetupWithManager adds the reconciler to the manager.
func (r *Reconciler) SetupWithManager(mgr manager.Manager) error {
	r.caller = probe.NewCaller(r.Dial)
	r.caller.Called = r.Called
	r.sessions = map[types.NamespacedName]*session{}
	r.configs.resolved = map[types.NamespacedName]resolvedConfig{}

	probed := predicate.NewPredicateFuncs(isProbed)
	probed.UpdateFunc = func(e event.UpdateEvent) bool { return isProbed(e.ObjectOld) || isProbed(e.ObjectNew) }
	endedCalls := source.Func(func(ctx context.Context, queue wake.Queue) error {
		r.lifetime, r.enqueue = ctx, queue.Add
		return nil
	})
	return builder.ControllerManagedBy(mgr).
		Named("probes").
		For(&v1alpha1.GameServer{}, builder.WithPredicates(probed)).
		Watches(&v1alpha1.WebhookConfiguration{}, handler.EnqueueRequestsFromMapFunc(r.configChanged)).
		WatchesRawSource(endedCalls).
		WithOptions(lanes.Options(workers, workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, maxBackoff))).
		Complete(r)
}

// isProbed reports whether a server names a configuration, or has conditions from one that it named.
func isProbed(object client.Object) bool {
	return configName(object) != "" || slices.ContainsFunc(object.(*v1alpha1.GameServer).Status.Conditions,
		func(c v1alpha1.GameServerCondition) bool { return c.Source == v1alpha1.SourceProbe })
}

// configChanged drops what was kept of a configuration, and returns the servers that name it.
func (r *Reconciler) configChanged(_ context.Context, config client.Object) (requests []reconcile.Request) {
	r.configs.forget(client.ObjectKeyFromObject(config))

	for _, server := range r.View.Servers.In(config.GetNamespace()) {
		if configName(server) == config.GetName() {
			requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(server)})
		}
	}
	return requests
}
