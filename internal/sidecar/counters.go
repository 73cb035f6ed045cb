package sidecar

import (
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var counterKind = kind[v1alpha1.Counter]{
	read: func(server *v1alpha1.GameServer, name string) (v1alpha1.Counter, *metav1.MicroTime) {
		counter, _ := server.Counter(name)
		return counter, server.Status.Counters[name].LastGameWrite
	},
	write: func(status *v1alpha1.GameServerStatus, name string, value v1alpha1.Counter, stamp *metav1.MicroTime) {
		status.Counters = with(status.Counters, name, v1alpha1.CounterStatus{Counter: value, LastGameWrite: stamp})
	},
	equal: func(a, b v1alpha1.Counter) bool { return a == b },
	merge: func(from, to, latest v1alpha1.Counter) v1alpha1.Counter {
		if to.Capacity != from.Capacity {
			latest.Capacity = to.Capacity
		}
		// Bounding the step, and not the sum, cannot overflow.
		latest.Count += min(max(to.Count-from.Count, -latest.Count), latest.Capacity-latest.Count)
		return latest
	},
}

// CounterUpdate is changes to a counter, which are made in the order of the fields.
type CounterUpdate struct {
	// Capacity also lowers the count, if that is above it.
	Capacity *int64
	Count    *int64
	Diff     int64
}

// Counter returns a counter.
func (c *Core) Counter(ctx context.Context, name string) (v1alpha1.Counter, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return v1alpha1.Counter{}, err
	}
	return counterOf(server, name)
}

// UpdateCounter makes all the changes or none, and returns the result.
func (c *Core) UpdateCounter(ctx context.Context, name string, update CounterUpdate) (counter v1alpha1.Counter, err error) {
	err = c.change(ctx, func(from origin) error {
		if counter, err = counterOf(c.view, name); err != nil {
			return err
		}
		if counter, err = update.apply(counter); err != nil {
			return fmt.Errorf("counter %q: %w", name, err)
		}
		c.changes.counters.set(c.stored, name, counter, from)
		return nil
	})
	return counter, err
}

func counterOf(server *v1alpha1.GameServer, name string) (v1alpha1.Counter, error) {
	counter, ok := server.Counter(name)
	if !ok {
		return counter, fmt.Errorf("counter %.253q %w: declare it in spec.counters", name, ErrNotFound)
	}
	return counter, nil
}

func (u CounterUpdate) apply(counter v1alpha1.Counter) (v1alpha1.Counter, error) {
	if u == (CounterUpdate{}) {
		return counter, fmt.Errorf("%w: give a capacity, a count, or a difference other than 0", ErrInvalid)
	}
	if u.Capacity != nil {
		if *u.Capacity < 0 {
			return counter, fmt.Errorf("capacity %d is %w: it must not be negative", *u.Capacity, ErrOutOfRange)
		}
		counter = v1alpha1.Counter{Count: min(counter.Count, *u.Capacity), Capacity: *u.Capacity}
	}
	if u.Count != nil {
		if *u.Count < 0 || *u.Count > counter.Capacity {
			return counter, fmt.Errorf("count %d is %w 0 to %d", *u.Count, ErrOutOfRange, counter.Capacity)
		}
		counter.Count = *u.Count
	}
	if u.Diff < -counter.Count || u.Diff > counter.Capacity-counter.Count {
		return counter, fmt.Errorf("count %d%+d is %w 0 to %d", counter.Count, u.Diff, ErrOutOfRange, counter.Capacity)
	}
	counter.Count += u.Diff
	return counter, nil
}
