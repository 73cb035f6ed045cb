package simulation

import (
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

type object interface {
	comparable
	metav1.Object
}

// A table holds objects by name, in an order that follows from the writes alone.
type table[T object] struct {
	byName map[string]T
	all    []T
}

// put stores an object, or removes it if next is nil, and returns what was there.
func (t *table[T]) put(name string, next T) (before T) {
	var none T
	if t.byName == nil {
		t.byName = map[string]T{}
	}
	switch before = t.byName[name]; {
	case before == none:
		t.all = append(t.all, next)
	case next == none:
		at := slices.Index(t.all, before)
		t.all = slices.Delete(t.all, at, at+1)
	default:
		t.all[slices.Index(t.all, before)] = next
	}
	if t.byName[name] = next; next == none {
		delete(t.byName, name)
	}
	return before
}

// A store is one kind in the API server, with the manager's cache of it. The cache trails by up to lag,
// whatever the caches of other kinds do. Stored objects are never changed, only replaced.
type store[T object] struct {
	*clock
	truth, cache table[T]
	lag          time.Duration
	// written hears of each write at once, and cached when it reaches the cache.
	written, cached func(before, after T)

	writes, delivered int
	lastDue           time.Time
}

func (s *store[T]) create(next T) bool {
	if _, exists := s.truth.byName[next.GetName()]; exists {
		return false
	}
	next.SetUID(types.UID(next.GetName() + "/" + strconv.Itoa(s.writes)))
	next.SetCreationTimestamp(metav1.NewTime(s.now.Truncate(time.Second)))
	next.SetGeneration(1)
	s.write(next.GetName(), next)
	return true
}

// replace is conditional on the version. A nil next deletes.
func (s *store[T]) replace(before, next T) bool {
	if s.truth.byName[before.GetName()] != before {
		return false
	}
	s.write(before.GetName(), next)
	return true
}

func (s *store[T]) write(name string, next T) {
	s.writes++
	s.written(s.truth.put(name, next), next)
	if due := s.now.Add(s.upTo(s.lag)); due.After(s.lastDue) {
		s.lastDue = due
	}
	s.after(s.lastDue.Sub(s.now), func() {
		s.delivered++
		s.cached(s.cache.put(name, next), next)
	})
}
