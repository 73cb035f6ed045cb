package bench

import "fmt"

// The strategies take turns at one rollout, each going on from where the last stopped: a whole rollout
// for each would take longer than all the other workloads together. Costs are for each server updated.

func canary(kind string) func(*rig) {
	return func(r *rig) {
		r.rollOut(servers/10, "{type: CanaryUpdate, canaryUpdate: {type: "+kind+", threshold: %d}}")
	}
}

func updateInPlace(r *rig) {
	r.rollOut(servers*3/10, "{type: InplaceUpdate, inplaceUpdate: {threshold: %d}}")
}

// rollOut updates n more servers, by a strategy that takes a threshold.
func (r *rig) rollOut(n int, strategy string) {
	next := r.inRollout()
	next.outdated -= n
	next.strategy = fmt.Sprintf(strategy, servers-next.outdated)
	r.measure(n, "server", func() { r.become(next) })
}

// roll updates all that are left.
func roll(r *rig) {
	left := r.inRollout()
	r.measure(left.outdated, "server", func() { r.become(fleet{replicas: servers, build: left.build}) })
}

// inRollout is the fleet in the rollout that is under way, or else at the start of a new one.
func (r *rig) inRollout() fleet {
	if r.needFleet(); r.fleet.outdated > 0 {
		return r.fleet
	}
	return fleet{replicas: servers, build: r.fleet.build + 1, outdated: servers}
}

// recreate cannot stop part of the way, so it has a fleet of its own, a quarter of the size.
func recreate(r *rig) {
	f := fleet{replicas: servers / 4, strategy: "{type: Recreate}"}
	r.become(f)
	r.settle()
	f.build++
	r.measure(f.replicas, "server", func() { r.become(f) })
}
