package sdk

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar"
	pb "github.com/squadron-dev/squadron/internal/sidecar/wire/betapb"
)

// beta serves counters and lists. Its errors have no code, as in Agones, and so arrive as Unknown.
type beta struct {
	pb.UnimplementedSDKServer
	core *sidecar.Core
}

func (s beta) GetCounter(ctx context.Context, in *pb.GetCounterRequest) (*pb.Counter, error) {
	counter, err := s.core.Counter(ctx, in.Name)
	return counterReply(in.Name, counter), err
}

func (s beta) UpdateCounter(ctx context.Context, in *pb.UpdateCounterRequest) (*pb.Counter, error) {
	request := in.CounterUpdateRequest
	counter, err := s.core.UpdateCounter(ctx, request.GetName(), sidecar.CounterUpdate{
		Capacity: optional(request.GetCapacity()), Count: optional(request.GetCount()), Diff: request.GetCountDiff(),
	})
	return counterReply(request.GetName(), counter), err
}

func (s beta) GetList(ctx context.Context, in *pb.GetListRequest) (*pb.List, error) {
	list, err := s.core.List(ctx, in.Name)
	return listReply(in.Name, list), err
}

func (s beta) UpdateList(ctx context.Context, in *pb.UpdateListRequest) (*pb.List, error) {
	update, err := listUpdateOf(in)
	if err != nil {
		return nil, err
	}
	list, err := s.core.UpdateList(ctx, in.List.Name, update)
	return listReply(in.List.Name, list), err
}

func (s beta) AddListValue(ctx context.Context, in *pb.AddListValueRequest) (*pb.List, error) {
	list, err := s.core.AddListValue(ctx, in.Name, in.Value)
	return listReply(in.Name, list), err
}

func (s beta) RemoveListValue(ctx context.Context, in *pb.RemoveListValueRequest) (*pb.List, error) {
	list, err := s.core.RemoveListValue(ctx, in.Name, in.Value)
	return listReply(in.Name, list), err
}

func listUpdateOf(in *pb.UpdateListRequest) (sidecar.ListUpdate, error) {
	var update sidecar.ListUpdate
	if in.List == nil || in.UpdateMask == nil {
		return update, fmt.Errorf("%w: UpdateList needs a list and an update mask", sidecar.ErrInvalid)
	}
	// Node's client sends a mask with no paths.
	if len(in.UpdateMask.Paths) == 0 {
		if in.List.Capacity != 0 {
			update.Capacity = &in.List.Capacity
		}
		if len(in.List.Values) > 0 {
			update.Values = &in.List.Values
		}
	}
	for _, path := range in.UpdateMask.Paths {
		switch path {
		case "capacity":
			update.Capacity = &in.List.Capacity
		case "values":
			update.Values = &in.List.Values
		case "name":
		default:
			return update, fmt.Errorf("%w: a list has no field %.64q", sidecar.ErrInvalid, path)
		}
	}
	return update, nil
}

func optional(value *wrapperspb.Int64Value) *int64 {
	if value == nil {
		return nil
	}
	return &value.Value
}

func counterReply(name string, counter v1alpha1.Counter) *pb.Counter {
	return &pb.Counter{Name: name, Count: counter.Count, Capacity: counter.Capacity}
}

func listReply(name string, list v1alpha1.List) *pb.List {
	return &pb.List{Name: name, Capacity: list.Capacity, Values: list.Values}
}
