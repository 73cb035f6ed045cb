package sidecar

import (
	"context"
	"fmt"
	"slices"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var listKind = kind[v1alpha1.List]{
	read: func(server *v1alpha1.GameServer, name string) (v1alpha1.List, *metav1.MicroTime) {
		list, _ := server.List(name)
		return list, server.Status.Lists[name].LastGameWrite
	},
	write: func(status *v1alpha1.GameServerStatus, name string, value v1alpha1.List, stamp *metav1.MicroTime) {
		status.Lists = with(status.Lists, name, v1alpha1.ListStatus{List: value, LastGameWrite: stamp})
	},
	equal: func(a, b v1alpha1.List) bool { return a.Capacity == b.Capacity && slices.Equal(a.Values, b.Values) },
	merge: func(from, to, latest v1alpha1.List) v1alpha1.List {
		if to.Capacity != from.Capacity {
			latest.Capacity = to.Capacity
		}
		values := union(without(latest.Values, without(from.Values, to.Values)), without(to.Values, from.Values))
		latest.Values = values[:min(len(values), v1alpha1.MaxListCapacity)]
		return latest
	},
}

// ListUpdate is changes to a list. Values beyond the capacity are then cut from the end.
type ListUpdate struct {
	Capacity *int64
	// Values replaces the members. Those that stay keep their order.
	Values *[]string
}

// List returns a list.
func (c *Core) List(ctx context.Context, name string) (v1alpha1.List, error) {
	server, err := c.Server(ctx)
	if err != nil {
		return v1alpha1.List{}, err
	}
	return listOf(server, name)
}

// UpdateList makes all the changes or none, and returns the result.
func (c *Core) UpdateList(ctx context.Context, name string, update ListUpdate) (v1alpha1.List, error) {
	return c.editList(ctx, name, listOf, func(list *v1alpha1.List) error {
		if update.Capacity != nil {
			if err := setCapacity(list, *update.Capacity); err != nil {
				return err
			}
		}
		if update.Values != nil {
			list.Values = union(without(list.Values, without(list.Values, *update.Values)), *update.Values)
		}
		list.Values = list.Values[:min(len(list.Values), int(list.Capacity))]
		return nil
	})
}

// AddListValue appends a value that the list lacks.
func (c *Core) AddListValue(ctx context.Context, name, value string) (v1alpha1.List, error) {
	return c.editList(ctx, name, listOf, func(list *v1alpha1.List) error { return add(list, value) })
}

// RemoveListValue removes a value that the list has.
func (c *Core) RemoveListValue(ctx context.Context, name, value string) (v1alpha1.List, error) {
	return c.editList(ctx, name, listOf, func(list *v1alpha1.List) error {
		if !remove(list, value) {
			return fmt.Errorf("value %.256q %w", value, ErrNotFound)
		}
		return nil
	})
}

type listFinder func(server *v1alpha1.GameServer, name string) (v1alpha1.List, error)

// editList changes a list. The values that edit is given are shared, so it replaces the slice.
func (c *Core) editList(ctx context.Context, name string, find listFinder, edit func(*v1alpha1.List) error) (list v1alpha1.List, err error) {
	err = c.change(ctx, func(from origin) error {
		if list, err = find(c.view, name); err != nil {
			return err
		}
		before := list.Values
		if err = edit(&list); err == nil {
			err = checkGrowth(c.view, name, list, without(list.Values, before))
		}
		if err != nil {
			return fmt.Errorf("list %q: %w", name, err)
		}
		c.changes.lists.set(c.stored, name, list, from)
		return nil
	})
	return list, err
}

func listOf(server *v1alpha1.GameServer, name string) (v1alpha1.List, error) {
	list, ok := server.List(name)
	if !ok {
		return list, fmt.Errorf("list %.253q %w: declare it in spec.lists", name, ErrNotFound)
	}
	return list, nil
}

func checkGrowth(server *v1alpha1.GameServer, name string, list v1alpha1.List, added []string) error {
	if len(added) == 0 {
		return nil
	}
	if slices.ContainsFunc(added, func(value string) bool { return utf8.RuneCountInString(value) > v1alpha1.MaxListValueLength }) {
		return fmt.Errorf("%w: a value has at most %d characters", ErrInvalid, v1alpha1.MaxListValueLength)
	}
	if !server.HasRoomForLists(map[string]v1alpha1.List{name: list}) {
		return fmt.Errorf("%w: a server's lists hold at most %d KiB together", ErrOutOfRange, v1alpha1.MaxListBytes>>10)
	}
	return nil
}

func setCapacity(list *v1alpha1.List, capacity int64) error {
	if capacity < 0 || capacity > v1alpha1.MaxListCapacity {
		return fmt.Errorf("capacity %d is %w 0 to %d", capacity, ErrOutOfRange, v1alpha1.MaxListCapacity)
	}
	list.Capacity = capacity
	return nil
}

func add(list *v1alpha1.List, value string) error {
	switch {
	case int64(len(list.Values)) >= list.Capacity:
		return fmt.Errorf("%w: it is at its capacity of %d", ErrOutOfRange, list.Capacity)
	case slices.Contains(list.Values, value):
		return fmt.Errorf("value %q %w", value, ErrExists)
	}
	list.Values = append(slices.Clip(list.Values), value)
	return nil
}

func remove(list *v1alpha1.List, value string) bool {
	had := len(list.Values)
	list.Values = without(list.Values, []string{value})
	return len(list.Values) < had
}

func without(values, unwanted []string) []string {
	return slices.DeleteFunc(slices.Clone(values), sets.New(unwanted...).Has)
}

// union keeps the first place of each value.
func union(a, b []string) []string {
	seen := sets.New[string]()
	return slices.DeleteFunc(slices.Concat(a, b), func(value string) bool {
		defer seen.Insert(value)
		return seen.Has(value)
	})
}
