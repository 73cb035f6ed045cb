package metrics

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A state applies to an object if no earlier one of its list does.
type state[T any] struct {
	name    string
	applies func(T) bool
}

var serverStates = [...]state[*v1alpha1.GameServer]{
	{"ended", func(s *v1alpha1.GameServer) bool { return !s.IsLive() || s.IsEnding() || s.IsFinished() }},
	{"updating", (*v1alpha1.GameServer).IsUpdating},
	{"draining", func(s *v1alpha1.GameServer) bool { return !s.InService() }},
	{"allocated", (*v1alpha1.GameServer).IsAllocated},
	{"reserved", (*v1alpha1.GameServer).IsReserved},
	{"available", (*v1alpha1.GameServer).IsAvailable},
	{"unready", (*v1alpha1.GameServer).HasBeenReady},
	{name: "starting"},
}

var rolloutStates = [...]state[*v1alpha1.Squad]{
	{"aborted", func(s *v1alpha1.Squad) bool { return s.Status.Rollout.Abort != nil }},
	{"stalled", func(s *v1alpha1.Squad) bool { return isTrue(s, v1alpha1.SquadStalled) }},
	{"paused", func(s *v1alpha1.Squad) bool { return s.Spec.Paused }},
	{"complete", func(s *v1alpha1.Squad) bool { return s.Status.Rollout.CompletedAt != nil }},
	// The deadline runs exactly while new servers are due. Otherwise the wait is for a person, a pause or a match.
	{"waiting", func(s *v1alpha1.Squad) bool {
		return s.Status.Rollout.Set != "" && s.Status.Rollout.WaitingSince == nil
	}},
	{name: "progressing"},
}

// stateOf is the place in the list of the object's state. The last is for all the rest.
func stateOf[T any](states []state[T], object T) (i int) {
	for i < len(states)-1 && !states[i].applies(object) {
		i++
	}
	return i
}

func isTrue(squad *v1alpha1.Squad, name v1alpha1.SquadConditionType) bool {
	c := squad.Status.Condition(name)
	return c != nil && c.Status == corev1.ConditionTrue
}

// A census sums up the servers of a Squad, or those of a namespace that have none.
type census struct {
	byState      [len(serverStates)]int
	probeFailing int
	oldestDrain  time.Duration
}

func (c *census) add(server *v1alpha1.GameServer, now time.Time) {
	c.byState[stateOf(serverStates[:], server)]++
	if !server.IsLive() {
		return
	}
	if server.Status.IsTrue(v1alpha1.GameServerProbeFailure) {
		c.probeFailing++
	}
	for _, constraint := range server.Spec.Constraints {
		if constraint.TakesOutOfService() && constraint.TimeAdded != nil && server.IsProtected() {
			c.oldestDrain = max(c.oldestDrain, now.Sub(constraint.TimeAdded.Time))
		}
	}
}

func (s scrape) fleets(squads map[client.ObjectKey]*v1alpha1.Squad, servers []*v1alpha1.GameServer) {
	now, fleets := time.Now(), map[client.ObjectKey]*census{}
	for key, squad := range squads {
		fleets[key] = &census{}
		s.squad(squad)
	}
	for _, server := range servers {
		key := squadOf(server)
		if squads[key] == nil {
			key.Name = ""
		}
		if fleets[key] == nil {
			fleets[key] = &census{}
		}
		fleets[key].add(server, now)
	}
	for key, c := range fleets {
		for i, state := range serverStates {
			s.gauge(serversByState, float64(c.byState[i]), key.Namespace, key.Name, state.name)
		}
		s.gauge(probeFailing, float64(c.probeFailing), key.Namespace, key.Name)
		s.gauge(oldestDrain, c.oldestDrain.Seconds(), key.Namespace, key.Name)
	}
}

func (s scrape) squad(squad *v1alpha1.Squad) {
	s.gauge(desiredServers, float64(squad.Spec.Replicas), squad.Namespace, squad.Name)
	for _, name := range []v1alpha1.SquadConditionType{v1alpha1.SquadReady, v1alpha1.SquadStalled, v1alpha1.SquadReplicaFailure} {
		s.flag(squadCondition, isTrue(squad, name), squad.Namespace, squad.Name, string(name))
	}
	present := stateOf(rolloutStates[:], squad)
	for i, state := range rolloutStates {
		s.flag(rolloutState, i == present, squad.Namespace, squad.Name, state.name)
	}
	progress := 1.0
	if squad.Status.Replicas > 0 {
		progress = float64(squad.Status.UpdatedReplicas) / float64(squad.Status.Replicas)
	}
	s.gauge(rolloutProgress, progress, squad.Namespace, squad.Name)
}
