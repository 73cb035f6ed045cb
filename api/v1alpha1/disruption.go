package v1alpha1

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// EvictionPolicy is whether a node drain waits for a server's match.
//
// +kubebuilder:validation:Enum=Drain;Allow
type EvictionPolicy string

// The eviction policies.
const (
	EvictionDrain EvictionPolicy = "Drain"
	EvictionAllow EvictionPolicy = "Allow"
)

// TerminationPolicy is what deleting a Squad or a set does.
//
// +kubebuilder:validation:Enum=Drain;Delete;DoNotTerminate
type TerminationPolicy string

// The termination policies.
const (
	TerminationDrain  TerminationPolicy = "Drain"
	TerminationDelete TerminationPolicy = "Delete"
	DoNotTerminate    TerminationPolicy = "DoNotTerminate"
)

// DrainFinalizer holds a deleted Squad or set until its servers have gone.
const DrainFinalizer = KeyPrefix + "drain"

// CarrierFinalizer is on servers exported from Carrier. Squadron never adds it, and takes it off a deleted server.
const CarrierFinalizer = "carrier.ocgi.dev"

// BudgetLabel puts a Pod under its namespace's disruption budget, which allows no eviction.
const BudgetLabel = KeyPrefix + "budget"

// The conditions that tie a server to the fate of its node.
const (
	// GameServerNodeLeaving is present while the server's node is cordoned or marked for removal.
	GameServerNodeLeaving GameServerConditionType = "NodeLeaving"
	// GameServerEvictable is present while the server's Pod may be outside the disruption budget.
	GameServerEvictable GameServerConditionType = "Evictable"
)

// The reasons on the constraints by which a node takes a server out of service.
const (
	ConstraintNodeLeaving = "NodeLeaving"
	ConstraintNodeLost    = "NodeLost"
)

// BlocksEviction reports whether the server's Pod is born under the disruption budget.
func (s *GameServerSpec) BlocksEviction() bool { return s.EvictionPolicy != EvictionAllow }

// IsDisplaced reports whether the server is out of service because of its node. It then counts as no
// replica, so that it is replaced elsewhere.
func (s *GameServer) IsDisplaced() bool {
	return s.IsOutFor(ConstraintNodeLeaving) || s.IsOutFor(ConstraintNodeLost)
}

// IsOutFor reports whether Squadron has taken the server out of service for the given reason.
func (s *GameServer) IsOutFor(reason string) bool {
	return slices.ContainsFunc(s.Spec.Constraints, func(c Constraint) bool { return c.Reason == reason && c.TakesOutOfService() })
}

// IsBeingOrphaned reports whether an object is being deleted in the way that leaves its children.
func IsBeingOrphaned(object metav1.Object) bool {
	return object.GetDeletionTimestamp() != nil && slices.Contains(object.GetFinalizers(), metav1.FinalizerOrphanDependents)
}
