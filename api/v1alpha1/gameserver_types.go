package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// GameServer is one dedicated game server. It runs in a Pod of the same name.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=gs,categories=squadron
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="metadata.name may have at most 63 characters"
// +kubebuilder:selectablefield:JSONPath=`.status.state`
// +kubebuilder:selectablefield:JSONPath=`.status.allocation.state`
// +kubebuilder:printcolumn:name="State",type=string,JSONPath=`.status.state`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Allocation",type=string,JSONPath=`.status.allocation.state`
// +kubebuilder:printcolumn:name="Draining",type=string,JSONPath=`.spec.constraints[?(@.effective==true)].effective`
// +kubebuilder:printcolumn:name="Address",type=string,JSONPath=`.status.loadBalancerStatus.ingress[*].ip`
// +kubebuilder:printcolumn:name="Port",type=string,JSONPath=`.status.loadBalancerStatus.ingress[*].ports[*].externalPort`
// +kubebuilder:printcolumn:name="PortRange",type=string,priority=1,JSONPath=`.status.loadBalancerStatus.ingress[*].ports[*].externalPortRange`
// +kubebuilder:printcolumn:name="Pod-IP",type=string,priority=1,JSONPath=`.status.address`
// +kubebuilder:printcolumn:name="Node",type=string,JSONPath=`.status.nodeName`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Message",type=string,priority=1,JSONPath=`.status.conditions[?(@.type=="PodReady")].message`
type GameServer struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is the server that you want. Its ports, gates, container, sdkServer and service cannot be changed.
	// +required
	Spec GameServerSpec `json:"spec"`

	// Status is the server as last seen.
	// +kubebuilder:default={}
	Status GameServerStatus `json:"status"`
}

// GameServerList is a list of GameServers.
//
// +kubebuilder:object:root=true
type GameServerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []GameServer `json:"items"`
}

// GameServerSpec describes a game server.
//
// +kubebuilder:validation:XValidation:rule="!has(self.container) || self.template.spec.containers.exists(c, c.name == self.container)",message="container must name one of template.spec.containers"
// +kubebuilder:validation:XValidation:rule="!has(self.health) || self.health.?disabled.orValue(false) || !self.?sdkServer.?disabled.orValue(false)",message="health needs the sidecar: remove health or sdkServer.disabled"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || has(self.ports) && self.ports.exists(p, p.?portPolicy.orValue(has(p.hostPort) || has(p.hostPortRange) ? 'Static' : 'LoadBalancer') == 'LoadBalancer')",message="service needs a port whose portPolicy is LoadBalancer"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.ports) || self.ports.all(p, p.?portPolicy.orValue('Static') != 'LoadBalancer' || !(has(p.hostPort) || has(p.hostPortRange)))",message="a port that the service serves takes no hostPort or hostPortRange"
// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.ports) || self.ports.map(p, p.?portPolicy.orValue(has(p.hostPort) || has(p.hostPortRange) ? 'Static' : 'LoadBalancer') == 'LoadBalancer', has(p.containerPortRange) ? p.containerPortRange.maxPort - p.containerPortRange.minPort + 1 : 1).sum() <= 100",message="a service can serve at most 100 ports"
type GameServerSpec struct {
	// Ports are the ports that players connect to.
	// +kubebuilder:validation:MaxItems=64
	// +nullable
	Ports []GameServerPort `json:"ports"`

	// Service gives the server a Service of its own, for the ports whose policy is LoadBalancer. The
	// server is not ready until that has an address.
	Service *GameServerService `json:"service,omitempty"`

	// Scheduling is how the Pod is placed. A Squad's or a set's value overrides this one.
	// +kubebuilder:default=MostAllocated
	Scheduling SchedulingStrategy `json:"scheduling,omitempty"`

	// Template is the Pod that runs the game; see "kubectl explain pod". Once the Pod exists, only
	// images, CPU and memory follow an edit, and only when no player can be on the server.
	// +required
	Template corev1.PodTemplateSpec `json:"template"`

	// Constraints restrict the server. An effective NotInService tells the game to finish its
	// matches and take no more players.
	// +kubebuilder:validation:MaxItems=16
	Constraints []Constraint `json:"constraints,omitempty"`

	// ReadinessGates are the conditions that must all be True for the server to be ready.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=316
	// +kubebuilder:validation:XValidation:rule="!('Ready' in self)",message="Ready follows from the gates, and cannot be one"
	ReadinessGates []string `json:"readinessGates,omitempty"`

	// DeletableGates are the conditions that must all be True before Squadron removes a server that
	// has been ready. A set removes a server as soon as they are.
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MinLength=1
	// +kubebuilder:validation:items:MaxLength=316
	// +kubebuilder:validation:XValidation:rule="!('Ready' in self) && !('PodReady' in self)",message="Ready and PodReady are Squadron's own conditions, and cannot be deletable gates"
	DeletableGates []string `json:"deletableGates,omitempty"`

	// Container names the game's container. The default is the one named "server", else the first.
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container,omitempty"`

	// Health asks the sidecar to fail the server when the game stops pinging it through Agones' SDK.
	// Without it there is no check.
	Health *Health `json:"health,omitempty"`

	// SDKServer configures the sidecar.
	SDKServer *SDKServer `json:"sdkServer,omitempty"`

	// Counters are the server's counters, by name, as each game process starts with them.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=1000
	// +kubebuilder:validation:XValidation:rule="self.all(name, size(name) > 0 && size(name) <= 253)",message="a counter's name has 1 to 253 characters"
	// +kubebuilder:validation:XValidation:rule="self.all(name, self[name].count <= self[name].capacity)",message="a counter's count must not be above its capacity"
	Counters map[string]Counter `json:"counters,omitempty"`

	// Lists are the server's lists, by name, as each game process starts with them.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=1000
	// +kubebuilder:validation:XValidation:rule="self.all(name, size(name) > 0 && size(name) <= 253)",message="a list's name has 1 to 253 characters"
	// +kubebuilder:validation:XValidation:rule="self.all(name, !has(self[name].values) || size(self[name].values) <= self[name].capacity)",message="a list must not have more values than its capacity"
	Lists map[string]List `json:"lists,omitempty"`

	// Players gives the server the list "connected-players", which Agones' player tracking fills.
	Players *Players `json:"players,omitempty"`

	// MaxAllocationSeconds ends a server that is still allocated this long after its latest allocation,
	// players or not. By default there is no limit.
	// +kubebuilder:validation:Minimum=1
	MaxAllocationSeconds *int32 `json:"maxAllocationSeconds,omitempty"`

	// MaxDrainSeconds ends a server that is still protected this long after it went out of service, players
	// or not. By default there is no limit.
	// +kubebuilder:validation:Minimum=0
	MaxDrainSeconds *int32 `json:"maxDrainSeconds,omitempty"`

	// EvictionPolicy is Drain, the default, which has a node drain wait for the server's match, or Allow.
	EvictionPolicy EvictionPolicy `json:"evictionPolicy,omitempty"`

	// TemplateError says why Template, which is then empty, could not be decoded. It is never stored.
	TemplateError string `json:"-"`
}

// GameServerTemplateSpec describes the servers that a Squad or a set makes.
type GameServerTemplateSpec struct {
	// Labels and annotations for each server and its Pod.
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec is each server's spec.
	// +required
	Spec GameServerSpec `json:"spec"`
}

// SchedulingStrategy is how servers are placed on nodes, and so which go first in a scale-down.
// MostAllocated packs them, LeastAllocated spreads them, and Default leaves it to the scheduler.
//
// +kubebuilder:validation:Enum=MostAllocated;LeastAllocated;Default
type SchedulingStrategy string

// The scheduling strategies.
const (
	MostAllocated  SchedulingStrategy = "MostAllocated"
	LeastAllocated SchedulingStrategy = "LeastAllocated"
	Default        SchedulingStrategy = "Default"
)

// ConstraintType is a kind of restriction on a server.
//
// +kubebuilder:validation:Enum=NotInService
type ConstraintType string

// NotInService takes a server out of service.
const NotInService ConstraintType = "NotInService"

// ConstraintRetiring is the reason on the constraint by which a set drains a server.
const ConstraintRetiring = "Retiring"

// MaxConstraints is the most constraints that a server can have.
const MaxConstraints = 16

// Constraint is a restriction on a server.
type Constraint struct {
	// Type is the kind of restriction.
	// +required
	Type ConstraintType `json:"type"`

	// Effective must be true for the constraint to apply.
	Effective *bool `json:"effective,omitempty"`

	// Message says why, for people.
	Message string `json:"message,omitempty"`

	// TimeAdded is when the constraint was added.
	TimeAdded *metav1.Time `json:"timeAdded,omitempty"`

	// Reason marks the constraints that Squadron adds. It lifts no others.
	Reason string `json:"reason,omitempty"`
}
