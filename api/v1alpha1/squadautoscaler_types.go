package v1alpha1

import (
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// SquadAutoscaler sets a Squad's replicas to the highest that any of its policies asks for.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=sqa,categories=squadron
// +kubebuilder:printcolumn:name="Squad",type=string,JSONPath=`.spec.squadName`
// +kubebuilder:printcolumn:name="Min",type=integer,JSONPath=`.spec.minReplicas`
// +kubebuilder:printcolumn:name="Max",type=integer,JSONPath=`.spec.maxReplicas`
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.status.desiredReplicas`
// +kubebuilder:printcolumn:name="Policy",type=string,JSONPath=`.status.policy`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
type SquadAutoscaler struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is how the Squad is to be sized.
	// +required
	Spec SquadAutoscalerSpec `json:"spec"`

	// Status is the last decision, and its causes.
	// +kubebuilder:default={}
	Status SquadAutoscalerStatus `json:"status"`
}

// SquadAutoscalerList is a list of SquadAutoscalers.
//
// +kubebuilder:object:root=true
type SquadAutoscalerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SquadAutoscaler `json:"items"`
}

// SquadAutoscalerSpec is how a Squad is to be sized.
//
// +kubebuilder:validation:XValidation:rule="self.minReplicas <= self.maxReplicas",message="minReplicas may not be above maxReplicas"
type SquadAutoscalerSpec struct {
	// SquadName names a Squad in the same namespace. It cannot be changed.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="squadName cannot be changed"
	SquadName string `json:"squadName"`

	// MinReplicas is the smallest size.
	// +kubebuilder:default=0
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	MinReplicas int32 `json:"minReplicas"`

	// MaxReplicas is the largest size. Lowering it takes effect at once.
	// +required
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	MaxReplicas int32 `json:"maxReplicas"`

	// ScaleInDelaySeconds is how long a size is kept after it was last needed. Growth is never delayed.
	// +kubebuilder:default=60
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	ScaleInDelaySeconds *int32 `json:"scaleInDelaySeconds,omitempty"`

	// Policies each ask for a size, and the highest wins. With none, the Squad gets a server for each
	// match and for each caller who waits.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	Policies []ScalingPolicy `json:"policies,omitempty"`
}

// ScalingPolicy asks for a size.
//
// +kubebuilder:validation:XValidation:rule="[has(self.buffer), has(self.counter), has(self.list), has(self.replicas), has(self.webhook)].exists_one(given, given)",message="give exactly one of buffer, counter, list, replicas and webhook"
// +kubebuilder:validation:XValidation:rule="!has(self.minReplicas) || !has(self.maxReplicas) || self.minReplicas <= self.maxReplicas",message="minReplicas may not be above maxReplicas"
type ScalingPolicy struct {
	// Name stands for the policy in the status.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
	Name string `json:"name"`

	// Buffer keeps servers available beside those that are allocated or reserved.
	Buffer *BufferPolicy `json:"buffer,omitempty"`

	// Counter keeps spare capacity in a counter.
	Counter *CapacityPolicy `json:"counter,omitempty"`

	// List keeps spare capacity in a list.
	List *CapacityPolicy `json:"list,omitempty"`

	// Replicas asks for a fixed size, as a rule within a schedule.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	Replicas *int32 `json:"replicas,omitempty"`

	// Webhook asks a service of yours, in the protocol of Agones' FleetAutoscaler.
	Webhook *WebhookPolicy `json:"webhook,omitempty"`

	// Schedule is when the policy applies. Without it, it always does.
	Schedule *Schedule `json:"schedule,omitempty"`

	// Exclusive sets the policies after this one aside, while this one applies and works.
	Exclusive bool `json:"exclusive,omitempty"`

	// MinReplicas is the least that this policy asks for while it applies.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	MinReplicas int32 `json:"minReplicas,omitempty"`

	// MaxReplicas is the most that this policy asks for.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	MaxReplicas *int32 `json:"maxReplicas,omitempty"`
}

// BufferPolicy keeps servers available.
type BufferPolicy struct {
	// Size is the number of servers to keep available, or their percentage of the whole, which rounds up.
	// +required
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 100000 : self.matches('^[0-9]{1,2}%$')",message="must be a number from 0 to 100000, or a percentage from 0% to 99%"
	Size intstr.IntOrString `json:"size"`
}

// CapacityPolicy keeps spare capacity in a counter or a list.
//
// +kubebuilder:validation:XValidation:rule="!has(self.minCapacity) || !has(self.maxCapacity) || self.minCapacity <= self.maxCapacity",message="minCapacity may not be above maxCapacity"
type CapacityPolicy struct {
	// Key names a counter or a list of the Squad's template.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`

	// Size is the capacity to keep spare, or its percentage of what is in use and spare, which rounds up.
	// +required
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? self >= 0 && self <= 1000000000 : self.matches('^[0-9]{1,2}%$')",message="must be a number from 0 to 1000000000, or a percentage from 0% to 99%"
	Size intstr.IntOrString `json:"size"`

	// MinCapacity is the least capacity to keep in service, counting each server as its template says.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1000000000000
	MinCapacity int64 `json:"minCapacity,omitempty"`

	// MaxCapacity is the most capacity to keep in service, counted likewise. One server is always allowed.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000000000000
	MaxCapacity *int64 `json:"maxCapacity,omitempty"`
}

// WebhookPolicy asks a service for a size.
//
// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.service)",message="give exactly one of url and service"
// +kubebuilder:validation:XValidation:rule="!has(self.url) || self.url.matches('^(?i)https?://[^/?#\\\\s]+')",message="url must start with http:// or https:// and a host"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.service.port) || (self.service.port >= 1 && self.service.port <= 65535)",message="service.port must be from 1 to 65535"
type WebhookPolicy struct {
	admissionv1.WebhookClientConfig `json:",inline"`

	// PeriodSeconds is the time between calls.
	// +kubebuilder:default=30
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3600
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`

	// TimeoutSeconds limits each call.
	// +kubebuilder:default=15
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=60
	TimeoutSeconds int32 `json:"timeoutSeconds,omitempty"`
}

// Schedule is a span of time, or windows that recur within one.
//
// +kubebuilder:validation:XValidation:rule="has(self.cron) == has(self.durationSeconds)",message="cron and durationSeconds go together"
// +kubebuilder:validation:XValidation:rule="has(self.cron) || has(self.start) || has(self.end)",message="give cron, start or end"
// +kubebuilder:validation:XValidation:rule="!has(self.start) || !has(self.end) || self.start < self.end",message="end must be after start"
type Schedule struct {
	// Cron is when each window opens: minute, hour, day of the month, month and day of the week.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:XValidation:rule="self.matches('^[-0-9A-Za-z*?/,]+( +[-0-9A-Za-z*?/,]+){4}$')",message="must have five fields, as in '0 18 * * FRI'; a time zone goes in timeZone"
	Cron string `json:"cron,omitempty"`

	// DurationSeconds is how long each window stays open.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=31622400
	DurationSeconds int32 `json:"durationSeconds,omitempty"`

	// TimeZone is the zone in which Cron is read, such as Europe/Berlin.
	// +kubebuilder:default=UTC
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self.matches('^[A-Z][-+_A-Za-z0-9]*(/[-+_A-Za-z0-9]+)*$') && self != 'Local'",message="must be the name of a time zone, such as Europe/Berlin"
	TimeZone string `json:"timeZone,omitempty"`

	// Start is the time before which the policy does not apply.
	Start *metav1.Time `json:"start,omitempty"`

	// End is the time from which the policy no longer applies.
	End *metav1.Time `json:"end,omitempty"`
}
