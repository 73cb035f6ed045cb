package autoscaler

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// steps bounds the peaks in a status: times are rounded up to this part of the delay.
const steps = 16

// remember records the size that is needed now, and returns the largest that was needed within the
// scale-in delay. The record is in the status, so the delay runs on through a restart.
func (p *planner) remember(needed int32) int32 {
	p.status.NeededReplicas = needed
	delay := seconds(ptr.Deref(p.spec.ScaleInDelaySeconds, 0))
	if delay == 0 {
		return needed
	}
	step := (delay/steps + time.Second - 1).Truncate(time.Second)
	stamp := metav1.NewTime(p.now.Add(step - 1).Truncate(step))

	keep := func(peak v1alpha1.Peak) {
		// A longer delay, since edited, or another leader's clock may have put the time further ahead.
		if peak.LastNeeded.After(stamp.Time) {
			peak.LastNeeded = stamp
		}
		peaks := p.status.Peaks
		covered := len(peaks) > 0 && !peak.LastNeeded.After(peaks[len(peaks)-1].LastNeeded.Time)
		if peak.Replicas > needed && !covered && p.clock.Awaits(peak.LastNeeded.Add(delay)) {
			p.status.Peaks = append(p.status.Peaks, peak)
		}
	}
	for _, peak := range p.last.Peaks {
		keep(peak)
	}
	keep(v1alpha1.Peak{Replicas: p.last.NeededReplicas, LastNeeded: stamp})
	if len(p.status.Peaks) == 0 {
		return needed
	}
	return p.status.Peaks[0].Replicas
}
