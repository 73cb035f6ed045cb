package v1alpha1

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// AllocationState is how a server is taken.
//
// +kubebuilder:validation:Enum=Allocated;Reserved
type AllocationState string

// The ways in which a server is taken.
const (
	// Allocated means that the server has been given to a match.
	Allocated AllocationState = "Allocated"
	// Reserved means that the game holds the server for a match that may come.
	Reserved AllocationState = "Reserved"
)

// Allocation is the claim of a match on a server.
//
// +structType=atomic
// +kubebuilder:validation:XValidation:rule="!has(self.reservedUntil) || self.state == 'Reserved'",message="only a reservation has reservedUntil"
type Allocation struct {
	// State is Allocated, or Reserved by the game.
	// +required
	State AllocationState `json:"state"`

	// ID changes with each allocation, so that the end of one match does not free the next.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=64
	ID string `json:"id"`

	// Time is when the latest allocation or reservation was made, with six decimals.
	// +required
	Time metav1.MicroTime `json:"time"`

	// ReservedUntil is when a reservation ends, with six decimals. Without it, it lasts until the
	// game ends it.
	ReservedUntil *metav1.MicroTime `json:"reservedUntil,omitempty"`

	// Labels came with the request. The game sees them over the server's own.
	// +kubebuilder:validation:MaxProperties=256
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations came with the request. The game sees them over the server's own.
	// +kubebuilder:validation:MaxProperties=256
	Annotations map[string]string `json:"annotations,omitempty"`
}

// EffectiveLabels returns a copy of the server's labels, with those of its allocation over them.
func (s *GameServer) EffectiveLabels() map[string]string {
	if s.Status.Allocation == nil {
		return overlaid(s.Labels, nil)
	}
	return overlaid(s.Labels, s.Status.Allocation.Labels)
}

// EffectiveAnnotations returns a copy of the server's annotations, with those of its allocation
// over them.
func (s *GameServer) EffectiveAnnotations() map[string]string {
	if s.Status.Allocation == nil {
		return overlaid(s.Annotations, nil)
	}
	return overlaid(s.Annotations, s.Status.Allocation.Annotations)
}

func overlaid(under, over map[string]string) map[string]string {
	both := make(map[string]string, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}
