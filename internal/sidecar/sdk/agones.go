package sdk

import (
	"context"
	"errors"
	"io"
	"time"

	"google.golang.org/grpc"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/sidecar"
	pb "github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
)

// longestReservation keeps the "for ever" of a client, the largest integer, from overflowing.
const longestReservation = 100 * 365 * 24 * 60 * 60

// stable serves the stable part of Agones' SDK.
type stable struct {
	pb.UnimplementedSDKServer
	core *sidecar.Core
}

func (s stable) Ready(ctx context.Context, _ *pb.Empty) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.Ready(ctx))
}

func (s stable) Allocate(ctx context.Context, _ *pb.Empty) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.Allocate(ctx))
}

func (s stable) Shutdown(ctx context.Context, _ *pb.Empty) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.Shutdown(ctx))
}

func (s stable) Reserve(ctx context.Context, in *pb.Duration) (*pb.Empty, error) {
	seconds := min(max(in.Seconds, 0), longestReservation)
	return &pb.Empty{}, withCode(s.core.Reserve(ctx, time.Duration(seconds)*time.Second))
}

func (s stable) Health(stream grpc.ClientStreamingServer[pb.Empty, pb.Empty]) error {
	for {
		if _, err := stream.Recv(); errors.Is(err, io.EOF) {
			return stream.SendAndClose(&pb.Empty{})
		} else if err != nil {
			return err
		}
		s.core.Ping()
	}
}

func (s stable) GetGameServer(ctx context.Context, _ *pb.Empty) (*pb.GameServer, error) {
	server, err := s.core.Server(ctx)
	if err != nil {
		return nil, withCode(err)
	}
	return s.show(server), nil
}

func (s stable) WatchGameServer(_ *pb.Empty, stream grpc.ServerStreamingServer[pb.GameServer]) error {
	return s.watch(stream.Context(), stream.Send)
}

func (s stable) watch(ctx context.Context, send func(*pb.GameServer) error) error {
	return watch(ctx, s.core, s.show, send)
}

func (s stable) SetLabel(ctx context.Context, in *pb.KeyValue) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.SetLabel(ctx, v1alpha1.AgonesSDKPrefix+in.Key, in.Value))
}

func (s stable) SetAnnotation(ctx context.Context, in *pb.KeyValue) (*pb.Empty, error) {
	return &pb.Empty{}, withCode(s.core.SetAnnotation(ctx, v1alpha1.AgonesSDKPrefix+in.Key, in.Value))
}

// show words a server that is on its way to the game.
func (s stable) show(server *v1alpha1.GameServer) *pb.GameServer {
	annotations := agones.Annotations(server)
	// Games tell a new allocation by a change in this annotation, so it must outlast the match.
	if last := s.core.Shown(server); !last.IsZero() && !server.IsAllocated() {
		annotations[agones.LastAllocatedAnnotation] = last.UTC().Format(time.RFC3339Nano)
	}
	return &pb.GameServer{
		ObjectMeta: &pb.GameServer_ObjectMeta{
			Name: server.Name, Namespace: server.Namespace, Uid: string(server.UID),
			ResourceVersion: server.ResourceVersion, Generation: server.Generation,
			CreationTimestamp: unix(&server.CreationTimestamp), DeletionTimestamp: unix(server.DeletionTimestamp),
			Labels: agones.Labels(server), Annotations: annotations,
		},
		Spec:   &pb.GameServer_Spec{Health: agonesHealth(server.Spec.Health)},
		Status: agonesStatus(server),
	}
}

// agonesHealth is never nil, since Unity's client reads it unchecked.
func agonesHealth(health *v1alpha1.Health) *pb.GameServer_Spec_Health {
	out := &pb.GameServer_Spec_Health{Disabled: !health.Enabled()}
	if health == nil {
		// Games time their pings by the period even so, and 0 would make them spin.
		health = &v1alpha1.Health{}
	}
	out.InitialDelaySeconds, out.PeriodSeconds = int32(health.InitialDelay().Seconds()), int32(health.Period().Seconds())
	out.FailureThreshold = health.Threshold()
	return out
}

func agonesStatus(server *v1alpha1.GameServer) *pb.GameServer_Status {
	out := &pb.GameServer_Status{
		State: agones.State(server), Address: agones.Address(server),
		Counters: map[string]*pb.GameServer_Status_CounterStatus{}, Lists: map[string]*pb.GameServer_Status_ListStatus{},
	}
	for _, address := range agones.Addresses(server) {
		out.Addresses = append(out.Addresses, &pb.GameServer_Status_Address{Type: string(address.Type), Address: address.Address})
	}
	for _, port := range agones.Ports(server) {
		out.Ports = append(out.Ports, &pb.GameServer_Status_Port{Name: port.Name, Port: port.Port})
	}
	for name, counter := range server.Counters() {
		out.Counters[name] = &pb.GameServer_Status_CounterStatus{Count: counter.Count, Capacity: counter.Capacity}
	}
	for name, list := range server.Lists() {
		out.Lists[name] = &pb.GameServer_Status_ListStatus{Capacity: list.Capacity, Values: list.Values}
	}
	if players, ok := server.List(v1alpha1.PlayersList); ok {
		out.Players = &pb.GameServer_Status_PlayerStatus{Count: int64(len(players.Values)), Capacity: players.Capacity, Ids: players.Values}
	}
	return out
}
