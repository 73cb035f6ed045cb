package ports

import (
	"cmp"
	"iter"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Served yields the ports that a server's Service serves, each with its position in the spec.
func Served(spec *v1alpha1.GameServerSpec) iter.Seq2[int, *v1alpha1.GameServerPort] {
	return func(yield func(int, *v1alpha1.GameServerPort) bool) {
		for i := range spec.Ports {
			if port := &spec.Ports[i]; spec.Service != nil && port.Policy() == v1alpha1.LoadBalancer && !yield(i, port) {
				return
			}
		}
	}
}

// Protocols spells a port's protocol out in those that Kubernetes knows.
func Protocols(protocol corev1.Protocol) []corev1.Protocol {
	if protocol == v1alpha1.ProtocolTCPUDP {
		return []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP}
	}
	return []corev1.Protocol{cmp.Or(protocol, corev1.ProtocolUDP)}
}
