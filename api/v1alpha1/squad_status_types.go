package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SquadStatus is a fleet as last counted.
type SquadStatus struct {
	// Replicas is the number of servers that have neither ended nor been deleted.
	// +kubebuilder:default=0
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number that are ready. It includes those out of service, unless
	// excludeConstraints is set.
	// +kubebuilder:default=0
	ReadyReplicas int32 `json:"readyReplicas"`

	// UpdatedReplicas is the number that have the current template.
	// +kubebuilder:default=0
	UpdatedReplicas int32 `json:"updatedReplicas"`

	// ObservedGeneration is the generation that this status answers.
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration"`

	// Conditions say whether the fleet is whole and up to date, and if not, why.
	// +listType=map
	// +listMapKey=type
	Conditions []SquadCondition `json:"conditions,omitempty"`

	// Selector selects the fleet's Pods, in string form.
	Selector string `json:"selector,omitempty"`

	Tally `json:",inline"`

	// Rollout is the position of the latest rollout.
	Rollout RolloutStatus `json:"rollout,omitzero"`
}

// RolloutStatus is the position of a rollout.
type RolloutStatus struct {
	// Set names the set that is being rolled out, or was last.
	Set string `json:"set,omitempty"`

	// Fallback names the last good set before it, to which an abort returns.
	Fallback string `json:"fallback,omitempty"`

	// StartedAt is when the rollout began.
	StartedAt *metav1.Time `json:"startedAt,omitempty"`

	// Step is the number of steps passed.
	// +kubebuilder:validation:Minimum=0
	Step int32 `json:"step,omitempty"`

	// StepReachedAt is when the present step's pause began.
	StepReachedAt *metav1.Time `json:"stepReachedAt,omitempty"`

	// Full is set after a rollback or a full promotion: thresholds and steps no longer apply.
	Full bool `json:"full,omitempty"`

	// Serving is the number of new servers that were serving when last counted.
	Serving int32 `json:"serving,omitempty"`

	// WaitingSince is when the progress deadline began to run. It is absent while it does not.
	WaitingSince *metav1.Time `json:"waitingSince,omitempty"`

	// CompletedAt is when the rollout completed.
	CompletedAt *metav1.Time `json:"completedAt,omitempty"`

	// ResetPending is set from then until a plain threshold has gone back to 0.
	ResetPending bool `json:"resetPending,omitempty"`

	// Abort is present if the rollout was aborted.
	Abort *RolloutAbort `json:"abort,omitempty"`

	// RollbackSet names the set that a rollback is about to return to.
	RollbackSet string `json:"rollbackSet,omitempty"`

	// Handled holds the last values seen of the annotations that steer a rollout.
	Handled RolloutRequests `json:"handled,omitzero"`
}

// RolloutAbort is why a rollout was aborted.
type RolloutAbort struct {
	// Reason is the cause in one word.
	Reason string `json:"reason"`

	// Message is the cause in a sentence.
	Message string `json:"message"`
}

// RolloutRequests holds the values of the annotations that steer a rollout.
type RolloutRequests struct {
	// Promote is the value of carrier.ocgi.dev/promote.
	Promote string `json:"promote,omitempty"`

	// PromoteFull is the value of carrier.ocgi.dev/promote-full.
	PromoteFull string `json:"promoteFull,omitempty"`

	// Retry is the value of carrier.ocgi.dev/retry.
	Retry string `json:"retry,omitempty"`
}

// SquadConditionType names a condition of a Squad.
type SquadConditionType string

// The conditions of a Squad. Ready, Reconciling and Stalled follow kstatus.
const (
	SquadProgressing     SquadConditionType = "Progressing"
	SquadReplicaFailure  SquadConditionType = "ReplicaFailure"
	SquadReady           SquadConditionType = "Ready"
	SquadReconciling     SquadConditionType = "Reconciling"
	SquadStalled         SquadConditionType = "Stalled"
	SquadInPlace         SquadConditionType = "InPlace"
	SquadInvalidSelector SquadConditionType = "InvalidSelector"
)

// SquadCondition is one fact about a Squad.
type SquadCondition struct {
	// Type is the condition's name.
	// +required
	Type SquadConditionType `json:"type"`

	// Status is True, False or Unknown.
	// +required
	Status corev1.ConditionStatus `json:"status"`

	// LastUpdateTime is when anything in the condition last changed.
	LastUpdateTime metav1.Time `json:"lastUpdateTime"`

	// LastTransitionTime is when Status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`

	// Reason is the cause in one word.
	Reason string `json:"reason"`

	// Message is the cause in a sentence.
	Message string `json:"message"`
}

// Condition returns the named condition, or nil.
func (s *SquadStatus) Condition(name SquadConditionType) *SquadCondition {
	for i := range s.Conditions {
		if s.Conditions[i].Type == name {
			return &s.Conditions[i]
		}
	}
	return nil
}
