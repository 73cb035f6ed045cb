package autoscaler

import (
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// The first change is written at once. Those that follow within these times share a write, which leaves
// the API server to the allocations in a burst.
const (
	resizePace = 100 * time.Millisecond
	reportPace = time.Second
)

// written is when an autoscaler's size, and its status, were last written.
type written struct{ resizedAt, reportedAt time.Time }

// writes are what a decision takes.
type writes struct {
	// report is a write of the autoscaler's status, and scale one of the Squad's replicas.
	report, scale bool
	// resizes is set if either of them changes the size.
	resizes bool
	// dueIn is 0 unless they must wait.
	dueIn time.Duration
}

func planWrites(seen observation, next *v1alpha1.SquadAutoscalerStatus, last written) (w writes) {
	stored := &seen.autoscaler.Status
	w.report = !equality.Semantic.DeepEqual(stored, next)
	w.scale = next.DesiredReplicas != nil && *next.DesiredReplicas != seen.squad.Spec.Replicas
	w.resizes = w.scale || !ptr.Equal(stored.DesiredReplicas, next.DesiredReplicas)
	switch {
	case w.resizes || stored.ObservedGeneration != next.ObservedGeneration:
		w.dueIn = max(0, last.resizedAt.Add(resizePace).Sub(seen.now))
	case w.report:
		w.dueIn = max(0, last.reportedAt.Add(reportPace).Sub(seen.now))
	}
	return w
}
