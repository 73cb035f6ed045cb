// Package ports assigns host ports to servers, and publishes them.
package ports

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Mapping joins a run of host ports to the ports that a container listens on.
type Mapping struct {
	// Index is the position of the entry in the server's spec.ports. It is negative for a port of the
	// sidecar's, which is never published.
	Index int `json:"i"`
	// Host is the first host port.
	Host int32 `json:"host"`
	// Len is the number of ports.
	Len int32 `json:"n"`
}

// Listen is the first port that the container listens on. Under hostNetwork nothing translates
// ports, so that is the host port, whatever the spec says.
func (m Mapping) Listen(spec *v1alpha1.GameServerSpec) int32 {
	if spec.Template.Spec.HostNetwork {
		return m.Host
	}
	return cmp.Or(Declared(&spec.Ports[m.Index]).MinPort, m.Host)
}

// Declared is the container ports that an entry names. It is zero if it names none.
func Declared(port *v1alpha1.GameServerPort) v1alpha1.PortRange {
	return span(port.ContainerPort, port.ContainerPortRange)
}

func span(one *int32, many *v1alpha1.PortRange) v1alpha1.PortRange {
	switch {
	case many != nil:
		return *many
	case one != nil:
		return v1alpha1.PortRange{MinPort: *one, MaxPort: *one}
	default:
		return v1alpha1.PortRange{}
	}
}

// Publish returns status with one entry that offers the mappings at address: the first, but for those of
// the server's Service. The other entries stay as they are.
func Publish(status *v1alpha1.LoadBalancerStatus, spec *v1alpha1.GameServerSpec, mappings []Mapping, address string) *v1alpha1.LoadBalancerStatus {
	own := v1alpha1.LoadBalancerIngress{IP: address}
	for _, m := range mappings {
		if m.Index >= 0 && m.Index < len(spec.Ports) {
			own.Ports = append(own.Ports, describe(spec, m))
		}
	}
	if address == "" || len(own.Ports) == 0 {
		return status
	}
	next := cmp.Or(status.DeepCopy(), &v1alpha1.LoadBalancerStatus{})
	at := slices.IndexFunc(next.Ingress, func(entry v1alpha1.LoadBalancerIngress) bool {
		return entry.Service == "" && reflect.DeepEqual(entry.Ports, own.Ports)
	})
	if at < 0 {
		for at = 0; at < len(next.Ingress) && next.Ingress[at].Service != ""; {
			at++
		}
		next.Ingress = slices.Insert(next.Ingress, at, own)
	} else {
		next.Ingress[at] = own
	}
	return next
}

func describe(spec *v1alpha1.GameServerSpec, m Mapping) v1alpha1.LoadBalancerPort {
	port, listen := &spec.Ports[m.Index], m.Listen(spec)
	described := v1alpha1.LoadBalancerPort{Name: port.Name, Protocol: cmp.Or(port.Protocol, corev1.ProtocolUDP)}
	if port.ContainerPortRange == nil && port.HostPortRange == nil {
		described.ContainerPort, described.ExternalPort = new(listen), new(m.Host)
	} else {
		described.ContainerPortRange = &v1alpha1.PortRange{MinPort: listen, MaxPort: listen + m.Len - 1}
		described.ExternalPortRange = &v1alpha1.PortRange{MinPort: m.Host, MaxPort: m.Host + m.Len - 1}
	}
	return described
}

// Listening is the port on which a server's Pod serves the TCP port that its spec declares. The two
// differ under hostNetwork, where the game listens on the host port that it was assigned.
func Listening(server *v1alpha1.GameServer, declared int32) int32 {
	if !server.Spec.Template.Spec.HostNetwork || server.Status.LoadBalancerStatus == nil {
		return declared
	}
	mapped := slices.DeleteFunc(slices.Clone(server.Spec.Ports), func(port v1alpha1.GameServerPort) bool {
		return port.Policy() == v1alpha1.LoadBalancer
	})
	for _, entry := range server.Status.LoadBalancerStatus.Ingress {
		if entry.Service != "" || !slices.EqualFunc(mapped, entry.Ports, func(a v1alpha1.GameServerPort, b v1alpha1.LoadBalancerPort) bool { return a.Name == b.Name }) {
			continue
		}
		for i, port := range entry.Ports {
			if run := Declared(&mapped[i]); port.Protocol != corev1.ProtocolUDP && run.MinPort <= declared && declared <= run.MaxPort {
				return span(port.ContainerPort, port.ContainerPortRange).MinPort + declared - run.MinPort
			}
		}
	}
	return declared
}
