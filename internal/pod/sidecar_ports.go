package pod

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

// An sdkPort is one of the ports on which the sidecar listens.
type sdkPort struct {
	variable, flag string
	isGRPC         bool
	// chosen is the user's number, or 0.
	standard, chosen int32
}

// sdkPorts are in an order that Pods' records rely on: see sdkIndex.
func sdkPorts(server *v1alpha1.GameServer) []sdkPort {
	agones := cmp.Or(server.Spec.SDKServer, &v1alpha1.SDKServer{})
	// Carrier ignores a value that is no port.
	carrier := func(key string) int32 {
		number, err := strconv.ParseUint(cmp.Or(server.Spec.Template.Annotations[key], server.Annotations[key]), 10, 16)
		if err != nil {
			return 0
		}
		return int32(number)
	}
	return []sdkPort{
		{"AGONES_SDK_GRPC_PORT", "--grpc-port", true, v1alpha1.DefaultAgonesGRPCPort, agones.GRPCPort},
		{"AGONES_SDK_HTTP_PORT", "--http-port", false, v1alpha1.DefaultAgonesHTTPPort, agones.HTTPPort},
		{"CARRIER_SDK_GRPC_PORT", "--carrier-grpc-port", true, v1alpha1.DefaultCarrierGRPCPort, carrier(v1alpha1.GRPCPortAnnotation)},
		{"CARRIER_SDK_HTTP_PORT", "--carrier-http-port", false, v1alpha1.DefaultCarrierHTTPPort, carrier(v1alpha1.HTTPPortAnnotation)},
	}
}

// sdkIndex is the Index in the mapping of the i-th SDK port.
func sdkIndex(i int) int { return -1 - i }

// SDKMappings are the host ports that the server's sidecar needs, for the pool to fill in. Under
// hostNetwork its loopback is the node's.
func SDKMappings(server *v1alpha1.GameServer) (mappings []ports.Mapping) {
	if getsSidecar(&server.Spec) && server.Spec.Template.Spec.HostNetwork {
		for i, port := range sdkPorts(server) {
			mappings = append(mappings, ports.Mapping{Index: sdkIndex(i), Host: port.chosen, Len: 1})
		}
	}
	return mappings
}

// shareSDKPorts tells the Pod's containers the SDK ports, and returns the flags that tell the sidecar.
func shareSDKPorts(pod *corev1.Pod, server *v1alpha1.GameServer) (flags []string, err error) {
	var assigned []ports.Mapping
	if pod.Spec.HostNetwork {
		assigned = Mappings(pod)
	}
	var env []corev1.EnvVar
	serving := map[int32]sdkPort{}
	for i, port := range sdkPorts(server) {
		number := cmp.Or(port.chosen, port.standard)
		if at := slices.IndexFunc(assigned, func(m ports.Mapping) bool { return m.Index == sdkIndex(i) }); at >= 0 {
			number = assigned[at].Host
			claim(named(&pod.Spec, server.Spec.GameContainer()), number)
		}
		if other, taken := serving[number]; taken && other.isGRPC != port.isGRPC {
			return nil, fmt.Errorf("port %d cannot be both %s and %s", number, other.variable, port.variable)
		}
		serving[number] = port
		text := strconv.Itoa(int(number))
		if env = append(env, corev1.EnvVar{Name: port.variable, Value: text}); number != port.standard {
			flags = append(flags, port.flag+"="+text)
		}
	}
	offer(&pod.Spec, env)
	return flags, nil
}

// claim has the scheduler keep the Pod off nodes where the port is taken. The game's container declares
// it, since the scheduler of Kubernetes 1.33.0 overlooks a native sidecar's ports.
func claim(game *corev1.Container, number int32) {
	if !slices.ContainsFunc(game.Ports, func(p corev1.ContainerPort) bool {
		return p.ContainerPort == number && cmp.Or(p.Protocol, corev1.ProtocolTCP) == corev1.ProtocolTCP
	}) {
		game.Ports = append(game.Ports, corev1.ContainerPort{ContainerPort: number, HostPort: number, Protocol: corev1.ProtocolTCP})
	}
}
