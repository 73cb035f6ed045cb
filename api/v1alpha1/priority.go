package v1alpha1

import "cmp"

// PriorityType is what a priority reads.
//
// +kubebuilder:validation:Enum=Counter;List
type PriorityType string

// The things that a priority can read.
const (
	PriorityCounter PriorityType = "Counter"
	PriorityList    PriorityType = "List"
)

// PriorityOrder is the direction of a priority.
//
// +kubebuilder:validation:Enum=Ascending;Descending
type PriorityOrder string

// The directions of a priority.
const (
	Ascending  PriorityOrder = "Ascending"
	Descending PriorityOrder = "Descending"
)

// Priority orders servers by the spare capacity of a counter or a list.
type Priority struct {
	// Type is Counter or List.
	// +required
	Type PriorityType `json:"type"`

	// Key names the counter or the list. A server that has it comes before one that does not.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Key string `json:"key"`

	// Order is Ascending, for the least spare capacity first, or Descending.
	// +kubebuilder:default=Ascending
	Order PriorityOrder `json:"order,omitempty"`
}

// CompareByPriorities is negative if a comes first, positive if b does, and 0 if the priorities cannot
// tell them apart.
func CompareByPriorities(priorities []Priority, a, b *GameServer) int {
	for _, p := range priorities {
		left, leftHas := p.spare(a)
		right, rightHas := p.spare(b)
		switch {
		case leftHas && !rightHas:
			return -1
		case rightHas && !leftHas:
			return 1
		case left != right && p.Order == Descending:
			return cmp.Compare(right, left)
		case left != right:
			return cmp.Compare(left, right)
		}
	}
	return 0
}

func (p Priority) spare(server *GameServer) (int64, bool) {
	if p.Type == PriorityList {
		list, ok := server.List(p.Key)
		return list.Capacity - int64(len(list.Values)), ok
	}
	counter, ok := server.Counter(p.Key)
	return counter.Capacity - counter.Count, ok
}
