package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GameServerSet keeps a number of like servers running. A Squad has one for each of its templates.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:resource:shortName=gss;gsset,categories=squadron
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="metadata.name may have at most 63 characters"
// +kubebuilder:printcolumn:name="Scheduling",type=string,JSONPath=`.spec.scheduling`
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Current",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="Available",type=integer,JSONPath=`.status.availableReplicas`
// +kubebuilder:printcolumn:name="Allocated",type=integer,JSONPath=`.status.allocatedReplicas`
// +kubebuilder:printcolumn:name="Draining",type=integer,JSONPath=`.status.drainingReplicas`
// +kubebuilder:printcolumn:name="Revision",type=string,JSONPath=`.metadata.annotations.carrier\.ocgi\.dev/revision`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Image",type=string,priority=1,JSONPath=`.spec.template.spec.template.spec.containers[0].image`
type GameServerSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the servers that you want.
	// +required
	Spec GameServerSetSpec `json:"spec"`

	// Status is the servers as last counted.
	// +kubebuilder:default={}
	Status GameServerSetStatus `json:"status"`
}

// GameServerSetList is a list of GameServerSets.
//
// +kubebuilder:object:root=true
type GameServerSetList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GameServerSet `json:"items"`
}

// GameServerSetSpec describes a set of servers.
type GameServerSetSpec struct {
	// Replicas is the number of servers to keep.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Replicas int32 `json:"replicas"`

	// Scheduling is how new servers are placed, and which go first in a scale-down.
	// +kubebuilder:default=MostAllocated
	Scheduling SchedulingStrategy `json:"scheduling,omitempty"`

	// Template describes each server. A change reaches only the servers made after it.
	// +required
	Template GameServerTemplateSpec `json:"template"`

	// Selector is published in the status, for autoscalers. Ownership is by owner reference.
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// ExcludeConstraints stops out-of-service servers from counting as replicas, so that they are
	// replaced while they drain. The default is false.
	ExcludeConstraints *bool `json:"excludeConstraints,omitempty"`

	// Priorities break ties in a scale-down: what sorts first goes first.
	// +kubebuilder:validation:MaxItems=16
	Priorities []Priority `json:"priorities,omitempty"`

	// AllocationOverflow holds labels and annotations for allocated servers that drain.
	AllocationOverflow *AllocationOverflow `json:"allocationOverflow,omitempty"`

	// TerminationPolicy is what deleting this object does. Drain waits for the matches to end, Delete ends
	// them, and DoNotTerminate refuses the deletion unless the namespace is going.
	// +kubebuilder:default=Drain
	TerminationPolicy TerminationPolicy `json:"terminationPolicy,omitempty"`

	// Successor is set by a Squad in an in-place update. It names the set to which surplus servers
	// move, while that set has room, instead of being deleted.
	// +kubebuilder:validation:MaxLength=63
	Successor string `json:"successor,omitempty"`

	// IncomingReplicas is set by a Squad in an in-place update. This many of Replicas are kept free
	// for servers that will move here.
	// +kubebuilder:validation:Minimum=0
	IncomingReplicas int32 `json:"incomingReplicas,omitempty"`

	// Outgoing is set by a Squad that is rolling away from this set. The set then creates no servers, so
	// that one that ends is succeeded by the new revision.
	Outgoing bool `json:"outgoing,omitempty"`
}

// CountsDraining reports whether out-of-service servers count as replicas. Those that wait for an
// in-place update always do, since they will serve again.
func (s *GameServerSetSpec) CountsDraining() bool {
	return s.ExcludeConstraints == nil || !*s.ExcludeConstraints || s.Successor != ""
}

// Counts reports whether a live server counts as one of the set's replicas.
func (s *GameServerSetSpec) Counts(server *GameServer) bool {
	return server.InService() || s.CountsDraining() && !server.IsDisplaced()
}

// Counted is the number of servers that, by a status of the set, count as replicas.
func (s *GameServerSetSpec) Counted(status *GameServerSetStatus) int32 {
	if s.CountsDraining() {
		return status.Replicas - status.DisplacedReplicas
	}
	return status.Replicas - status.DrainingReplicas
}

// GameServerSetStatus is a set's servers as last counted.
type GameServerSetStatus struct {
	// Replicas is the number of servers that have neither ended nor been deleted.
	// +kubebuilder:default=0
	Replicas int32 `json:"replicas"`

	// ReadyReplicas is the number that are ready. It includes those out of service, unless
	// excludeConstraints is set.
	// +kubebuilder:default=0
	ReadyReplicas int32 `json:"readyReplicas"`

	// ObservedGeneration is the generation that this status answers.
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration"`

	// Conditions say whether the set is whole, and if not, why.
	// +listType=map
	// +listMapKey=type
	Conditions []GameServerSetCondition `json:"conditions,omitempty"`

	// Selector selects the set's Pods, in string form.
	Selector string `json:"selector,omitempty"`

	Tally `json:",inline"`

	// Failures is present while new servers fail and none has stayed up.
	Failures *FailureStreak `json:"failures,omitempty"`
}

// FailureStreak is a run of early failures, from which a set works out its back-off.
type FailureStreak struct {
	// Rounds counts how often the replacements of failed servers have failed in turn.
	Rounds int32 `json:"rounds"`

	// First is when the first round failed.
	First metav1.Time `json:"first"`

	// Last is when the latest round failed.
	Last metav1.Time `json:"last"`

	// Reason is the cause of the latest, in one word.
	Reason string `json:"reason,omitempty"`

	// Message is the cause of the latest.
	Message string `json:"message,omitempty"`
}

// GameServerSetConditionType names a condition of a set.
type GameServerSetConditionType string

// The conditions of a set.
const (
	GameServerSetReplicaFailure    GameServerSetConditionType = "ReplicaFailure"
	GameServerSetScalingInProgress GameServerSetConditionType = "ScalingInProgress"
	GameServerSetReady             GameServerSetConditionType = "Ready"
	GameServerSetStalled           GameServerSetConditionType = "Stalled"
	GameServerSetInvalidSelector   GameServerSetConditionType = "InvalidSelector"
)

// ReasonServersFailing on ReplicaFailure means that the template's servers keep failing.
const ReasonServersFailing = "ServersFailing"

// GameServerSetCondition is one fact about a set.
type GameServerSetCondition struct {
	// Type is the condition's name.
	// +required
	Type GameServerSetConditionType `json:"type"`

	// Status is True, False or Unknown.
	// +required
	Status corev1.ConditionStatus `json:"status"`

	// LastTransitionTime is when Status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`

	// Reason is the cause in one word.
	Reason string `json:"reason"`

	// Message is the cause in a sentence.
	Message string `json:"message"`
}

// Condition returns the named condition, or nil.
func (s *GameServerSetStatus) Condition(name GameServerSetConditionType) *GameServerSetCondition {
	for i := range s.Conditions {
		if s.Conditions[i].Type == name {
			return &s.Conditions[i]
		}
	}
	return nil
}
