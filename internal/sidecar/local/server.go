package local

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
)

const defaultCapacity = 1000

// server fills in what a cluster would: defaults, and the status of a server that runs on this machine.
func (m *manifest) server(now time.Time) (*v1alpha1.GameServer, error) {
	s := &v1alpha1.GameServer{ObjectMeta: m.Metadata, Spec: v1alpha1.GameServerSpec(m.Spec.plainSpec), Status: v1alpha1.GameServerStatus(m.Status.plainStatus)}
	s.Name, s.Namespace = cmp.Or(s.Name, s.GenerateName+"local"), cmp.Or(s.Namespace, metav1.NamespaceDefault)
	s.UID, s.ResourceVersion, s.Generation = cmp.Or(s.UID, "1234"), cmp.Or(s.ResourceVersion, "v1"), cmp.Or(s.Generation, 1)
	if s.CreationTimestamp.IsZero() {
		s.CreationTimestamp = metav1.NewTime(now)
	}
	s.Status.Address = cmp.Or(s.Status.Address, "127.0.0.1")
	if s.Status.LoadBalancerStatus == nil {
		s.Status.LoadBalancerStatus = &v1alpha1.LoadBalancerStatus{Ingress: []v1alpha1.LoadBalancerIngress{{IP: s.Status.Address, Ports: m.ports()}}}
	}
	if err := errors.Join(m.setState(s, now), m.setCounters(s), m.setLists(s)); err != nil {
		return nil, err
	}
	return s, nil
}

// ports are those of the status, else of the spec. With no node in between, players use the very
// port that the game listens on.
func (m *manifest) ports() []v1alpha1.LoadBalancerPort {
	var ports []v1alpha1.LoadBalancerPort
	for _, port := range m.Status.Ports {
		ports = append(ports, v1alpha1.LoadBalancerPort{Name: port.Name, ContainerPort: &port.Port, ExternalPort: &port.Port, Protocol: "UDP"})
	}
	if ports != nil {
		return ports
	}
	for i, port := range m.Spec.Ports {
		one, many := cmp.Or(port.ContainerPort, port.HostPort), cmp.Or(port.ContainerPortRange, port.HostPortRange)
		if one == nil && many == nil {
			one = new(int32(7777 + i))
		}
		ports = append(ports, v1alpha1.LoadBalancerPort{
			Name: port.Name, Protocol: cmp.Or(port.Protocol, "UDP"),
			ContainerPort: one, ExternalPort: one, ContainerPortRange: many, ExternalPortRange: many,
		})
	}
	return ports
}

// setState takes the states of both APIs.
func (m *manifest) setState(s *v1alpha1.GameServer, now time.Time) error {
	holds := func(name v1alpha1.GameServerConditionType) {
		if s.Status.Condition(name) == nil {
			s.Status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.ConditionTrue}, now)
		}
	}
	holds(v1alpha1.GameServerPodReady)
	if s.Spec.Service != nil {
		holds(v1alpha1.GameServerServiceReady)
	}
	state := s.Status.State
	s.Status.State = v1alpha1.GameServerRunning
	switch state {
	case "", v1alpha1.GameServerRunning, v1alpha1.GameServerStarting, agones.Scheduled, "PortAllocation", "Creating":
	case v1alpha1.GameServerExited, v1alpha1.GameServerFailed, v1alpha1.GameServerUnknown:
		s.Status.State = state
	case agones.Allocated, agones.Reserved:
		s.Status.Allocation = cmp.Or(s.Status.Allocation, &v1alpha1.Allocation{})
		s.Status.Allocation.State = v1alpha1.AllocationState(state)
		if state == agones.Reserved && m.Status.ReservedUntil != nil {
			s.Status.Allocation.ReservedUntil = new(metav1.NewMicroTime(m.Status.ReservedUntil.Time))
		}
	case agones.Ready, agones.RequestReady:
		holds(v1alpha1.SDKReadyGate)
	case agones.Shutdown:
		holds(v1alpha1.GameServerShutdown)
	case agones.Unhealthy, "Error":
		holds(v1alpha1.GameServerUnhealthy)
	default:
		return fmt.Errorf("status.state %q is not a state: try Running, Ready, Reserved, Allocated or Shutdown", state)
	}
	if allocation := s.Status.Allocation; allocation != nil {
		if !s.IsAllocated() && !s.IsReserved() {
			return fmt.Errorf("status.allocation.state is %q, and must be Allocated or Reserved", allocation.State)
		}
		holds(v1alpha1.SDKReadyGate)
		allocation.ID = cmp.Or(allocation.ID, now.Format(time.RFC3339Nano))
		allocation.Time = cmp.Or(allocation.Time, metav1.NewMicroTime(now))
	}
	return nil
}

func (m *manifest) setCounters(s *v1alpha1.GameServer) error {
	for _, given := range []map[string]counter{m.Spec.Counters, m.Status.Counters} {
		for name, c := range given {
			value := v1alpha1.Counter{Count: c.Count, Capacity: ptr.Deref(c.Capacity, defaultCapacity)}
			if value.Count < 0 || value.Count > value.Capacity {
				return fmt.Errorf("counter %q: count %d must be from 0 to the capacity, %d", name, value.Count, value.Capacity)
			}
			s.Status.SetCounter(name, value)
		}
	}
	return nil
}

func (m *manifest) setLists(s *v1alpha1.GameServer) error {
	for _, given := range []map[string]list{m.Spec.Lists, m.Status.Lists} {
		for name, l := range given {
			s.Status.SetList(name, v1alpha1.List{Values: l.Values, Capacity: ptr.Deref(l.Capacity, defaultCapacity)})
		}
	}
	if players := m.Status.Players; players != nil {
		s.Status.SetList(v1alpha1.PlayersList, v1alpha1.List{Values: players.IDs, Capacity: players.Capacity})
	}
	for name, l := range s.Lists() {
		switch size := len(l.Values); {
		case l.Capacity < int64(size) || l.Capacity > v1alpha1.MaxListCapacity:
			return fmt.Errorf("list %q: capacity %d must be from the number of its values, %d, to %d", name, l.Capacity, size, v1alpha1.MaxListCapacity)
		case sets.New(l.Values...).Len() < size:
			return fmt.Errorf("list %q holds a value twice", name)
		}
	}
	return nil
}
