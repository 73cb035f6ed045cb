package request

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/wrapperspb"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
)

// Limits on a request.
const (
	MaxBytes      = 128 << 10
	maxSelectors  = 32
	maxPriorities = 16
	// maxEntries bounds each of a request's maps.
	maxEntries    = 256
	maxNameLength = 253
)

// Parse checks and translates a request's message. The namespace is taken as it is.
func Parse(in *pb.AllocationRequest) (*Request, error) {
	if size := proto.Size(in); size > MaxBytes {
		return nil, fmt.Errorf("the request has %d bytes, and may have %d", size, MaxBytes)
	}
	if in.GetMultiClusterSetting().GetEnabled() {
		return nil, errors.New("multiClusterSetting is not supported: send the request to each cluster's own allocator")
	}
	if _, known := pb.AllocationRequest_SchedulingStrategy_name[int32(in.GetScheduling())]; !known {
		return nil, fmt.Errorf("scheduling must be Packed or Distributed, not %d", in.GetScheduling())
	}
	metadata := cmp.Or(in.GetMetadata(), in.GetMetaPatch())
	r := &Request{
		Namespace: in.GetNamespace(), Distributed: in.GetScheduling() == pb.AllocationRequest_Distributed,
		Labels: metadata.GetLabels(), Annotations: metadata.GetAnnotations(),
		Counters: map[string]CounterAction{}, Lists: map[string]ListAction{},
	}
	err := cmp.Or(
		eachItem("gameServerSelectors", selectorsOf(in), maxSelectors, r.addSelector),
		eachItem("priorities", in.GetPriorities(), maxPriorities, r.addPriority),
		eachEntry("metadata.labels", r.Labels, func(key, value string) error { return cmp.Or(checkLabel(key, value), checkNotOwn(key)) }),
		eachEntry("metadata.annotations", r.Annotations, func(key, _ string) error { return cmp.Or(checkAnnotation(key), checkNotOwn(key)) }),
		eachEntry("counters", in.GetCounters(), r.addCounterAction),
		eachEntry("lists", in.GetLists(), r.addListAction),
	)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func eachItem[T any](field string, items []T, limit int, add func(T) error) error {
	if len(items) > limit {
		return fmt.Errorf("%s has %d items, and may have %d", field, len(items), limit)
	}
	for i, item := range items {
		if err := add(item); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

// eachEntry goes in the order of the keys.
func eachEntry[T any](field string, entries map[string]T, add func(string, T) error) error {
	if len(entries) > maxEntries {
		return fmt.Errorf("%s has %d entries, and may have %d", field, len(entries), maxEntries)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if err := add(key, entries[key]); err != nil {
			return fmt.Errorf("%s[%.80q]: %w", field, key, err)
		}
	}
	return nil
}

func (r *Request) addPriority(in *pb.Priority) error {
	kind, knownKind := pb.Priority_Type_name[int32(in.GetType())]
	order, knownOrder := pb.Priority_Order_name[int32(in.GetOrder())]
	if !knownKind || !knownOrder {
		return errors.New("type must be Counter or List, and order Ascending or Descending")
	}
	r.Priorities = append(r.Priorities, v1alpha1.Priority{Type: v1alpha1.PriorityType(kind), Key: in.GetKey(), Order: v1alpha1.PriorityOrder(order)})
	return checkName(in.GetKey())
}

func (r *Request) addCounterAction(name string, in *pb.CounterAction) error {
	action := CounterAction{Capacity: optional(in.GetCapacity()), Change: in.GetAmount().GetValue()}
	switch word := in.GetAction().GetValue(); {
	case action.Change < 0 || in.GetCapacity().GetValue() < 0:
		return errors.New("amount and capacity must not be negative")
	case (in.GetAction() == nil) != (in.GetAmount() == nil):
		return errors.New("action and amount go together")
	case word == "Decrement":
		action.Change = -action.Change
	case word != "Increment" && in.GetAction() != nil:
		return fmt.Errorf("action must be Increment or Decrement, not %.80q", word)
	}
	r.Counters[name] = action
	return checkName(name)
}

func (r *Request) addListAction(name string, in *pb.ListAction) error {
	if capacity := in.GetCapacity().GetValue(); capacity < 0 || capacity > v1alpha1.MaxListCapacity {
		return fmt.Errorf("capacity must be from 0 to %d", v1alpha1.MaxListCapacity)
	}
	r.Lists[name] = ListAction{Capacity: optional(in.GetCapacity()), Add: in.GetAddValues(), Delete: in.GetDeleteValues()}
	checkValue := func(value string) error {
		if utf8.RuneCountInString(value) > v1alpha1.MaxListValueLength {
			return fmt.Errorf("a value has at most %d characters", v1alpha1.MaxListValueLength)
		}
		return nil
	}
	return cmp.Or(
		checkName(name),
		eachItem("addValues", in.GetAddValues(), v1alpha1.MaxListCapacity, checkValue),
		eachItem("deleteValues", in.GetDeleteValues(), v1alpha1.MaxListCapacity, checkValue),
	)
}

func checkName(name string) error {
	if name == "" || utf8.RuneCountInString(name) > maxNameLength {
		return fmt.Errorf("the key of a counter or a list has 1 to %d characters", maxNameLength)
	}
	return nil
}

func optional(number *wrapperspb.Int64Value) *int64 {
	if number == nil {
		return nil
	}
	return new(number.GetValue())
}
