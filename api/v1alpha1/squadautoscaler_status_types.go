package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// SquadAutoscalerStatus is an autoscaler's last decision, and its causes.
type SquadAutoscalerStatus struct {
	// ObservedGeneration is the generation that this status answers.
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration"`

	// DesiredReplicas is the decision. The Squad does not shrink below it, whatever its own spec says.
	// It is absent while the autoscaler has no Squad to size.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	DesiredReplicas *int32 `json:"desiredReplicas,omitempty"`

	// Policy names the policy that asks for the most, if any asks for as many as are in use.
	Policy string `json:"policy,omitempty"`

	// LastScaleTime is when the decision last changed.
	LastScaleTime *metav1.Time `json:"lastScaleTime,omitempty"`

	// Policies say what each policy asks for, and why.
	// +listType=atomic
	Policies []PolicyStatus `json:"policies,omitempty"`

	// NeededReplicas is the size that starts the scale-in delay when it is no longer needed.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	NeededReplicas int32 `json:"neededReplicas,omitempty"`

	// Peaks are the larger sizes that were needed within the scale-in delay, oldest and largest first.
	// +listType=atomic
	Peaks []Peak `json:"peaks,omitempty"`

	// Waiting is what each replica of the allocator says of the callers who wait for a server.
	Waiting map[string]WaitingCallers `json:"waiting,omitempty"`

	// Conditions say whether every policy works, and what set the size.
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// PolicyStatus is what one policy asks for.
type PolicyStatus struct {
	// Name is the policy's name.
	// +required
	Name string `json:"name"`

	// Replicas is the size that it asks for. It is absent while it asks for nothing.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Replicas *int32 `json:"replicas,omitempty"`

	// Reason is the policy's state in one word.
	Reason string `json:"reason"`

	// Message is the cause in a sentence.
	Message string `json:"message"`
}

// Peak is a size that is no longer needed.
type Peak struct {
	// Replicas is the size.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Replicas int32 `json:"replicas"`

	// LastNeeded is when the scale-in delay began for it, rounded up.
	// +required
	LastNeeded metav1.Time `json:"lastNeeded"`
}

// WaitingCallers is one allocator replica's count of the callers who wait for a Squad.
type WaitingCallers struct {
	// Callers is how many wait.
	// +required
	// +kubebuilder:validation:Minimum=0
	Callers int32 `json:"callers"`

	// Expires is when the count lapses, unless the replica renews it.
	// +required
	Expires metav1.Time `json:"expires"`
}

// The conditions of a SquadAutoscaler. Ready, Reconciling and Stalled follow kstatus.
const (
	AutoscalerReady       = "Ready"
	AutoscalerReconciling = "Reconciling"
	AutoscalerStalled     = "Stalled"
	// AutoscalerLimited is present while maxReplicas keeps the Squad smaller than is asked for.
	AutoscalerLimited = "ScalingLimited"
)
