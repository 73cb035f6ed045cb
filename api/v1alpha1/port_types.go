package v1alpha1

import corev1 "k8s.io/api/core/v1"

// PortPolicy is how players reach a port.
//
// +kubebuilder:validation:Enum=Static;Dynamic;LoadBalancer
type PortPolicy string

// The port policies.
const (
	Static       PortPolicy = "Static"
	Dynamic      PortPolicy = "Dynamic"
	LoadBalancer PortPolicy = "LoadBalancer"
)

// ProtocolTCPUDP opens one port number for both protocols.
const ProtocolTCPUDP corev1.Protocol = "TCPUDP"

// GameServerPort is a port, or a range of ports, of a game.
//
// +kubebuilder:validation:XValidation:rule="!(has(self.containerPort) && has(self.containerPortRange))",message="give containerPort or containerPortRange, not both"
// +kubebuilder:validation:XValidation:rule="!(has(self.hostPort) && has(self.hostPortRange))",message="give hostPort or hostPortRange, not both"
// +kubebuilder:validation:XValidation:rule="!(has(self.hostPort) || has(self.hostPortRange)) || self.?portPolicy.orValue('Static') != 'Dynamic'",message="portPolicy Dynamic chooses the host ports: remove hostPort and hostPortRange, or use Static"
// +kubebuilder:validation:XValidation:rule="has(self.containerPort) || has(self.containerPortRange) || has(self.hostPort) || has(self.hostPortRange) || self.?portPolicy.orValue('Static') == 'Dynamic'",message="containerPort or containerPortRange is required"
// +kubebuilder:validation:XValidation:rule="!has(self.hostPortRange) || (has(self.containerPortRange) ? self.containerPortRange.maxPort - self.containerPortRange.minPort == self.hostPortRange.maxPort - self.hostPortRange.minPort : !has(self.containerPort))",message="hostPortRange needs a containerPortRange of the same length"
// +kubebuilder:validation:XValidation:rule="!(has(self.hostPort) && has(self.containerPortRange))",message="a containerPortRange needs hostPortRange, not hostPort"
type GameServerPort struct {
	// Name identifies the port in the status and in the game's environment.
	// +kubebuilder:validation:MaxLength=63
	Name string `json:"name,omitempty"`

	// ContainerPort is the port that the game listens on. Without it, and under hostNetwork, the game
	// listens on the host port, which it finds in SQUADRON_PORT_<NAME>.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	ContainerPort *int32 `json:"containerPort,omitempty"`

	// ContainerPortRange is a run of ports that the game listens on.
	ContainerPortRange *PortRange `json:"containerPortRange,omitempty"`

	// PortPolicy is how players reach the port. Dynamic takes a host port from the manager's range.
	// Static uses the given one. LoadBalancer leaves it to the server's service, or to another
	// controller, and is the default unless a host port is given.
	PortPolicy PortPolicy `json:"portPolicy,omitempty"`

	// HostPort is the node's port under Static. The default is ContainerPort.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HostPort *int32 `json:"hostPort,omitempty"`

	// HostPortRange is the node's ports under Static. The default is ContainerPortRange.
	HostPortRange *PortRange `json:"hostPortRange,omitempty"`

	// Protocol is UDP, TCP, or TCPUDP for both.
	// +kubebuilder:default=UDP
	// +kubebuilder:validation:Enum=UDP;TCP;TCPUDP
	Protocol corev1.Protocol `json:"protocol,omitempty"`

	// Container names the container that listens. A name that matches none means the game's.
	// +kubebuilder:validation:MaxLength=63
	Container string `json:"container,omitempty"`
}

// Policy is the port's policy, with its default applied. A CRD cannot make one field's default
// depend on another.
func (p *GameServerPort) Policy() PortPolicy {
	switch {
	case p.PortPolicy != "":
		return p.PortPolicy
	case p.HostPort != nil || p.HostPortRange != nil:
		return Static
	default:
		return LoadBalancer
	}
}

// PortRange is a run of ports. It includes both ends.
//
// +kubebuilder:validation:XValidation:rule="self.minPort <= self.maxPort",message="minPort must not be above maxPort"
type PortRange struct {
	// MinPort is the first port.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	MinPort int32 `json:"minPort"`

	// MaxPort is the last port.
	// +required
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	MaxPort int32 `json:"maxPort"`
}

// Len is the number of ports in the range.
func (r PortRange) Len() int32 { return r.MaxPort - r.MinPort + 1 }

// LoadBalancerStatus is where players connect.
type LoadBalancerStatus struct {
	// Domain is the load balancer's DNS name, if it has one.
	Domain string `json:"domain,omitempty"`

	// Ingress lists the addresses. Squadron keeps the entries for the server's Service and its host
	// ports, and leaves those of other controllers alone.
	// +kubebuilder:validation:MaxItems=256
	Ingress []LoadBalancerIngress `json:"ingress,omitempty"`
}

// LoadBalancerIngress is an address and its ports.
type LoadBalancerIngress struct {
	// IP is the address. It is a DNS name if the node or the balancer has no other.
	IP string `json:"ip"`

	// Hostname is the DNS name of the Service's balancer, if it has one.
	Hostname string `json:"hostname,omitempty"`

	// Service names the server's Service, on the entries that Squadron keeps for it.
	Service string `json:"service,omitempty"`

	// Ports are the ports at that address.
	// +kubebuilder:validation:MaxItems=256
	Ports []LoadBalancerPort `json:"ports"`
}

// LoadBalancerPort maps a port that players use to one that the game listens on.
type LoadBalancerPort struct {
	// Name is the port's name in the spec.
	Name string `json:"name,omitempty"`

	// ContainerPort is the port that the game listens on.
	ContainerPort *int32 `json:"containerPort,omitempty"`

	// ExternalPort is the port that players use.
	ExternalPort *int32 `json:"externalPort,omitempty"`

	// ContainerPortRange is the ports that the game listens on.
	ContainerPortRange *PortRange `json:"containerPortRange,omitempty"`

	// ExternalPortRange is the ports that players use, in the same order.
	ExternalPortRange *PortRange `json:"externalPortRange,omitempty"`

	// Protocol is UDP, TCP or TCPUDP.
	// +kubebuilder:default=UDP
	Protocol corev1.Protocol `json:"protocol,omitempty"`
}
