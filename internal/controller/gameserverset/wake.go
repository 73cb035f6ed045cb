package gameserverset

import (
	"context"
	"reflect"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/wake"
)

// pace is how long a set lets changes gather. A pass costs time in proportion to the set's size, so
// the pace grows with it, and the share of time spent in passes does not.
func pace(set *v1alpha1.GameServerSet) time.Duration {
	size := time.Duration(max(set.Spec.Replicas, set.Status.Replicas))
	return min(40*time.Millisecond+size*100*time.Microsecond, time.Second)
}

func (r *Reconciler) serverChanged(_ context.Context, q wake.Queue, was, is *v1alpha1.GameServer) {
	switch {
	case was == nil:
		r.wakeOwner(q, is, false)
	case is == nil:
		r.wakeOwner(q, was, true)
	default:
		r.wakeOwner(q, is, !is.IsLive() || is.IsReleased())
		if !reflect.DeepEqual(was.OwnerReferences, is.OwnerReferences) {
			r.wakeOwner(q, was, false)
		}
	}
}

// wakeOwner queues a server's set: at once if the server needs replacing, else at the set's pace.
func (r *Reconciler) wakeOwner(q wake.Queue, server *v1alpha1.GameServer, urgent bool) {
	owner := inherit.Controller(server, v1alpha1.GameServerSetKind)
	if owner == nil {
		return
	}
	key := client.ObjectKey{Namespace: server.Namespace, Name: owner.Name}
	switch set := r.View.Sets.Get(key); {
	case set == nil: // it is queued by its own event, when that comes
	case urgent:
		wake.After(q, key, 0)
	default:
		wake.After(q, key, pace(set))
	}
}
