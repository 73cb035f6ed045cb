package v1alpha1

import (
	"maps"
	"slices"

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

	// Labels came with the request. The game sees them over the server's own, until they have been
	// copied there.
	// +kubebuilder:validation:MaxProperties=1000
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations came with the request, and are treated as Labels are.
	// +kubebuilder:validation:MaxProperties=1000
	Annotations map[string]string `json:"annotations,omitempty"`

	// Keys are digests of the idempotency keys of the latest requests that the server was given to.
	// +kubebuilder:validation:MaxItems=1000
	Keys []string `json:"keys,omitempty"`

	// Receipts hold the latest ID written by each manager. They tell a manager whether a write whose
	// answer was lost has landed, even if the server has been allocated again since.
	// +kubebuilder:validation:MaxItems=16
	Receipts []string `json:"receipts,omitempty"`
}

// Limits on an allocation, as in its schema.
const (
	MaxAllocationMetadata = 1000
	MaxAllocationKeys     = 1000
	MaxAllocationReceipts = 16
)

// HoldsKey reports whether the server has an allocation that lasts, made with this digest of a key.
func (s *GameServer) HoldsKey(digest string) bool {
	return s.IsLive() && s.IsAllocated() && slices.Contains(s.Status.Allocation.Keys, digest)
}

// UncopiedMetadata returns what came with the server's allocation and has yet to be copied to its
// metadata. The maps are the server's own memory.
func (s *GameServer) UncopiedMetadata() (labels, annotations map[string]string) {
	allocation := s.Status.Allocation
	if allocation == nil || allocation.ID != "" && s.Annotations[CopiedAllocationAnnotation] == allocation.ID {
		return nil, nil
	}
	return allocation.Labels, allocation.Annotations
}

// EffectiveLabel looks up one of EffectiveLabels, without the copy.
func (s *GameServer) EffectiveLabel(key string) (string, bool) {
	labels, _ := s.UncopiedMetadata()
	value, ok := labels[key]
	if !ok {
		value, ok = s.Labels[key]
	}
	return value, ok
}

// EffectiveLabels returns a copy of the server's labels, with those of its allocation over them.
func (s *GameServer) EffectiveLabels() map[string]string {
	labels, _ := s.UncopiedMetadata()
	return overlaid(s.Labels, labels)
}

// EffectiveAnnotations returns a copy of the server's annotations, with those of its allocation
// over them.
func (s *GameServer) EffectiveAnnotations() map[string]string {
	_, annotations := s.UncopiedMetadata()
	return overlaid(s.Annotations, annotations)
}

func overlaid(under, over map[string]string) map[string]string {
	both := make(map[string]string, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}
