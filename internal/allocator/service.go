package allocator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	grpcstatus "google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/wrapperspb"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/allocator/access"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/desk"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/metrics"
	"github.com/squadron-dev/squadron/internal/status"
)

var errInvalid = errors.New("invalid request")

// errorCodes are Agones', where it has the error. Any other is trouble with the API server.
var errorCodes = map[error]codes.Code{
	errInvalid:                codes.InvalidArgument,
	desk.ErrUnknown:           codes.InvalidArgument,
	access.ErrUnauthenticated: codes.Unauthenticated,
	access.ErrForbidden:       codes.PermissionDenied,
	desk.ErrNoServer:          codes.ResourceExhausted,
	desk.ErrCrowded:           codes.ResourceExhausted,
	desk.ErrRefused:           codes.Internal,
	errTooLarge:               codes.ResourceExhausted,
	errFlood:                  codes.Unavailable,
	access.ErrBusy:            codes.Unavailable,
	desk.ErrClosing:           codes.Unavailable,
}

type service struct {
	pb.UnimplementedAllocationServiceServer
	gate  *access.Gate
	desk  *desk.Desk
	meter *metrics.Metrics
}

func (s *service) Allocate(ctx context.Context, in *pb.AllocationRequest) (*pb.AllocationResponse, error) {
	start := time.Now()
	r, err := s.accept(ctx, in)
	if err != nil {
		return nil, s.refuse(ctx, client.ObjectKey{}, err)
	}
	server, err := s.desk.Allocate(ctx, r)
	s.meter.Took(time.Since(start), r.Wait > 0)
	if err != nil {
		return nil, s.refuse(ctx, client.ObjectKey{Namespace: r.Namespace, Name: squadNamedBy(r)}, err)
	}
	s.meter.Answered(client.ObjectKey{Namespace: server.Namespace, Name: server.Labels[v1alpha1.SquadLabel]}, codes.OK)
	return reply(server), nil
}

func (s *service) refuse(ctx context.Context, squad client.ObjectKey, cause error) error {
	err := failure(ctx, cause)
	s.meter.Answered(squad, grpcstatus.Code(err))
	return err
}

// squadNamedBy is the first Squad that a selector names, if any does.
func squadNamedBy(r *request.Request) string {
	for i := range r.Selectors {
		for _, label := range r.Selectors[i].Labels {
			if label.Key == v1alpha1.SquadLabel {
				return label.Value
			}
		}
	}
	return ""
}

// accept checks the message before the caller's rights, so that no large one is held during a review.
func (s *service) accept(ctx context.Context, in *pb.AllocationRequest) (*request.Request, error) {
	a := ctx.Value(arrivalKey{}).(*arrival)
	defer a.settle()
	if a.fault != nil {
		return nil, a.fault
	}
	if faults := validation.ValidateNamespaceName(in.GetNamespace(), false); len(faults) > 0 {
		return nil, fmt.Errorf("%w: namespace %.80q: %s", errInvalid, in.GetNamespace(), strings.Join(faults, "; "))
	}
	r, err := request.Parse(in)
	if err == nil {
		headers, _ := metadata.FromIncomingContext(ctx)
		err = r.ReadHeaders(headers, a.caller.Name())
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errInvalid, err)
	}
	a.decoded()
	if err := s.gate.Admit(ctx, a.caller, r.Namespace); err != nil {
		return nil, err
	}
	a.welcome()
	return r, nil
}

func failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return grpcstatus.FromContextError(ctx.Err()).Err()
	}
	code := codes.Unknown
	for known, its := range errorCodes {
		if errors.Is(err, known) {
			code = its
		}
	}
	isTrouble := code == codes.Unknown || code == codes.Internal
	if code == codes.Unknown {
		code, err = codes.Unavailable, fmt.Errorf("no usable answer from the API server: %w", err)
	}
	if isTrouble {
		log.FromContext(ctx).Error(err, "Cannot allocate")
	}
	return grpcstatus.Error(code, status.Clip(err.Error()))
}

func reply(server *v1alpha1.GameServer) *pb.AllocationResponse {
	out := &pb.AllocationResponse{
		GameServerName: server.Name, Address: agones.Address(server), NodeName: server.Status.NodeName, Source: "local",
		Metadata: &pb.AllocationResponse_GameServerMetadata{Labels: agones.Labels(server), Annotations: agones.Annotations(server)},
		Counters: map[string]*pb.AllocationResponse_CounterStatus{}, Lists: map[string]*pb.AllocationResponse_ListStatus{},
	}
	for _, port := range agones.Ports(server) {
		out.Ports = append(out.Ports, &pb.AllocationResponse_GameServerStatusPort{Name: port.Name, Port: port.Port})
	}
	for _, address := range agones.Addresses(server) {
		out.Addresses = append(out.Addresses, &pb.AllocationResponse_GameServerStatusAddress{Type: string(address.Type), Address: address.Address})
	}
	for name, counter := range server.Counters() {
		out.Counters[name] = &pb.AllocationResponse_CounterStatus{Count: wrapperspb.Int64(counter.Count), Capacity: wrapperspb.Int64(counter.Capacity)}
	}
	for name, list := range server.Lists() {
		out.Lists[name] = &pb.AllocationResponse_ListStatus{Values: list.Values, Capacity: wrapperspb.Int64(list.Capacity)}
	}
	return out
}
