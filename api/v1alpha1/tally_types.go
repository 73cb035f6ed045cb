package v1alpha1

import "math"

// Tally counts the servers of a set, or of a Squad, by what they are doing.
type Tally struct {
	// AvailableReplicas is the number that could be allocated now: ready, in service, and neither
	// allocated nor reserved.
	// +kubebuilder:default=0
	AvailableReplicas int32 `json:"availableReplicas"`

	// AllocatedReplicas is the number that are allocated, in service or not.
	// +kubebuilder:default=0
	AllocatedReplicas int32 `json:"allocatedReplicas"`

	// ReservedReplicas is the number that their games have reserved.
	ReservedReplicas int32 `json:"reservedReplicas,omitempty"`

	// ServingReplicas is the number that are in service, and available, allocated or reserved.
	// +kubebuilder:default=0
	ServingReplicas int32 `json:"servingReplicas"`

	// DrainingReplicas is the number that are out of service.
	// +kubebuilder:default=0
	DrainingReplicas int32 `json:"drainingReplicas"`

	// DisplacedReplicas is the number of those whose node is leaving or lost. They count as no replicas.
	DisplacedReplicas int32 `json:"displacedReplicas,omitempty"`

	// Counters are the totals of each counter, over the servers that have not ended.
	// +mapType=atomic
	Counters map[string]Total `json:"counters,omitempty"`

	// Lists are the totals of each list's length and capacity, over the servers that have not ended.
	// +mapType=atomic
	Lists map[string]Total `json:"lists,omitempty"`
}

// Total sums a counter or a list over servers. A sum stops at the largest int64.
type Total struct {
	// Count is how many are in use.
	Count int64 `json:"count"`

	// Capacity is the most that Count could be.
	Capacity int64 `json:"capacity"`

	// AllocatedCount is Count over the allocated servers.
	AllocatedCount int64 `json:"allocatedCount"`

	// AllocatedCapacity is Capacity over the allocated servers.
	AllocatedCapacity int64 `json:"allocatedCapacity"`
}

// Count adds a live server to the tally.
func (t *Tally) Count(server *GameServer) {
	switch {
	case server.IsAllocated():
		t.AllocatedReplicas++
	case server.IsReserved():
		t.ReservedReplicas++
	}
	switch {
	case !server.InService():
		if t.DrainingReplicas++; server.IsDisplaced() {
			t.DisplacedReplicas++
		}
	case server.IsAvailable():
		t.AvailableReplicas++
		t.ServingReplicas++
	case server.IsTaken() && !server.IsFinished() && !server.IsUpdating() && !server.IsEnding():
		t.ServingReplicas++
	}
	total := func(count, capacity int64) Total {
		if server.IsAllocated() {
			return Total{count, capacity, count, capacity}
		}
		return Total{Count: count, Capacity: capacity}
	}
	for name, counter := range server.Counters() {
		addTotal(&t.Counters, name, total(counter.Count, counter.Capacity))
	}
	for name, list := range server.Lists() {
		addTotal(&t.Lists, name, total(int64(len(list.Values)), list.Capacity))
	}
}

// Add adds another tally to this one.
func (t *Tally) Add(other *Tally) {
	t.AvailableReplicas += other.AvailableReplicas
	t.AllocatedReplicas += other.AllocatedReplicas
	t.ReservedReplicas += other.ReservedReplicas
	t.ServingReplicas += other.ServingReplicas
	t.DrainingReplicas += other.DrainingReplicas
	t.DisplacedReplicas += other.DisplacedReplicas
	for name, total := range other.Counters {
		addTotal(&t.Counters, name, total)
	}
	for name, total := range other.Lists {
		addTotal(&t.Lists, name, total)
	}
}

func addTotal(totals *map[string]Total, name string, more Total) {
	if *totals == nil {
		*totals = map[string]Total{}
	}
	sum := func(a, b int64) int64 { return a + min(b, math.MaxInt64-a) }
	was := (*totals)[name]
	(*totals)[name] = Total{
		sum(was.Count, more.Count), sum(was.Capacity, more.Capacity),
		sum(was.AllocatedCount, more.AllocatedCount), sum(was.AllocatedCapacity, more.AllocatedCapacity),
	}
}

// AllocationOverflow marks allocated servers as they start to drain, so that games and matchmakers
// can tell.
type AllocationOverflow struct {
	// Labels are added to each such server.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('carrier.ocgi.dev/'))",message="keys under carrier.ocgi.dev/ are Squadron's own"
	// +kubebuilder:validation:XValidation:rule="self.all(key, !format.qualifiedName().validate(key).hasValue())",message="a label's key must be a qualified name, such as example.com/tier"
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are added to each such server.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !format.qualifiedName().validate(key).hasValue())",message="an annotation's key must be a qualified name, such as example.com/tier"
	Annotations map[string]string `json:"annotations,omitempty"`
}
