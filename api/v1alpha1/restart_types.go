package v1alpha1

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Restart is the change from one of the game's processes to the next, as the kubelet reports it: in
// whole seconds. By it the sidecar tells which of them said what it has yet to write.
type Restart struct {
	// ExitTime is when the earlier process ended.
	// +required
	ExitTime metav1.Time `json:"exitTime"`

	// StartTime is when the next one started. It is absent until then.
	StartTime *metav1.Time `json:"startTime,omitempty"`
}

// Compare places something that the game said. It is negative if the earlier process said it,
// positive if the next one did, and 0 if the time cannot tell.
func (r *Restart) Compare(said time.Time) int {
	said = said.Truncate(time.Second)
	if r.StartTime != nil && said.Before(r.StartTime.Time) {
		return -1
	}
	return said.Compare(r.ExitTime.Time)
}
