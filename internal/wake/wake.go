// Package wake turns the events of a watch into passes of a reconciler, at once or after a delay that lets
// many events share one pass.
package wake

import (
	"context"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Queue is a controller's queue.
type Queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// After has an object reconciled within the delay, which may be 0.
func After(q Queue, key client.ObjectKey, delay time.Duration) {
	q.AddAfter(reconcile.Request{NamespacedName: key}, delay)
}

// OnChange hears of every event as a pair: was is nil for a new object, and is is nil for a deleted one.
func OnChange[T client.Object](hear func(ctx context.Context, q Queue, was, is T)) handler.Funcs {
	var none T
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q Queue) { hear(ctx, q, none, e.Object.(T)) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q Queue) {
			hear(ctx, q, e.ObjectOld.(T), e.ObjectNew.(T))
		},
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q Queue) { hear(ctx, q, e.Object.(T), none) },
	}
}

// OnAny hears of the object of every event, as it was last seen.
func OnAny[T client.Object](hear func(ctx context.Context, q Queue, object T)) handler.Funcs {
	return handler.Funcs{
		CreateFunc: OnCreate(hear).CreateFunc,
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q Queue) { hear(ctx, q, e.ObjectNew.(T)) },
		DeleteFunc: OnDelete(hear).DeleteFunc,
	}
}

// OnCreate hears of new objects, and of all that are there when the controller starts.
func OnCreate[T client.Object](hear func(ctx context.Context, q Queue, object T)) handler.Funcs {
	return handler.Funcs{CreateFunc: func(ctx context.Context, e event.CreateEvent, q Queue) { hear(ctx, q, e.Object.(T)) }}
}

// OnDelete hears of deleted objects.
func OnDelete[T client.Object](hear func(ctx context.Context, q Queue, object T)) handler.Funcs {
	return handler.Funcs{DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q Queue) { hear(ctx, q, e.Object.(T)) }}
}
