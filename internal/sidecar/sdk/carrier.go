package sdk

import (
	"context"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/types/known/wrapperspb"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar"
	pb "github.com/squadron-dev/squadron/internal/sidecar/wire/carrierpb"
)

// carrier serves Carrier's SDK.
type carrier struct {
	pb.UnimplementedSDKServer
	core *sidecar.Core
}

func (s carrier) GetGameServer(ctx context.Context, _ *pb.Empty) (*pb.GameServer, error) {
	server, err := s.core.Server(ctx)
	if err != nil {
		return nil, withCode(err)
	}
	return carrierServer(server), nil
}

func (s carrier) WatchGameServer(_ *pb.Empty, stream grpc.ServerStreamingServer[pb.GameServer]) error {
	return s.watch(stream.Context(), stream.Send)
}

func (s carrier) watch(ctx context.Context, send func(*pb.GameServer) error) error {
	return watch(ctx, s.core, carrierServer, send)
}

func (s carrier) SetLabel(ctx context.Context, in *pb.KeyValue) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.SetLabel(ctx, v1alpha1.CarrierSDKPrefix+in.Key, in.Value))
}

func (s carrier) SetAnnotation(ctx context.Context, in *pb.KeyValue) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.SetAnnotation(ctx, v1alpha1.CarrierSDKPrefix+in.Key, in.Value))
}

func (s carrier) SetCondition(ctx context.Context, in *pb.KeyValue) (*pb.Empty, error) {
	holds := in.Value == string(v1alpha1.ConditionTrue)
	return &pb.Empty{}, withCode(s.core.SetCondition(ctx, v1alpha1.GameServerConditionType(in.Key), holds))
}

type (
	carrierBalancer = pb.GameServer_Status_LoadBalancerStatus
	carrierIngress  = pb.GameServer_Status_LoadBalancerStatus_LoadBalancerIngress
	carrierPort     = pb.GameServer_Status_LoadBalancerStatus_LoadBalancerIngress_LoadBalancerPort
	carrierRange    = pb.GameServer_Status_LoadBalancerStatus_LoadBalancerIngress_LoadBalancerPort_PortRange
)

func carrierServer(server *v1alpha1.GameServer) *pb.GameServer {
	out := &pb.GameServer{
		ObjectMeta: &pb.GameServer_ObjectMeta{
			Name: server.Name, Namespace: server.Namespace, Uid: string(server.UID),
			ResourceVersion: server.ResourceVersion, Generation: server.Generation,
			CreationTimestamp: unix(&server.CreationTimestamp), DeletionTimestamp: unix(server.DeletionTimestamp),
			Labels: server.EffectiveLabels(), Annotations: server.EffectiveAnnotations(),
		},
		Spec: &pb.GameServer_Spec{ReadinessGates: server.Spec.ReadinessGates, DeletableGates: server.Spec.DeletableGates},
		Status: &pb.GameServer_Status{
			State: string(server.Status.State), Address: server.Status.Address, NodeName: server.Status.NodeName,
			LoadBalancerStatus: carrierBalancerOf(server.Status.LoadBalancerStatus),
		},
	}
	for _, c := range server.Spec.Constraints {
		out.Spec.Constraints = append(out.Spec.Constraints, &pb.GameServer_Spec_Constraint{
			Type: string(c.Type), Effective: c.Effective != nil && *c.Effective, Message: c.Message, TimeAdded: unix(c.TimeAdded),
		})
	}
	for _, c := range server.Status.Conditions {
		out.Status.Conditions = append(out.Status.Conditions, &pb.GameServer_Status_GameServerCondition{
			Type: string(c.Type), Status: string(c.Status), Message: c.Message,
			LastProbeTime: unix(&c.LastProbeTime), LastTransitionTime: unix(&c.LastTransitionTime),
		})
	}
	return out
}

func carrierBalancerOf(status *v1alpha1.LoadBalancerStatus) *carrierBalancer {
	if status == nil {
		return nil
	}
	out := &carrierBalancer{}
	for _, ingress := range status.Ingress {
		entry := &carrierIngress{Ip: ingress.IP}
		for _, port := range ingress.Ports {
			p := &carrierPort{
				Name: port.Name, Protocol: string(port.Protocol),
				ContainerPortRange: carrierRangeOf(port.ContainerPortRange), ExternalPortRange: carrierRangeOf(port.ExternalPortRange),
			}
			// Games check one of the two, and then read both.
			if port.ContainerPort != nil && port.ExternalPort != nil {
				p.ContainerPort, p.ExternalPort = wrapperspb.Int32(*port.ContainerPort), wrapperspb.Int32(*port.ExternalPort)
			}
			entry.Ports = append(entry.Ports, p)
		}
		out.Ingress = append(out.Ingress, entry)
	}
	return out
}

func carrierRangeOf(ports *v1alpha1.PortRange) *carrierRange {
	if ports == nil {
		return nil
	}
	return &carrierRange{MinPort: ports.MinPort, MaxPort: ports.MaxPort}
}

func unix(t *metav1.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.Unix()
}
