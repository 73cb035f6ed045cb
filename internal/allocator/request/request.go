// Package request says what an allocation request asks for: which servers suit it, and what it makes of one.
package request

import (
	"math"
	"slices"
	"time"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Request has been checked, and is never changed.
type Request struct {
	Namespace string
	// Selectors are tried in order. There is at least one.
	Selectors   []Selector
	Distributed bool
	Priorities  []v1alpha1.Priority

	Labels, Annotations map[string]string
	Counters            map[string]CounterAction
	Lists               map[string]ListAction

	// Key is a digest of the caller and its idempotency key, or empty.
	Key string
	// Wait is how long the caller waits for a server. The highest WaitPriority is served first.
	Wait         time.Duration
	WaitPriority int32
}

// A Selector describes the servers that will do.
type Selector struct {
	Class
	// Members are values that lists must hold. They differ from request to request, unlike the class.
	Members []Pair
}

// A Class is the part of a selector that many requests share. Its slices are sorted.
type Class struct {
	Allocated       bool
	Labels          []Pair
	Counters, Lists []Bounds
}

// A Pair is a label and its value, or a list and one of its values.
type Pair struct{ Key, Value string }

// Bounds limit a counter or a list.
type Bounds struct {
	Name             string
	Count, Available Range
	// Optional lets a server pass that has nothing of this name.
	Optional bool
}

// A Range is inclusive. A Max of 0 is no limit.
type Range struct{ Min, Max int64 }

func (r Range) holds(n int64) bool { return n >= r.Min && (r.Max == 0 || n <= r.Max) }

func (b Bounds) admit(count, capacity int64, present bool) bool {
	if !present {
		return b.Optional
	}
	return b.Count.holds(count) && b.Available.holds(max(capacity-count, 0))
}

// Includes reports whether the server is of the class.
func (c *Class) Includes(server *v1alpha1.GameServer) bool {
	inState := server.IsAllocated()
	if !c.Allocated {
		inState = !server.IsTaken()
	}
	return inState && c.HasLabels(server) && server.IsServing() && c.isWithinBounds(server)
}

// HasLabels reports whether the server has the class's labels.
func (c *Class) HasLabels(server *v1alpha1.GameServer) bool {
	for _, label := range c.Labels {
		if value, ok := server.EffectiveLabel(label.Key); !ok || value != label.Value {
			return false
		}
	}
	return true
}

func (c *Class) isWithinBounds(server *v1alpha1.GameServer) bool {
	for _, bounds := range c.Counters {
		if counter, ok := server.Counter(bounds.Name); !bounds.admit(counter.Count, counter.Capacity, ok) {
			return false
		}
	}
	for _, bounds := range c.Lists {
		if list, ok := server.List(bounds.Name); !bounds.admit(int64(len(list.Values)), list.Capacity, ok) {
			return false
		}
	}
	return true
}

// Match returns the first selector by which the request could take the server, or nil.
func (r *Request) Match(server *v1alpha1.GameServer) *Selector {
	for i := range r.Selectors {
		if selector := &r.Selectors[i]; r.Fits(selector, server) {
			return selector
		}
	}
	return nil
}

// Fits reports whether the request could take the server by one of its selectors.
func (r *Request) Fits(selector *Selector, server *v1alpha1.GameServer) bool {
	return selector.Includes(server) && r.Suits(selector, server)
}

// Suits is Fits without regard to the server's state and labels.
func (r *Request) Suits(selector *Selector, server *v1alpha1.GameServer) bool {
	for _, member := range selector.Members {
		if list, _ := server.List(member.Key); !slices.Contains(list.Values, member.Value) {
			return false
		}
	}
	kind, _ := r.Missing(selector, server)
	return kind == "" && selector.isWithinBounds(server) && r.hasRoomForMetadata(server) && r.hasRoomForValues(server)
}

// Missing names a counter or a list that the selector or an action needs, and the server lacks.
func (r *Request) Missing(selector *Selector, server *v1alpha1.GameServer) (kind, name string) {
	if name, ok := firstMissing(selector.Counters, r.Counters, server.Counter); ok {
		return "counter", name
	}
	if name, ok := firstMissing(selector.Lists, r.Lists, server.List); ok {
		return "list", name
	}
	return "", ""
}

func firstMissing[Action, Value any](bounds []Bounds, actions map[string]Action, find func(string) (Value, bool)) (string, bool) {
	for _, b := range bounds {
		if _, ok := find(b.Name); !ok && !b.Optional {
			return b.Name, true
		}
	}
	for name := range actions {
		if _, ok := find(name); !ok {
			return name, true
		}
	}
	return "", false
}

// ownAnnotationBytes is kept free for the annotations that Squadron adds.
const ownAnnotationBytes = 1 << 10

// hasRoomForMetadata matters for a server that is allocated over and over, each time with new keys.
func (r *Request) hasRoomForMetadata(server *v1alpha1.GameServer) bool {
	if len(r.Labels) > 0 && len(merged(server.EffectiveLabels(), r.Labels)) > v1alpha1.MaxAllocationMetadata {
		return false
	}
	if len(r.Annotations) == 0 {
		return true
	}
	annotations, size := merged(server.EffectiveAnnotations(), r.Annotations), ownAnnotationBytes
	for key, value := range annotations {
		size += len(key) + len(value)
	}
	return len(annotations) <= v1alpha1.MaxAllocationMetadata && size <= apivalidation.TotalAnnotationSizeLimitB
}

func (r *Request) hasRoomForValues(server *v1alpha1.GameServer) bool {
	if len(r.Lists) == 0 {
		return true
	}
	changed, adds := map[string]v1alpha1.List{}, false
	for name, action := range r.Lists {
		list, _ := server.List(name)
		changed[name], adds = action.apply(list), adds || len(action.Add) > 0
	}
	return !adds || server.HasRoomForLists(changed)
}

func saturated(n uint64) int64 { return int64(min(n, math.MaxInt64)) }
