package v1alpha1

import corev1 "k8s.io/api/core/v1"

// GameServerService describes the Service that each server gets.
//
// +structType=atomic
// +kubebuilder:validation:XValidation:rule="self.type == 'LoadBalancer' || !(has(self.loadBalancerClass) || has(self.loadBalancerSourceRanges) || has(self.allocateLoadBalancerNodePorts))",message="loadBalancerClass, loadBalancerSourceRanges and allocateLoadBalancerNodePorts need type LoadBalancer"
type GameServerService struct {
	// Type is LoadBalancer or NodePort.
	// +kubebuilder:default=LoadBalancer
	// +kubebuilder:validation:Enum=LoadBalancer;NodePort
	Type corev1.ServiceType `json:"type,omitempty"`

	// Annotations go on the Service.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !format.qualifiedName().validate(key).hasValue())",message="an annotation's key must be a qualified name, such as example.com/tier"
	Annotations map[string]string `json:"annotations,omitempty"`

	// Labels go on the Service.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !format.qualifiedName().validate(key).hasValue())",message="a label's key must be a qualified name, such as example.com/tier"
	Labels map[string]string `json:"labels,omitempty"`

	// ExternalTrafficPolicy is Local, under which a match depends on no node but its own, or Cluster.
	// +kubebuilder:default=Local
	// +kubebuilder:validation:Enum=Local;Cluster
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`

	// LoadBalancerClass chooses the balancer's controller. The default is the cluster's.
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:XValidation:rule="!format.qualifiedName().validate(self).hasValue()",message="loadBalancerClass must be a qualified name, such as example.com/edge"
	LoadBalancerClass *string `json:"loadBalancerClass,omitempty"`

	// LoadBalancerSourceRanges are the networks that may connect. The default is all.
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=49
	// +kubebuilder:validation:XValidation:rule="self.all(network, isCIDR(network))",message="a source range must be a CIDR, such as 192.0.2.0/24"
	LoadBalancerSourceRanges []string `json:"loadBalancerSourceRanges,omitempty"`

	// AllocateLoadBalancerNodePorts can be false for a balancer that sends straight to Pods, which
	// saves the cluster's node ports. The default is true.
	AllocateLoadBalancerNodePorts *bool `json:"allocateLoadBalancerNodePorts,omitempty"`
}

// GameServerServiceReady is True while the server's Service has an address. While it is False, it
// says what is in the way.
const GameServerServiceReady GameServerConditionType = "ServiceReady"

// Reasons on ServiceReady.
const (
	// ReasonServicePending means that the Service, or its address, is on its way.
	ReasonServicePending = "ServicePending"
	// ReasonServiceRefused means that the Service cannot be created, or cannot serve the ports.
	ReasonServiceRefused = "ServiceRefused"
)

// AwaitsService reports whether the server asks for a Service, and has none with an address.
func (s *GameServer) AwaitsService() bool {
	return s.Spec.Service != nil && !s.Status.IsTrue(GameServerServiceReady)
}

// ServiceRefusal says why the server can have no Service. It is empty if nothing has refused one.
func (s *GameServer) ServiceRefusal() string {
	if c := s.Status.Condition(GameServerServiceReady); c != nil && c.Reason == ReasonServiceRefused {
		return c.Message
	}
	return ""
}
