package importer

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// mostPorts is the schema's limit.
const mostPorts = 64

type port struct {
	Name          string          `json:"name"`
	Range         string          `json:"range"`
	PortPolicy    string          `json:"portPolicy"`
	Container     string          `json:"container"`
	ContainerPort int32           `json:"containerPort"`
	HostPort      int32           `json:"hostPort"`
	Protocol      corev1.Protocol `json:"protocol"`
}

func (c *conversion) ports(field string, in []port) (out []v1alpha1.GameServerPort) {
	if len(in) > mostPorts {
		c.fail(field, "there are %d, and Squadron takes %d; put runs of them in containerPortRange", len(in), mostPorts)
		return nil
	}
	for i, p := range rejoined(in) {
		out = append(out, c.port(fmt.Sprintf("%s[%d]", field, i), p))
	}
	return out
}

func (c *conversion) port(field string, in port) v1alpha1.GameServerPort {
	out := v1alpha1.GameServerPort{Name: in.Name, Container: in.Container, Protocol: in.Protocol, ContainerPort: &in.ContainerPort, PortPolicy: v1alpha1.Dynamic}
	switch in.PortPolicy {
	case "", "Dynamic":
	case "Passthrough":
		out.ContainerPort = nil
		if in.ContainerPort != 0 && in.ContainerPort != in.HostPort {
			c.note(field+".containerPort", "%d is left out, since a Passthrough game listens on its host port", in.ContainerPort)
		}
	case "Static":
		out.PortPolicy = v1alpha1.Static
		if in.HostPort != 0 {
			out.HostPort = &in.HostPort
		}
	case "None":
		out.PortPolicy = v1alpha1.LoadBalancer
		c.note(field+".portPolicy", "None becomes LoadBalancer with no service, which opens no host port; the server's address is then its Pod's, and not its node's")
	default:
		c.fail(field+".portPolicy", "%q is none of Dynamic, Static, Passthrough and None", in.PortPolicy)
	}
	if out.ContainerPort != nil && in.ContainerPort == 0 {
		c.fail(field+".containerPort", "it is required, unless portPolicy is Passthrough")
	}
	if in.HostPort != 0 && out.HostPort == nil {
		c.note(field+".hostPort", "%d is left out, since only a Static port keeps its number", in.HostPort)
	}
	if in.Range != "" && in.Range != "default" {
		c.note(field+".range", "%q is left out: all dynamic ports come from the manager's one range", in.Range)
	}
	return out
}

// rejoined undoes the split of a TCPUDP port that Agones makes in a running server. The halves would
// otherwise get different numbers.
func rejoined(ports []port) []port {
	for i := 0; i < len(ports); i++ {
		name, isHalf := strings.CutSuffix(ports[i].Name, "-tcp")
		if !isHalf || ports[i].Protocol != corev1.ProtocolTCP || ports[i].HostPort == 0 {
			continue
		}
		twin := ports[i]
		twin.Name, twin.Protocol = name+"-udp", corev1.ProtocolUDP
		if at := slices.Index(ports, twin); at > i {
			ports[i].Name, ports[i].Protocol = name, v1alpha1.ProtocolTCPUDP
			ports = slices.Delete(ports, at, at+1)
		}
	}
	return ports
}
