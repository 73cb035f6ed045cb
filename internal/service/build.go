// Package service turns a GameServer into its Service, and reads a Service in the server's terms. Its
// functions are pure.
package service

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/ports"
)

// Name is the name of a server's Service: the server's own, unless that has a dot or starts with a
// digit, which a Service's may not.
func Name(server string) string {
	if len(validation.IsDNS1035Label(server)) == 0 {
		return server
	}
	digest := sha256.Sum256([]byte(server))
	return inherit.Name("gs-"+strings.ReplaceAll(server, ".", "-"), fmt.Sprintf("%x", digest[:4]), validation.DNS1035LabelMaxLength)
}

// Marks are the labels by which a server's Service is found, and by which it finds the Pod.
func Marks(server *v1alpha1.GameServer) map[string]string {
	return map[string]string{v1alpha1.RoleLabel: v1alpha1.RoleGameServer, v1alpha1.GameServerLabel: server.Name}
}

// Build returns the Service for a server that asks for one. It asks for the node ports that the
// server's status still offers, since players may be using them.
func Build(server *v1alpha1.GameServer) *corev1.Service {
	asked := server.Spec.Service.DeepCopy()
	meta := inherit.Meta(server, v1alpha1.GameServerKind, &metav1.ObjectMeta{Labels: asked.Labels}, Marks(server))
	// The Service outlasts an in-place update, which changes these.
	maps.DeleteFunc(meta.Labels, func(key, _ string) bool {
		return key == v1alpha1.GameServerSetLabel || key == v1alpha1.TemplateHashLabel
	})
	// Annotations configure balancers, so none is inherited.
	meta.Name, meta.Annotations = Name(server.Name), asked.Annotations

	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{
		Type:                          asked.Type,
		Selector:                      Marks(server),
		ExternalTrafficPolicy:         asked.ExternalTrafficPolicy,
		LoadBalancerClass:             asked.LoadBalancerClass,
		LoadBalancerSourceRanges:      asked.LoadBalancerSourceRanges,
		AllocateLoadBalancerNodePorts: asked.AllocateLoadBalancerNodePorts,
		// A failed readiness probe must not cut off the players of a match.
		PublishNotReadyAddresses: true,
	}}
	listed, nodePorts := map[socket]bool{}, offeredNodePorts(server)
	for _, port := range ports.Served(&server.Spec) {
		run := ports.Declared(port)
		for number := run.MinPort; number <= run.MaxPort; number++ {
			for _, protocol := range ports.Protocols(port.Protocol) {
				if s := (socket{number, protocol}); !listed[s] {
					listed[s] = true
					service.Spec.Ports = append(service.Spec.Ports, corev1.ServicePort{
						// The spec's names are optional, and freer than a Service's.
						Name:     fmt.Sprintf("%s-%d", strings.ToLower(string(protocol)), number),
						Protocol: protocol, Port: number, TargetPort: intstr.FromInt32(number), NodePort: nodePorts[s],
					})
				}
			}
		}
	}
	return service
}

// A socket is a port on which the game listens.
type socket struct {
	number   int32
	protocol corev1.Protocol
}

func offeredNodePorts(server *v1alpha1.GameServer) map[socket]int32 {
	if server.Spec.Service.Type != corev1.ServiceTypeNodePort {
		return nil
	}
	offered := map[socket]int32{}
	for _, entry := range cmp.Or(server.Status.LoadBalancerStatus, &v1alpha1.LoadBalancerStatus{}).Ingress {
		for _, port := range entry.Ports {
			if entry.Service == "" || port.ContainerPort == nil || port.ExternalPort == nil {
				continue
			}
			for _, protocol := range ports.Protocols(port.Protocol) {
				offered[socket{*port.ContainerPort, protocol}] = *port.ExternalPort
			}
		}
	}
	return offered
}
