package service

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

// maxAddresses keeps a balancer with many addresses from filling the server's status.
const maxAddresses = 16

// Entries are where players reach a server through its Service. There are none until that has an
// address. The error says why the Service, as it stands, cannot serve.
func Entries(spec *v1alpha1.GameServerSpec, service *corev1.Service, nodeAddress string) ([]v1alpha1.LoadBalancerIngress, error) {
	offered, err := offer(spec, service)
	if err != nil {
		return nil, err
	}
	addresses := service.Status.LoadBalancer.Ingress
	if service.Spec.Type == corev1.ServiceTypeNodePort {
		addresses = []corev1.LoadBalancerIngress{{IP: nodeAddress}}
	}
	var entries []v1alpha1.LoadBalancerIngress
	for _, at := range addresses[:min(len(addresses), maxAddresses)] {
		for _, port := range at.Ports {
			if port.Error != nil {
				return nil, fmt.Errorf("the load balancer of Service %s cannot serve port %d/%s: %s", service.Name, port.Port, port.Protocol, *port.Error)
			}
		}
		// Carrier's SDK gives games nothing but IP, so a balancer that has only a name puts that there.
		if address := cmp.Or(at.IP, at.Hostname); address != "" {
			entries = append(entries, v1alpha1.LoadBalancerIngress{IP: address, Hostname: at.Hostname, Service: service.Name, Ports: offered})
		}
	}
	return entries, nil
}

// offer words the Service's ports under the names that the spec gives them.
func offer(spec *v1alpha1.GameServerSpec, service *corev1.Service) ([]v1alpha1.LoadBalancerPort, error) {
	outside := map[socket]int32{}
	for _, port := range service.Spec.Ports {
		s := socket{port.TargetPort.IntVal, port.Protocol}
		if outside[s] = port.NodePort; service.Spec.Type == corev1.ServiceTypeLoadBalancer {
			outside[s] = port.Port
		}
	}
	var offered []v1alpha1.LoadBalancerPort
	for _, port := range ports.Served(spec) {
		var singles []v1alpha1.LoadBalancerPort
		run, unchanged := ports.Declared(port), true
		for number := run.MinPort; number <= run.MaxPort; number++ {
			for i, protocol := range ports.Protocols(port.Protocol) {
				external := outside[socket{number, protocol}]
				switch {
				case external == 0:
					return nil, fmt.Errorf("port %d/%s is not open on Service %s; delete the Service to have it made again", number, protocol, service.Name)
				case i > 0 && *singles[len(singles)-1].ExternalPort == external:
					singles[len(singles)-1].Protocol = v1alpha1.ProtocolTCPUDP
				default:
					singles = append(singles, v1alpha1.LoadBalancerPort{Name: port.Name, Protocol: protocol, ContainerPort: new(number), ExternalPort: new(external)})
				}
				unchanged = unchanged && external == number
			}
		}
		// Node ports do not come in runs, so there a range is listed port by port.
		if port.ContainerPortRange != nil && unchanged && service.Spec.Type == corev1.ServiceTypeLoadBalancer {
			singles = []v1alpha1.LoadBalancerPort{{Name: port.Name, Protocol: singles[0].Protocol, ContainerPortRange: new(run), ExternalPortRange: new(run)}}
		}
		offered = append(offered, singles...)
	}
	return offered, nil
}

// Publish returns status with these entries in place of the Service's earlier ones. New ones come
// first, which is where games and the allocator look. The other entries, and a domain that another
// controller wrote, stay as they are.
func Publish(status *v1alpha1.LoadBalancerStatus, entries []v1alpha1.LoadBalancerIngress) *v1alpha1.LoadBalancerStatus {
	// A client with Carrier's own types drops Service when it writes the status, so contents count too.
	isOwn := func(old v1alpha1.LoadBalancerIngress) bool {
		return old.Service != "" || slices.ContainsFunc(entries, func(entry v1alpha1.LoadBalancerIngress) bool {
			return entry.IP == old.IP && reflect.DeepEqual(entry.Ports, old.Ports)
		})
	}
	next := cmp.Or(status.DeepCopy(), &v1alpha1.LoadBalancerStatus{})
	if next.Domain == "" || next.Domain == hostname(next.Ingress) {
		next.Domain = hostname(entries)
	}
	at := max(0, slices.IndexFunc(next.Ingress, isOwn))
	next.Ingress = slices.Insert(slices.DeleteFunc(next.Ingress, isOwn), at, entries...)
	if next.Domain == "" && len(next.Ingress) == 0 {
		return nil
	}
	return next
}

func hostname(entries []v1alpha1.LoadBalancerIngress) string {
	for _, entry := range entries {
		if entry.Service != "" && entry.Hostname != "" {
			return entry.Hostname
		}
	}
	return ""
}
