// Package gameserver gives each GameServer its Pod, and keeps its status true to that Pod.
package gameserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	apply "k8s.io/client-go/applyconfigurations/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/fixture"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
	"github.com/squadron-dev/squadron/internal/status"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers/status;gameservers/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;create;patch
// +kubebuilder:rbac:groups="",resources=pods/resize,verbs=patch
// +kubebuilder:rbac:groups="",resources=nodes,verbs=get;list;watch

// Reconciler reconciles GameServers.
type Reconciler struct {
	kube.API
	Ports *ports.Pool
	// Sidecar is injected into new Pods, once Fixtures has given their namespace its account.
	Sidecar  pod.Sidecar
	Fixtures *fixture.Keeper

	writes    inflight.Ledger
	seedPorts sync.Once
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.writes.Cache = r.Client
	addressChanged := predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
		return addressOf(e.ObjectOld.(*corev1.Node)) != addressOf(e.ObjectNew.(*corev1.Node))
	}}
	return ctrl.NewControllerManagedBy(mgr).
		For(&v1alpha1.GameServer{}).
		// By name and not by owner: a server also waits for the Pod of an earlier one to go.
		Watches(&corev1.Pod{}, &handler.EnqueueRequestForObject{}).
		Watches(&corev1.Service{}, handler.EnqueueRequestsFromMapFunc(serverOfService)).
		Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(r.serversOn), builder.WithPredicates(addressChanged)).
		WithOptions(lanes.Options(8, inflight.Retries())).
		Complete(r)
}

// Reconcile keeps one server and its Pod in step.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	r.seedPorts.Do(r.holdPortsInUse)
	if settled, err := r.writes.Settled(ctx, request.NamespacedName); !settled {
		return inflight.Wait(err)
	}
	seen, err := r.observe(ctx, request.NamespacedName)
	if err != nil || seen.Server == nil {
		return reconcile.Result{}, err
	}
	steps := Plan(seen)
	if err := errors.Join(r.act(ctx, seen, &steps), r.actOnService(ctx, seen, &steps), r.report(ctx, seen.Server, steps.Server)); err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: steps.LookAgainIn}, nil
}

// act adds to steps any refusal that a person should read of.
func (r *Reconciler) act(ctx context.Context, seen Observation, steps *Steps) error {
	switch {
	case steps.CreatePod:
		err := r.createPod(ctx, seen.Server)
		if apierrors.IsAlreadyExists(err) {
			// That may be our own Pod, which the cache lacks. The next pass reads it live.
			steps.awaitName(seen.Now)
			return nil
		}
		if err != nil && !isPassing(err) {
			steps.Refuse(err.Error(), seen.Now)
		}
		return err
	case steps.Release:
		released := seen.Server.DeepCopy()
		controllerutil.RemoveFinalizer(released, v1alpha1.CarrierFinalizer)
		return inflight.IgnoreStale(r.Writer.PatchServer(ctx, seen.Server, released))
	case steps.DeletePod:
		return inflight.IgnoreStale(r.Client.Delete(ctx, seen.Pod, inflight.Unchanged(seen.Pod)))
	case steps.UpdatePod != nil:
		err := r.patchPod(ctx, seen.Pod, steps.UpdatePod)
		if inflight.Refused(err) && !isPassing(err) {
			steps.RefuseUpdate(err.Error(), seen.Now)
		}
		return inflight.IgnoreStale(err)
	case steps.MarkPod:
		return r.patchPod(ctx, seen.Pod, &pod.Update{
			Patch: apply.Pod(seen.Pod.Name, seen.Pod.Namespace).WithLabels(map[string]string{v1alpha1.RoleLabel: v1alpha1.RoleGameServer}),
		})
	}
	return nil
}

// isPassing reports whether an error is the API server's own trouble, and says nothing of the Pod.
func isPassing(err error) bool {
	_, lost := errors.AsType[*url.Error](err)
	return lost || apierrors.IsTooManyRequests(err) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) ||
		apierrors.IsServiceUnavailable(err) || apierrors.IsUnauthorized(err)
}

func (r *Reconciler) createPod(ctx context.Context, server *v1alpha1.GameServer) error {
	key := client.ObjectKeyFromObject(server)
	p, err := r.buildPod(ctx, server)
	if err != nil {
		return err
	}
	err = r.writes.Write(key, p, func() error { return r.Writer.CreatePod(ctx, p) })
	if inflight.Refused(err) {
		r.Ports.Hold(key, nil)
	}
	return err
}

func (r *Reconciler) patchPod(ctx context.Context, p *corev1.Pod, update *pod.Update) error {
	key, target := client.ObjectKeyFromObject(p), &corev1.Pod{ObjectMeta: status.Identity(p)}
	// Each write has its own entry: a cache that shows only the first would have both made again.
	if update.Resize != nil {
		resize := func() error { return r.Client.SubResource("resize").Patch(ctx, target, strategic{update.Resize}) }
		if err := r.writes.Write(key, target, resize); err != nil {
			return err
		}
	}
	return r.writes.Write(key, target, func() error { return r.Client.Patch(ctx, target, strategic{update.Patch}) })
}

// strategic sends the fields that are set as a strategic merge patch.
type strategic struct{ fields *apply.PodApplyConfiguration }

func (strategic) Type() types.PatchType                { return types.StrategicMergePatchType }
func (s strategic) Data(client.Object) ([]byte, error) { return json.Marshal(s.fields) }

func (r *Reconciler) report(ctx context.Context, before, after *v1alpha1.GameServer) error {
	if equality.Semantic.DeepEqual(before.Status, after.Status) {
		return nil
	}
	err := r.writes.Write(client.ObjectKeyFromObject(after), after, func() error { return r.Writer.Status(ctx, after) })
	if inflight.IgnoreStale(err) != nil {
		return fmt.Errorf("writing status: %w", err)
	}
	return nil
}

// holdPortsInUse fills the pool before it hands out its first port.
func (r *Reconciler) holdPortsInUse() {
	for _, p := range r.View.Pods.All() {
		r.Ports.Hold(client.ObjectKeyFromObject(p), pod.Mappings(p))
	}
}

func (r *Reconciler) serversOn(_ context.Context, node client.Object) (requests []reconcile.Request) {
	for _, p := range r.View.PodsOn(node.GetName()) {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(p)})
	}
	return requests
}
