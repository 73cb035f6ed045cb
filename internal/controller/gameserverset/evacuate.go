package gameserverset

import (
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// evacuate chooses, from the servers that the set keeps, those to take out of service because their node is
// leaving. At most a quarter of the set, and of its idle buffer, awaits replacement at a time, so that
// cordoning every node is no outage.
func evacuate(kept []*v1alpha1.GameServer, seen Observation) (chosen []*v1alpha1.GameServer) {
	var leaving []*v1alpha1.GameServer
	places := int(seen.Set.Spec.Replicas - seen.Set.Spec.IncomingReplicas)
	var serving, idle int
	for _, server := range kept {
		if awaitsEvacuation(server) {
			leaving = append(leaving, server)
		}
	}
	if len(leaving) == 0 {
		return nil
	}
	for _, server := range kept {
		switch {
		case !server.InService():
			places-- // no replacement is due for it yet
		case server.IsAvailable():
			serving, idle = serving+1, idle+1
		case server.IsTaken():
			serving++
		}
	}
	spare := func(has, of int) int { return has - of + max(1, of/4) }
	spareServing, spareIdle := spare(serving, places), spare(idle, max(0, places-(serving-idle)))

	sortForRemoval(leaving, seen)
	for _, server := range leaving {
		switch {
		case !server.IsAvailable() && !server.IsTaken():
		case spareServing <= 0 || server.IsAvailable() && spareIdle <= 0:
			continue
		case server.IsAvailable():
			spareServing, spareIdle = spareServing-1, spareIdle-1
		default:
			spareServing--
		}
		chosen = append(chosen, server)
	}
	return chosen
}

func awaitsEvacuation(server *v1alpha1.GameServer) bool {
	return server.Status.IsTrue(v1alpha1.GameServerNodeLeaving) && server.InService() && !server.IsReleased()
}

// Evacuated is a copy of server that is out of service for as long as its node is leaving.
func Evacuated(server *v1alpha1.GameServer, now time.Time) *v1alpha1.GameServer {
	next := *server
	next.TakeOutOfService(v1alpha1.ConstraintNodeLeaving, server.Status.Condition(v1alpha1.GameServerNodeLeaving).Message, now)
	return &next
}
