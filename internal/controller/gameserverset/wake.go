package gameserverset

import (
	"context"
	"reflect"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// pace is how long a set lets changes gather. A pass costs time in proportion to the set's size, so
// the pace grows with it, and the share of time spent in passes does not.
func pace(set *v1alpha1.GameServerSet) time.Duration {
	size := time.Duration(max(set.Spec.Replicas, set.Status.Replicas))
	return min(40*time.Millisecond+size*100*time.Microsecond, time.Second)
}

// wakeOwner queues a server's set: at once if the server needs replacing, else at the set's pace.
func (r *Reconciler) wakeOwner() handler.EventHandler {
	wake := func(ctx context.Context, object client.Object, q queue, urgent bool) {
		owner := inherit.Controller(object, v1alpha1.GameServerSetKind)
		if owner == nil {
			return
		}
		request := reconcile.Request{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: owner.Name}}
		// A set that is not in the cache is queued by its own event, when it comes.
		var set v1alpha1.GameServerSet
		if r.Client.Get(ctx, request.NamespacedName, &set, client.UnsafeDisableDeepCopy) != nil {
			return
		}
		if urgent {
			q.Add(request)
		} else {
			q.AddAfter(request, pace(&set))
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { wake(ctx, e.Object, q, false) },
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { wake(ctx, e.Object, q, true) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) {
			server := e.ObjectNew.(*v1alpha1.GameServer)
			wake(ctx, server, q, !server.IsLive() || isReleased(server))
			if !reflect.DeepEqual(e.ObjectOld.GetOwnerReferences(), server.OwnerReferences) {
				wake(ctx, e.ObjectOld, q, false)
			}
		},
	}
}
