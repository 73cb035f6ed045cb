package request

import (
	"maps"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A CounterAction sets the capacity, if given, and then moves the count as far as there is room.
type CounterAction struct {
	Capacity *int64
	Change   int64
}

// A ListAction sets the capacity, if given, adds the values that fit, and then deletes.
type ListAction struct {
	Capacity    *int64
	Add, Delete []string
}

// A Stamp marks one write, which several requests may share.
type Stamp struct {
	// Writer names the manager's process, and Serial the write among those of that process.
	Writer, Serial string
	Time           time.Time
}

// ID is the ID of the allocation that the write stores.
func (s Stamp) ID() string { return s.Writer + "-" + s.Serial }

// IsWriterOf reports whether the same process made the allocation with this ID.
func (s Stamp) IsWriterOf(id string) bool { return strings.HasPrefix(id, s.Writer+"-") }

// Apply returns the server as it is once the request has taken it. The two share memory.
func (r *Request) Apply(server *v1alpha1.GameServer, stamp Stamp) *v1alpha1.GameServer {
	next := *server
	status := &next.Status
	status.Allocation = r.allocation(server, stamp)
	status.Conditions, status.Counters, status.Lists = slices.Clone(status.Conditions), maps.Clone(status.Counters), maps.Clone(status.Lists)
	for name, action := range r.Counters {
		counter, _ := server.Counter(name)
		status.SetCounter(name, action.apply(counter))
	}
	for name, action := range r.Lists {
		list, _ := server.List(name)
		status.SetList(name, action.apply(list))
	}
	next.RefreshReady(stamp.Time)
	return &next
}

func (r *Request) allocation(server *v1alpha1.GameServer, stamp Stamp) *v1alpha1.Allocation {
	labels, annotations := server.UncopiedMetadata()
	next := &v1alpha1.Allocation{
		State: v1alpha1.Allocated, ID: stamp.ID(), Time: metav1.NewMicroTime(stamp.Time.Truncate(time.Microsecond)),
		Labels: merged(labels, r.Labels), Annotations: merged(annotations, r.Annotations),
	}
	if old := server.Status.Allocation; old != nil {
		next.Keys, next.Receipts = old.Keys, slices.DeleteFunc(slices.Clone(old.Receipts), stamp.IsWriterOf)
		// Games tell a further allocation by its time, and managers' clocks differ.
		if !next.Time.After(old.Time.Time) {
			next.Time.Time = old.Time.Add(time.Microsecond)
		}
	}
	next.Receipts = withLatest(next.Receipts, next.ID, v1alpha1.MaxAllocationReceipts)
	if r.Key != "" {
		next.Keys = withLatest(next.Keys, r.Key, v1alpha1.MaxAllocationKeys)
	}
	return next
}

// Hides reports whether the request would overwrite a label or an annotation of an earlier one. The
// two cannot share a write then, or the game would never see the earlier value.
func (r *Request) Hides(earlier *Request) bool {
	clash := func(a, b map[string]string) bool {
		for key, value := range a {
			if other, ok := b[key]; ok && other != value {
				return true
			}
		}
		return false
	}
	return clash(r.Labels, earlier.Labels) || clash(r.Annotations, earlier.Annotations)
}

func (a CounterAction) apply(counter v1alpha1.Counter) v1alpha1.Counter {
	if a.Capacity != nil {
		counter.Capacity = *a.Capacity
	}
	count := min(counter.Count, counter.Capacity)
	counter.Count = count + max(min(a.Change, counter.Capacity-count), -count)
	return counter
}

func (a ListAction) apply(list v1alpha1.List) v1alpha1.List {
	values := slices.Clone(list.Values)
	if a.Capacity != nil {
		list.Capacity, values = *a.Capacity, values[:min(int64(len(values)), *a.Capacity)]
	}
	held := sets.New(values...)
	for _, value := range a.Add {
		if int64(len(values)) < list.Capacity && !held.Has(value) {
			values = append(values, value)
			held.Insert(value)
		}
	}
	list.Values = slices.DeleteFunc(values, sets.New(a.Delete...).Has)
	return list
}

func merged(under, over map[string]string) map[string]string {
	if len(over) == 0 {
		return under
	}
	both := make(map[string]string, len(under)+len(over))
	maps.Copy(both, under)
	maps.Copy(both, over)
	return both
}

// withLatest appends to a copy, and drops the oldest past the limit.
func withLatest(items []string, item string, limit int) []string {
	return slices.Concat(items[max(len(items)+1-limit, 0):], []string{item})
}
