package autoscaler

import (
	"context"
	"fmt"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/status"
)

// act writes the last decision, or says when that is due.
//
// The status goes first, both ways, since the Squad runs at the greater of the two. Growing, the Squad
// is then proof against a manifest with a small replicas before it has the new servers. Shrinking, the
// conditional write shows that the autoscaler was neither edited nor deleted meanwhile.
func (r *Reconciler) act(ctx context.Context, key client.ObjectKey, seen observation, n *notes) (time.Duration, error) {
	next := &n.last.status
	w := planWrites(seen, next, n.written)
	if !w.scale {
		n.refusal = ""
	}
	if w.dueIn > 0 {
		return w.dueIn, nil
	}
	if w.report {
		body := &v1alpha1.SquadAutoscaler{ObjectMeta: status.Identity(seen.autoscaler), Status: *next.DeepCopy()}
		err := r.writes.Write(key, body, func() error { return r.Client.Status().Update(ctx, body) })
		if inflight.Stale(err) {
			return inflight.Patience, nil
		}
		n.written.reportedAt = seen.now
		if err != nil {
			n.written.resizedAt = seen.now
			return 0, fmt.Errorf("writing the status of %s: %w", body.Name, err)
		}
	}
	if w.resizes {
		n.written.resizedAt = seen.now
	}
	if !w.scale {
		return 0, nil
	}
	if err := inflight.IgnoreStale(r.scale(ctx, seen.squad, *next.DesiredReplicas)); err != nil {
		n.refusal = err.Error()
		return 0, fmt.Errorf("scaling the Squad: %w", err)
	}
	n.refusal = ""
	ctrl.LoggerFrom(ctx).V(1).Info("Scaled the Squad", "replicas", *next.DesiredReplicas, "policy", next.Policy)
	return resizePace, nil
}

// scale names no version: in a burst the Squad's status changes too often for that.
func (r *Reconciler) scale(ctx context.Context, squad *v1alpha1.Squad, replicas int32) error {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, replicas))
	return r.Client.SubResource("scale").Patch(ctx, &v1alpha1.Squad{ObjectMeta: status.Identity(squad)}, patch, client.WithSubResourceBody(&autoscalingv1.Scale{}))
}
