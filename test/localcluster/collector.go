package localcluster

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const controllerIndex = "controller"

// collector is the garbage collector for one kind of owner and the one kind that it controls. It
// knows background, foreground and orphan deletion.
type collector struct {
	client           client.Client
	deleter          client.Writer
	live             client.Reader
	owner, dependent schema.GroupVersionKind
}

type ownerKey struct {
	client.ObjectKey
	uid types.UID
}

// Collector is the user as which garbage is deleted, here as in a real cluster. Admission policies tell it apart.
const Collector = "system:serviceaccount:kube-system:generic-garbage-collector"

func addCollector(ctx context.Context, mgr manager.Manager) error {
	config := rest.CopyConfig(mgr.GetConfig())
	config.Impersonate.UserName = Collector
	deleter, err := client.New(config, client.Options{Mapper: mgr.GetRESTMapper()})
	if err != nil {
		return err
	}
	ours := v1alpha1.SchemeGroupVersion.WithKind
	chain := []schema.GroupVersionKind{ours("Squad"), ours("GameServerSet"), ours("GameServer"), corev1.SchemeGroupVersion.WithKind("Pod")}
	for i, dependent := range chain[1:] {
		c := &collector{mgr.GetClient(), deleter, mgr.GetAPIReader(), chain[i], dependent}
		err = errors.Join(err, c.addTo(ctx, mgr))
	}
	return err
}

func (c *collector) addTo(ctx context.Context, mgr manager.Manager) error {
	itself := func(_ context.Context, o client.Object) []ownerKey {
		return []ownerKey{{client.ObjectKeyFromObject(o), o.GetUID()}}
	}
	itsOwner := func(_ context.Context, o client.Object) []ownerKey {
		if ref := metav1.GetControllerOf(o); ref != nil && schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind) == c.owner {
			return []ownerKey{{client.ObjectKey{Namespace: o.GetNamespace(), Name: ref.Name}, ref.UID}}
		}
		return nil
	}
	return errors.Join(
		mgr.GetFieldIndexer().IndexField(ctx, metadataOf(c.dependent), controllerIndex, func(o client.Object) []string {
			if ref := metav1.GetControllerOf(o); ref != nil {
				return []string{string(ref.UID)}
			}
			return nil
		}),
		builder.TypedControllerManagedBy[ownerKey](mgr).Named("simulated-collector-"+c.owner.Kind).
			Watches(metadataOf(c.owner), handler.TypedEnqueueRequestsFromMapFunc(itself)).
			Watches(metadataOf(c.dependent), handler.TypedEnqueueRequestsFromMapFunc(itsOwner)).
			Complete(c),
	)
}

func (c *collector) Reconcile(ctx context.Context, key ownerKey) (reconcile.Result, error) {
	// The cache spares most owners a live read, but may not show a new one yet.
	var owner *metav1.PartialObjectMetadata
	for _, reader := range []client.Reader{c.client, c.live} {
		owner = metadataOf(c.owner)
		if err := reader.Get(ctx, key.ObjectKey, owner); client.IgnoreNotFound(err) != nil {
			return reconcile.Result{}, err
		}
		if owner.UID == key.uid && owner.DeletionTimestamp == nil {
			return reconcile.Result{}, nil
		}
	}
	finalizer := ""
	if owner.UID == key.uid {
		i := slices.IndexFunc(owner.Finalizers, func(f string) bool {
			return f == metav1.FinalizerOrphanDependents || f == metav1.FinalizerDeleteDependents
		})
		if i < 0 {
			return reconcile.Result{}, nil
		}
		finalizer = owner.Finalizers[i]
	}

	dependents := &metav1.PartialObjectMetadataList{}
	dependents.SetGroupVersionKind(c.dependent)
	err := c.client.List(ctx, dependents, client.MatchingFields{controllerIndex: string(key.uid)})
	for i := range dependents.Items {
		err = errors.Join(err, ignoreStale(c.collect(ctx, &dependents.Items[i], key.uid, finalizer)))
	}
	if err == nil && finalizer != "" && len(dependents.Items) == 0 {
		err = ignoreStale(c.patch(ctx, owner, func() { controllerutil.RemoveFinalizer(owner, finalizer) }))
	}
	return reconcile.Result{}, err
}

// collect deletes or frees a dependent, as the finalizer on its owner asks.
func (c *collector) collect(ctx context.Context, dependent *metav1.PartialObjectMetadata, owner types.UID, finalizer string) error {
	policy := metav1.DeletePropagationBackground
	switch {
	case finalizer == metav1.FinalizerOrphanDependents:
		return c.patch(ctx, dependent, func() {
			dependent.OwnerReferences = slices.DeleteFunc(dependent.OwnerReferences, func(r metav1.OwnerReference) bool { return r.UID == owner })
		})
	case dependent.DeletionTimestamp != nil:
		return nil
	case finalizer == metav1.FinalizerDeleteDependents && c.dependent.Group == c.owner.Group:
		// Not for a Pod, whose finalizer no collector here would remove.
		policy = metav1.DeletePropagationForeground
	}
	return c.deleter.Delete(ctx, dependent, client.PropagationPolicy(policy),
		client.Preconditions{UID: &dependent.UID, ResourceVersion: &dependent.ResourceVersion})
}

func (c *collector) patch(ctx context.Context, o *metav1.PartialObjectMetadata, edit func()) error {
	patch := client.MergeFromWithOptions(o.DeepCopy(), client.MergeFromWithOptimisticLock{})
	edit()
	return c.client.Patch(ctx, o, patch)
}

func metadataOf(kind schema.GroupVersionKind) *metav1.PartialObjectMetadata {
	o := &metav1.PartialObjectMetadata{}
	o.SetGroupVersionKind(kind)
	return o
}
