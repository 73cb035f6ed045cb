// Package node ties servers to the fate of their node: it takes them out of service when the node is
// leaving or lost, and lets evictions have the Pods on which nobody can be playing.
package node

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/budget"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/wake"
)

// Reconciler reconciles the servers on each Node.
type Reconciler struct {
	kube.API

	writes inflight.Ledger
	// idleSince holds a time.Time by node. Losing it only delays the release of an idle node.
	idleSince sync.Map
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	// In a large drain the cache trails by seconds, and every write that was forgotten would be made again.
	r.writes.Cache, r.writes.Live = r.Client, r.Live
	return ctrl.NewControllerManagedBy(mgr).
		For(&corev1.Node{}).
		Watches(&v1alpha1.GameServer{}, wakeNode(func(server *v1alpha1.GameServer) (string, bool) {
			return server.Status.NodeName, server.IsDisplaced() || server.Status.IsTrue(v1alpha1.GameServerEvictable) ||
				server.Status.IsTrue(v1alpha1.GameServerNodeLeaving)
		})).
		Watches(&corev1.Pod{}, wakeNode(func(p *corev1.Pod) (string, bool) { return p.Spec.NodeName, false })).
		WithOptions(controller.Options{MaxConcurrentReconciles: 8, RateLimiter: inflight.Retries()}).
		Complete(r)
}

// wakeNode lets the changes on a node gather for a second, unless the node has business with the object.
func wakeNode[T client.Object](place func(T) (node string, urgent bool)) handler.EventHandler {
	return wake.OnAny(func(_ context.Context, q wake.Queue, object T) {
		switch node, urgent := place(object); {
		case urgent:
			wake.After(q, client.ObjectKey{Name: node}, 0)
		case node != "":
			wake.After(q, client.ObjectKey{Name: node}, time.Second)
		}
	})
}

// Reconcile brings the servers on one node into line with it.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	if settled, err := r.writes.Settled(ctx, key); !settled {
		return inflight.Wait(err)
	}
	seen := Observation{Node: r.View.Nodes.Get(key), Tenants: r.tenants(key.Name), Now: time.Now()}
	if seen.Node == nil {
		r.idleSince.Delete(key)
		return reconcile.Result{}, nil
	}
	if since, ok := r.idleSince.Load(key); ok {
		seen.IdleSince = since.(time.Time)
	}

	steps := Plan(seen)
	r.idleSince.Store(key, steps.IdleSince)
	var group errgroup.Group
	group.SetLimit(4)
	for _, step := range steps.Steps {
		group.Go(func() error { return inflight.IgnoreStale(r.take(ctx, key, step)) })
	}
	if err := group.Wait(); err != nil {
		return reconcile.Result{}, fmt.Errorf("writing to a server on the node: %w", err)
	}
	return reconcile.Result{RequeueAfter: steps.LookAgainIn}, nil
}

// tenants goes by the Pods, since a server learns of its node only once the kubelet has spoken.
func (r *Reconciler) tenants(node string) (tenants []Tenant) {
	for _, p := range r.View.PodsOn(node) {
		if server := r.View.Servers.Get(client.ObjectKeyFromObject(p)); server != nil && p.DeletionTimestamp == nil && metav1.IsControlledBy(p, server) {
			tenants = append(tenants, Tenant{server, p})
		}
	}
	return tenants
}

func (r *Reconciler) take(ctx context.Context, node client.ObjectKey, step Step) error {
	key := client.ObjectKeyFromObject(step.Server)
	switch {
	case step.Spec != nil:
		return r.writes.Write(node, step.Server, func() error { return r.Writer.PatchServer(ctx, step.Server, step.Spec) })
	case step.Status != nil:
		return r.writes.Write(node, step.Server, func() error { return r.Writer.Status(ctx, step.Status) })
	case step.Rejoin:
		if err := r.writes.Write(node, step.Pod, func() error { return budget.Rejoin(ctx, r.Client, key) }); !errors.Is(err, budget.ErrEvicted) {
			return err
		}
		return nil
	}
	// The cache may show the Pod as an allocation has put it back, and the server from before that
	// allocation. One that comes after this read changes the Pod, and so fails the write.
	var live v1alpha1.GameServer
	if err := r.Live.Get(ctx, key, &live); err != nil || live.ResourceVersion != step.Server.ResourceVersion {
		return err
	}
	return r.writes.Write(node, step.Pod, func() error { return budget.Leave(ctx, r.Client, step.Pod) })
}
