package v1alpha1

import (
	"encoding/json"
	"iter"
	"maps"
)

// A counter or a list reaches the status with its first change. Until then the spec's value holds,
// so that no write is spent on copying it. Read and write them through these methods.

// Counter returns the present value of a counter, and whether the server has it.
func (s *GameServer) Counter(name string) (Counter, bool) {
	if changed, ok := s.Status.Counters[name]; ok {
		return changed.Counter, true
	}
	initial, ok := s.Spec.Counters[name]
	return initial, ok
}

// List returns the present value of a list, and whether the server has it. The values are the
// server's own memory.
func (s *GameServer) List(name string) (List, bool) {
	if changed, ok := s.Status.Lists[name]; ok {
		return changed.List, true
	}
	initial, ok := s.Spec.Lists[name]
	if !ok && name == PlayersList && s.Spec.Players != nil {
		return List{Capacity: s.Spec.Players.InitialCapacity}, true
	}
	return initial, ok
}

// Counters yields the present value of every counter, in no order.
func (s *GameServer) Counters() iter.Seq2[string, Counter] {
	return func(yield func(string, Counter) bool) {
		for name := range keysOfEither(s.Spec.Counters, s.Status.Counters) {
			if counter, _ := s.Counter(name); !yield(name, counter) {
				return
			}
		}
	}
}

// Lists yields the present value of every list, in no order.
func (s *GameServer) Lists() iter.Seq2[string, List] {
	return func(yield func(string, List) bool) {
		for name := range keysOfEither(s.Spec.Lists, s.Status.Lists) {
			if list, _ := s.List(name); name != PlayersList && !yield(name, list) {
				return
			}
		}
		if players, ok := s.List(PlayersList); ok {
			yield(PlayersList, players)
		}
	}
}

// HasRoomForLists reports whether the server's lists stay within MaxListBytes once some have these values.
func (s *GameServer) HasRoomForLists(changed map[string]List) bool {
	lists := maps.Collect(s.Lists())
	maps.Copy(lists, changed)
	encoded, _ := json.Marshal(lists) // strings and numbers always encode
	return len(encoded) <= MaxListBytes
}

// SetCounter records a counter's new value.
func (s *GameServerStatus) SetCounter(name string, value Counter) {
	if s.Counters == nil {
		s.Counters = map[string]CounterStatus{}
	}
	s.Counters[name] = CounterStatus{Counter: value, LastGameWrite: s.Counters[name].LastGameWrite}
}

// SetList records a list's new value.
func (s *GameServerStatus) SetList(name string, value List) {
	if s.Lists == nil {
		s.Lists = map[string]ListStatus{}
	}
	s.Lists[name] = ListStatus{List: value, LastGameWrite: s.Lists[name].LastGameWrite}
}

func keysOfEither[A, B any](a map[string]A, b map[string]B) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key := range a {
			if !yield(key) {
				return
			}
		}
		for key := range b {
			if _, done := a[key]; !done && !yield(key) {
				return
			}
		}
	}
}
