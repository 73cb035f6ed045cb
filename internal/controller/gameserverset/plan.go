package gameserverset

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// batch limits each kind of write in one pass, so that a change of mind is soon heard.
const batch = 256

// An Observation is all that the plan for one set rests on. It holds every write of earlier passes.
type Observation struct {
	Set     *v1alpha1.GameServerSet
	Servers []*v1alpha1.GameServer
	// NodeLoad is the number of in-service servers, of any set, on each node that holds one of these.
	// It is needed only if the set has too many, or some must leave their node.
	NodeLoad map[string]int
	// Spreads are the template's topology spread constraints. They too are needed only then.
	Spreads []Spread
	// Restarted names the servers whose game has restarted since their status was written.
	Restarted map[string]bool
	// Successor is the set to which surplus servers move, and Room is how many more it can take.
	Successor *v1alpha1.GameServerSet
	Room      int
	Now       time.Time
}

// Steps are what to do about one set.
type Steps struct {
	// Edit, if set, is the set with other finalizers. It is then the only step.
	Edit                          *v1alpha1.GameServerSet
	Create                        int
	Drain, Evacuate, Delete, Move []*v1alpha1.GameServer
	Failures                      *v1alpha1.FailureStreak
	// ReportFirst has Failures stored before the rest is done, since the servers to delete are its only evidence.
	ReportFirst bool
	LookAgainIn time.Duration
}

// Plan chooses the next steps for a set from what was seen, and from nothing else.
func Plan(seen Observation) Steps {
	steps := Steps{Edit: refinalized(seen)}
	if steps.Edit != nil || v1alpha1.IsBeingOrphaned(seen.Set) {
		return steps
	}
	endsMatches := false
	if seen.Set.DeletionTimestamp != nil {
		emptied := *seen.Set
		emptied.Spec.Replicas, endsMatches = 0, emptied.Spec.TerminationPolicy == v1alpha1.TerminationDelete
		seen.Set = &emptied
	}
	spec := &seen.Set.Spec

	var counted, excluded []*v1alpha1.GameServer
	for _, server := range seen.Servers {
		switch {
		case server.DeletionTimestamp != nil:
		case server.HasEnded() || endsMatches:
			steps.Delete = append(steps.Delete, server)
		case spec.Counts(server):
			counted = append(counted, server)
		default:
			excluded = append(excluded, server)
		}
	}

	surplus := max(0, len(counted)-int(spec.Replicas))
	if surplus > 0 {
		sortForRemoval(counted, seen)
	}
	for i, server := range counted {
		steps.consider(server, i < surplus, seen)
	}
	for _, server := range excluded {
		steps.consider(server, surplus > 0 || spec.Replicas == 0, seen)
	}
	steps.Evacuate = evacuate(counted[surplus:], seen)

	steps.Failures, steps.LookAgainIn = followFailures(seen)
	steps.ReportFirst = steps.Failures != nil && !equality.Semantic.DeepEqual(steps.Failures, seen.Set.Status.Failures)
	if missing := int(spec.Replicas-spec.IncomingReplicas) - len(counted); missing > 0 && !spec.Outgoing && spec.Template.Spec.TemplateError == "" {
		if wait := backOff(steps.Failures, seen); wait > 0 {
			steps.LookAgainIn = wait
		} else if !awaitsAdmission(counted) {
			steps.Create = min(missing, batch)
		}
	}
	for _, list := range []*[]*v1alpha1.GameServer{&steps.Drain, &steps.Evacuate, &steps.Delete, &steps.Move} {
		*list = slices.Clip((*list)[:min(len(*list), batch)])
	}
	return steps
}

// consider decides the fate of one live server.
func (s *Steps) consider(server *v1alpha1.GameServer, isSurplus bool, seen Observation) {
	switch {
	// A player who joins in the instant after a move keeps the update from starting, so the server drains again.
	case !isSurplus && !server.IsReleased() && (!server.IsUpdating() || !server.IsProtected()):
	case server.IsProtected():
		if server.InService() || lacksOverflowMarks(server, seen.Set) {
			s.Drain = append(s.Drain, server)
		}
	case seen.Restarted[server.Name]:
		// What released the server was said by a process that is gone. The new one may have players.
	case isSurplus && len(s.Move) < seen.Room && !server.IsDisplaced():
		s.Move = append(s.Move, server)
	default:
		s.Delete = append(s.Delete, server)
	}
}

// refinalized is the set with its finalizer put on, before it has servers to lose, or taken off, once it
// has no more. It is nil if the set is as it should be.
func refinalized(seen Observation) *v1alpha1.GameServerSet {
	held, deleted := slices.Contains(seen.Set.Finalizers, v1alpha1.DrainFinalizer), seen.Set.DeletionTimestamp != nil
	switch {
	case !held && !deleted:
		next := seen.Set.DeepCopy()
		controllerutil.AddFinalizer(next, v1alpha1.DrainFinalizer)
		return next
	case held && deleted && (v1alpha1.IsBeingOrphaned(seen.Set) ||
		!slices.ContainsFunc(seen.Servers, func(server *v1alpha1.GameServer) bool { return server.DeletionTimestamp == nil })):
		next := seen.Set.DeepCopy()
		controllerutil.RemoveFinalizer(next, v1alpha1.DrainFinalizer)
		return next
	default:
		return nil
	}
}
