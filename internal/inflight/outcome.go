package inflight

import (
	"errors"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// Refused reports whether the API server turned a write down for a reason other than a stale view, so
// that the write surely did not land.
func Refused(err error) bool {
	status, ok := errors.AsType[*apierrors.StatusError](err)
	return ok && status.Status().Code < http.StatusInternalServerError && !Stale(err)
}

// Stale reports whether a write failed because the object is no longer as it was read. An event is on
// its way then, so there is nothing to retry.
func Stale(err error) bool {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsNotFound(err) {
		// A missing namespace, or subresource, is NotFound too.
		details := status.Status().Details
		return details != nil && details.Name != "" && details.Kind != "namespaces"
	}
	return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err)
}

// IgnoreStale returns nil for an error that is Stale.
func IgnoreStale(err error) error {
	if Stale(err) {
		return nil
	}
	return err
}

// Unchanged makes a delete conditional on the very version that was judged.
func Unchanged(object client.Object) client.Preconditions {
	return client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())}
}

// Wait is a reconciler's result for writes that are not settled.
func Wait(err error) (reconcile.Result, error) {
	if err != nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: Patience}, nil
}

// From makes a merge patch that is conditional on the version from which it was worked out.
func From(before client.Object) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}

// Retries paces the passes that follow a failed write. The cap is low, so that a mended quota or
// admission rule is soon noticed.
func Retries() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](250*time.Millisecond, time.Minute)
}
