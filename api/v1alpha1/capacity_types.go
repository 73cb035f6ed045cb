package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Limits on a list, as in its schema.
const (
	MaxListCapacity    = 1000
	MaxListValueLength = 256
)

// MaxListBytes bounds all of a server's lists together, as JSON. A status too large to store would hold up
// every later write.
const MaxListBytes = 512 << 10

// PlayersList is the list that holds the players tracked through Agones' alpha SDK.
const PlayersList = "connected-players"

// Counter counts something of which a server has a limited number, such as rooms.
type Counter struct {
	// Count is how many are in use.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	Count int64 `json:"count"`

	// Capacity is the most that Count can be.
	// +kubebuilder:default=1000
	// +kubebuilder:validation:Minimum=0
	Capacity int64 `json:"capacity"`
}

// CounterStatus is a counter that has changed since the game started.
type CounterStatus struct {
	Counter `json:",inline"`

	// LastGameWrite is when the game last changed the counter. Other writers keep it: it tells the
	// sidecar whether a write whose answer was lost has landed.
	LastGameWrite *metav1.MicroTime `json:"lastGameWrite,omitempty"`
}

// List is an ordered set of which a server holds a limited number, such as player IDs.
type List struct {
	// Capacity is the most values that the list takes. A list may be found above it, as when the game
	// and an allocation have both taken the last place.
	// +kubebuilder:default=1000
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	Capacity int64 `json:"capacity"`

	// Values are the list's members.
	// +listType=set
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:MaxLength=256
	Values []string `json:"values,omitempty"`
}

// ListStatus is a list that has changed since the game started.
type ListStatus struct {
	List `json:",inline"`

	// LastGameWrite is when the game last changed the list. Other writers keep it: it tells the
	// sidecar whether a write whose answer was lost has landed.
	LastGameWrite *metav1.MicroTime `json:"lastGameWrite,omitempty"`
}

// Players configures the player tracking of Agones' alpha SDK.
type Players struct {
	// InitialCapacity is how many players may connect, until the game sets another number.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000
	InitialCapacity int64 `json:"initialCapacity,omitempty"`
}
