// Package agones words a GameServer as the clients of Agones expect it.
package agones

import (
	"cmp"
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Keys that Agones' clients read. They are derived, and never stored.
const (
	FleetLabel              = "agones.dev/fleet"
	GameServerSetLabel      = "agones.dev/gameserverset"
	LastAllocatedAnnotation = "agones.dev/last-allocated"
)

// StoredLabels are the labels that Agones' derived ones stand for.
var StoredLabels = map[string]string{FleetLabel: v1alpha1.SquadLabel, GameServerSetLabel: v1alpha1.GameServerSetLabel}

// The states that a game sees.
const (
	Starting     = "Starting"
	Scheduled    = "Scheduled"
	RequestReady = "RequestReady"
	Ready        = "Ready"
	Reserved     = "Reserved"
	Allocated    = "Allocated"
	Shutdown     = "Shutdown"
	Unhealthy    = "Unhealthy"
)

// State is the server's state in Agones' terms.
func State(server *v1alpha1.GameServer) string {
	status := &server.Status
	switch {
	case status.State == v1alpha1.GameServerFailed || status.IsTrue(v1alpha1.GameServerUnhealthy):
		return Unhealthy
	case !server.IsLive() || server.IsEnding():
		return Shutdown
	case server.IsAllocated():
		return Allocated
	case server.IsReserved():
		return Reserved
	case status.IsTrue(v1alpha1.SDKReadyGate) && server.IsReady():
		return Ready
	case status.IsTrue(v1alpha1.SDKReadyGate):
		return RequestReady
	case Address(server) != "":
		return Scheduled
	default:
		return Starting
	}
}

// Labels returns the server's effective labels, and its owners' names under Agones' keys.
func Labels(server *v1alpha1.GameServer) map[string]string {
	labels := server.EffectiveLabels()
	for theirs, ours := range StoredLabels {
		if name := server.Labels[ours]; name != "" {
			labels[theirs] = name
		}
	}
	return labels
}

// Annotations returns the server's effective annotations, and the time of its allocation.
func Annotations(server *v1alpha1.GameServer) map[string]string {
	annotations := server.EffectiveAnnotations()
	if server.IsAllocated() {
		annotations[LastAllocatedAnnotation] = server.Status.Allocation.Time.UTC().Format(time.RFC3339Nano)
	}
	return annotations
}

// Address is where players connect: the first ingress, else the Pod. A server that waits for its
// Service has none, since a game would take any other for the one to advertise.
func Address(server *v1alpha1.GameServer) string {
	if server.AwaitsService() {
		return ""
	}
	if balancer := server.Status.LoadBalancerStatus; balancer != nil && len(balancer.Ingress) > 0 {
		return cmp.Or(balancer.Ingress[0].IP, balancer.Domain, server.Status.Address)
	}
	return server.Status.Address
}

// Addresses lists every known address of the server, the Pod's last.
func Addresses(server *v1alpha1.GameServer) []corev1.NodeAddress {
	var addresses []corev1.NodeAddress
	add := func(kind corev1.NodeAddressType, address string) {
		if entry := (corev1.NodeAddress{Type: kind, Address: address}); address != "" && !slices.Contains(addresses, entry) {
			addresses = append(addresses, entry)
		}
	}
	if balancer := server.Status.LoadBalancerStatus; balancer != nil {
		add(corev1.NodeExternalDNS, balancer.Domain)
		for _, ingress := range balancer.Ingress {
			if _, err := netip.ParseAddr(ingress.IP); err == nil {
				add(corev1.NodeExternalIP, ingress.IP)
			} else {
				add(corev1.NodeExternalDNS, ingress.IP)
			}
			add(corev1.NodeExternalDNS, ingress.Hostname)
		}
	}
	add("PodIP", server.Status.Address)
	return addresses
}

// Port is a named port at Address.
type Port struct {
	Name string `json:"name"`
	Port int32  `json:"port"`
}

// Ports lists the ports at Address. A range shows as its first port, and a port of both protocols
// as two, the UDP one at the end.
func Ports(server *v1alpha1.GameServer) []Port {
	if server.AwaitsService() {
		return nil
	}
	var ports, udp []Port
	add := func(name string, protocol corev1.Protocol, one *int32, many *v1alpha1.PortRange) {
		if many != nil {
			one = &many.MinPort
		}
		switch {
		case one == nil:
		case protocol == v1alpha1.ProtocolTCPUDP:
			ports, udp = append(ports, Port{name + "-tcp", *one}), append(udp, Port{name + "-udp", *one})
		default:
			ports = append(ports, Port{name, *one})
		}
	}
	if balancer := server.Status.LoadBalancerStatus; balancer != nil && len(balancer.Ingress) > 0 {
		for _, ingress := range balancer.Ingress {
			for _, port := range ingress.Ports {
				if ingress.IP == balancer.Ingress[0].IP {
					add(port.Name, port.Protocol, port.ExternalPort, port.ExternalPortRange)
				}
			}
		}
	} else if server.Status.Address != "" {
		for _, port := range server.Spec.Ports {
			add(port.Name, port.Protocol, port.ContainerPort, port.ContainerPortRange)
		}
	}
	return append(ports, udp...)
}
