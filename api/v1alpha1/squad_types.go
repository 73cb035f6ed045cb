package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Squad keeps a fleet of game servers running, and rolls it to new builds without ending a match.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:resource:shortName=sqd,categories=squadron
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="metadata.name may have at most 63 characters"
// +kubebuilder:printcolumn:name="Scheduling",type=string,JSONPath=`.spec.scheduling`
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Current",type=integer,JSONPath=`.status.replicas`
// +kubebuilder:printcolumn:name="Up-to-date",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="Available",type=integer,JSONPath=`.status.availableReplicas`
// +kubebuilder:printcolumn:name="Allocated",type=integer,JSONPath=`.status.allocatedReplicas`
// +kubebuilder:printcolumn:name="Draining",type=integer,JSONPath=`.status.drainingReplicas`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type Squad struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the fleet that you want.
	// +required
	Spec SquadSpec `json:"spec"`

	// Status is the fleet as last counted.
	// +kubebuilder:default={}
	Status SquadStatus `json:"status"`
}

// SquadList is a list of Squads.
//
// +kubebuilder:object:root=true
type SquadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Squad `json:"items"`
}

// SquadSpec describes a fleet.
type SquadSpec struct {
	// Replicas is the number of servers to keep. Servers with players stay above it until they empty.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Replicas int32 `json:"replicas"`

	// Strategy is how a new template is rolled out.
	// +kubebuilder:default={}
	Strategy SquadStrategy `json:"strategy,omitempty"`

	// Scheduling is how new servers are placed, and which go first in a scale-down. A change starts no
	// rollout.
	// +kubebuilder:default=MostAllocated
	Scheduling SchedulingStrategy `json:"scheduling,omitempty"`

	// Template describes each server. Any change starts a rollout.
	// +required
	Template GameServerTemplateSpec `json:"template"`

	// RevisionHistoryLimit is the number of old, empty sets to keep for rollbacks.
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=0
	RevisionHistoryLimit *int32 `json:"revisionHistoryLimit,omitempty"`

	// Paused holds rollouts and rollbacks. Scaling and replacement go on.
	Paused bool `json:"paused,omitempty"`

	// RollbackTo restores an earlier revision's template, and is then cleared.
	RollbackTo *RollbackConfig `json:"rollbackTo,omitempty"`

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

	// ProgressDeadlineSeconds is how long new servers may go without one more becoming ready before the
	// rollout fails. Time spent paused, at a threshold or waiting for matches does not count.
	// +kubebuilder:default=600
	// +kubebuilder:validation:Minimum=1
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`

	// UpdatePolicy is what an in-place strategy does with a change that cannot be made in place.
	// Destroy replaces the servers; DoNotDestroy stalls the rollout.
	// +kubebuilder:default=Destroy
	UpdatePolicy UpdatePolicy `json:"updatePolicy,omitempty"`
}

// UpdatePolicy is what to do with a change that cannot be made in place.
//
// +kubebuilder:validation:Enum=Destroy;DoNotDestroy
type UpdatePolicy string

// The update policies.
const (
	Destroy      UpdatePolicy = "Destroy"
	DoNotDestroy UpdatePolicy = "DoNotDestroy"
)

// RollbackConfig chooses a revision to return to.
type RollbackConfig struct {
	// Revision is the revision's number; 0 means the previous one.
	// +kubebuilder:validation:Minimum=0
	Revision int64 `json:"revision"`
}

// SquadStrategyType is a way to roll out a template.
//
// +kubebuilder:validation:Enum=Recreate;RollingUpdate;CanaryUpdate;InplaceUpdate
type SquadStrategyType string

// The rollout strategies.
const (
	RecreateSquadStrategyType      SquadStrategyType = "Recreate"
	RollingUpdateSquadStrategyType SquadStrategyType = "RollingUpdate"
	CanaryUpdateSquadStrategyType  SquadStrategyType = "CanaryUpdate"
	InplaceUpdateSquadStrategyType SquadStrategyType = "InplaceUpdate"
)

// SquadStrategy is how a new template is rolled out. Only the block that matches Type is read.
type SquadStrategy struct {
	// Type chooses the strategy. RollingUpdate replaces servers a few at a time. Recreate starts no
	// new server until the old Pods are gone. CanaryUpdate stops at a threshold. InplaceUpdate changes
	// images, CPU and memory in the running Pods, up to a threshold.
	// +kubebuilder:default=RollingUpdate
	Type SquadStrategyType `json:"type,omitempty"`

	// RollingUpdate bounds a rolling update.
	// +kubebuilder:default={}
	RollingUpdate *RollingUpdateSquad `json:"rollingUpdate,omitempty"`

	// CanaryUpdate configures a canary.
	CanaryUpdate *CanaryUpdateSquad `json:"canaryUpdate,omitempty"`

	// InplaceUpdate configures an in-place update.
	InplaceUpdate *InplaceUpdateSquad `json:"inplaceUpdate,omitempty"`

	// AbortOnFailure returns the fleet to the last good revision when the progress deadline passes or
	// new servers keep failing. The template is left as you wrote it.
	// +kubebuilder:default=true
	AbortOnFailure *bool `json:"abortOnFailure,omitempty"`
}

// RollingUpdateSquad bounds a rolling update. If both bounds come to 0, MaxUnavailable is 1.
type RollingUpdateSquad struct {
	// MaxUnavailable is how far below replicas the ready, in-service servers may go: a number, or a
	// percentage, which rounds down.
	// +kubebuilder:default="25%"
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[0-9]{1,2})%$')",message="must be a number from 0 to 100000, or a percentage from 0% to 100%"
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable"`

	// MaxSurge is how far above replicas the servers may go: a number, or a percentage, which rounds up.
	// +kubebuilder:default="25%"
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^[0-9]{1,4}%$')",message="must be a number from 0 to 100000, or a percentage"
	MaxSurge *intstr.IntOrString `json:"maxSurge"`
}

// GameServerStrategyType is how a canary takes over from an old server.
//
// +kubebuilder:validation:Enum=createFirst;deleteFirst;inplace;""
type GameServerStrategyType string

// The kinds of canary.
const (
	DeleteFirstGameServerStrategyType GameServerStrategyType = "deleteFirst"
	CreateFirstGameServerStrategyType GameServerStrategyType = "createFirst"
	InplaceGameServerStrategyType     GameServerStrategyType = "inplace"
)

// CanaryUpdateSquad configures a canary.
type CanaryUpdateSquad struct {
	// Type is createFirst (surge 25%, unavailable 0), deleteFirst or inplace (surge 0, unavailable 25%).
	// +kubebuilder:default=createFirst
	Type GameServerStrategyType `json:"type"`

	// Threshold is how many servers, in total, run the new template: a number, or a percentage, which
	// rounds up. 0, the default, holds the rollout. It is reset to 0 when a rollout completes.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[0-9]{1,2})%$')",message="must be a number from 0 to 100000, or a percentage from 0% to 100%"
	Threshold *intstr.IntOrString `json:"threshold"`

	// Steps are thresholds to pass in order, after which the rollout goes all the way. They take the
	// place of Threshold, and their progress is kept in the status.
	// +kubebuilder:validation:MaxItems=32
	Steps []RolloutStep `json:"steps,omitempty"`
}

// InplaceUpdateSquad configures an in-place update.
type InplaceUpdateSquad struct {
	// Threshold is how many servers, in total, run the new template: a number, or a percentage, which
	// rounds up. 0, the default, holds the rollout. It is reset to 0 when a rollout completes.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[0-9]{1,2})%$')",message="must be a number from 0 to 100000, or a percentage from 0% to 100%"
	Threshold *intstr.IntOrString `json:"threshold"`

	// Steps are thresholds to pass in order, after which the rollout goes all the way. They take the
	// place of Threshold, and their progress is kept in the status.
	// +kubebuilder:validation:MaxItems=32
	Steps []RolloutStep `json:"steps,omitempty"`
}

// RolloutStep is one stop on the way to a new template.
type RolloutStep struct {
	// Threshold is how many servers, in total, run the new template at this step: a number, or a
	// percentage, which rounds up.
	// +required
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^(100|[0-9]{1,2})%$')",message="must be a number from 0 to 100000, or a percentage from 0% to 100%"
	Threshold intstr.IntOrString `json:"threshold"`

	// PauseSeconds is how long to stay once those servers are ready. Without it, the rollout stays until
	// the annotation carrier.ocgi.dev/promote gets a new value.
	// +kubebuilder:validation:Minimum=0
	PauseSeconds *int32 `json:"pauseSeconds,omitempty"`
}
