package simulation

import (
	"fmt"
	"math"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// digestion is how long the controllers may go on acting on what has ceased to be true. It is several
// times the longest chain of delays that a run can draw.
const digestion = 15 * time.Second

// bounds are the manual's, worked out here without the planner's help.
type bounds struct {
	replicas, most, fewest int
	// share is the part of the idle buffer that must stay, and idle a number that is enough in any case.
	share float64
	idle  int
	// exclusive is set under Recreate.
	exclusive bool
	until     time.Time
}

func boundsOf(spec *v1alpha1.SquadSpec) bounds {
	n := int(spec.Replicas)
	surge, unavailable := 0, n/4
	switch s := spec.Strategy; {
	case s.Type == v1alpha1.RecreateSquadStrategyType:
		unavailable = n
	case s.Type == v1alpha1.RollingUpdateSquadStrategyType:
		surge, unavailable = resolve(s.RollingUpdate.MaxSurge, n, math.Ceil), resolve(s.RollingUpdate.MaxUnavailable, n, math.Floor)
	case s.Type == v1alpha1.CanaryUpdateSquadStrategyType && s.CanaryUpdate.Type == v1alpha1.CreateFirstGameServerStrategyType:
		surge, unavailable = (n+3)/4, 0
	}
	if surge == 0 {
		unavailable = max(unavailable, 1)
	}
	return bounds{replicas: n, most: n + surge, fewest: n - unavailable, share: float64(n-unavailable) / float64(max(n, 1)), idle: n,
		exclusive: spec.Strategy.Type == v1alpha1.RecreateSquadStrategyType && !spec.Paused}
}

func resolve(value *intstr.IntOrString, of int, round func(float64) float64) int {
	if value.Type == intstr.Int {
		return value.IntValue()
	}
	var percent int
	_, _ = fmt.Sscanf(value.StrVal, "%d%%", &percent)
	return int(round(float64(percent*of) / 100))
}

// squadWritten keeps the bounds of an earlier spec in force for as long as a controller may act on it.
func (w *world) squadWritten(before, after *v1alpha1.Squad) {
	if len(after.Finalizers) == 0 {
		w.checkRelease(after)
	}
	if before != nil && before.Generation != after.Generation {
		earlier := boundsOf(&before.Spec)
		earlier.until = w.now.Add(digestion)
		w.earlier = append(w.earlier, earlier)
	}
}

func (w *world) bounds() bounds {
	b := boundsOf(&w.squad().Spec)
	w.earlier = slices.DeleteFunc(w.earlier, func(e bounds) bool { return e.until.Before(w.now) })
	for _, e := range w.earlier {
		b = bounds{most: max(b.most, e.most), fewest: min(b.fewest, e.fewest), share: min(b.share, e.share), idle: min(b.idle, e.idle),
			replicas: min(b.replicas, e.replicas), exclusive: b.exclusive && e.exclusive}
	}
	return b
}

func (w *world) count(fits func(*v1alpha1.GameServer) bool) (n int) {
	for _, server := range w.servers.truth.all {
		if fits(server) {
			n++
		}
	}
	return n
}

func (w *world) counts(server *v1alpha1.GameServer) bool {
	return server.IsLive() && !server.IsDisplaced() && (server.InService() || !*w.squad().Spec.ExcludeConstraints)
}

func (w *world) checkCreation(server *v1alpha1.GameServer) {
	b := w.bounds()
	// Matches can hold a fleet above a bound that was lowered. It may replace its losses meanwhile, but
	// may not use the old bound again once it has come down to the new.
	if w.allowance = max(w.allowance, b.most); w.count(w.counts) > w.allowance {
		w.fail("%s made %d live servers, and the bound is %d", server.Name, w.count(w.counts), w.allowance)
	}
	set := server.Labels[v1alpha1.GameServerSetLabel]
	// The old set may replace a loss until it hears of the rollout; and an abort turns the tables.
	if b.exclusive && set == w.squad().Status.Rollout.Set && w.squad().Status.Rollout.Abort == nil && !w.mixed {
		for _, p := range w.pods.truth.all {
			// The Pod of a server that was deleted as it was born can be too new for the cache.
			if p.Labels[v1alpha1.GameServerSetLabel] != set && w.now.Sub(p.CreationTimestamp.Time) > 3*time.Second {
				w.fail("%s was created under Recreate while Pod %s exists", server.Name, p.Name)
			}
		}
	}
}

// setWritten tightens the allowance as the fleet comes down.
func (w *world) setWritten(before, after *v1alpha1.GameServerSet) {
	if after == nil {
		w.checkRelease(before)
	}
	places := 0
	for _, set := range w.sets.truth.all {
		if set.Generation != set.Status.ObservedGeneration {
			return
		}
		places += max(int(set.Spec.Replicas), w.count(func(s *v1alpha1.GameServer) bool { return s.OwnerReferences[0].UID == set.UID && w.counts(s) }))
	}
	w.allowance = max(w.bounds().most, min(w.allowance, places))
}

// account notes the changes to a server that the bounds must allow for.
func (w *world) account(before, after *v1alpha1.GameServer) {
	if before.IsDisplaced() && !after.IsDisplaced() {
		w.regain()
	}
	if after.HasEnded() && before.IsServing() {
		w.lose()
	}
	if after.IsServing() && !before.IsServing() || after.IsAvailable() && !before.IsAvailable() {
		w.gain(before)
	}
}

// lose notes that a server stopped serving, or being idle, through no step of Squadron's.
func (w *world) lose() { w.losses = append(w.losses, w.now) }

// gain notes that a server began to serve, or fell idle. In a fleet that was short, a step may still rest
// on the earlier counts; it must then leave at least as many as there were.
func (w *world) gain(before *v1alpha1.GameServer) {
	were := bounds{replicas: math.MaxInt, fewest: w.count((*v1alpha1.GameServer).IsServing), exclusive: true, until: w.now.Add(digestion)}
	if !before.IsServing() {
		were.fewest--
	}
	were.share, were.idle = 1, w.count((*v1alpha1.GameServer).IsAvailable)-1
	w.earlier = append(w.earlier, were)
}

// regain notes that a server counts again, as its node is uncordoned. Its replacement may be on its way.
func (w *world) regain() {
	wider := w.bounds()
	w.allowance = max(w.allowance, wider.most) + 1
	wider.most, wider.until = w.allowance, w.now.Add(digestion)
	w.earlier = append(w.earlier, wider)
}

func (w *world) checkRetirement(set *v1alpha1.GameServerSet, before, after *v1alpha1.GameServer) {
	goes := after == nil || after.OwnerReferences[0].UID != before.OwnerReferences[0].UID
	if goes && len(before.Spec.DeletableGates) > 0 && !before.HasEnded() &&
		before.Status.Condition(v1alpha1.GameServerReady) != nil && !before.Status.IsTrue(emptyGate) {
		w.fail("%s was taken while protected", before.Name)
	}
	if goes && after != nil {
		w.moves++
	}
	if !before.IsServing() {
		return
	}
	// The bounds are those of a rollout. A deletion has none, and a cordon has its own.
	if set.DeletionTimestamp != nil || after != nil && after.IsDisplaced() {
		w.lose()
		return
	}
	w.losses = slices.DeleteFunc(w.losses, func(at time.Time) bool { return w.now.Sub(at) > digestion })
	b := w.bounds()
	if serving := w.count((*v1alpha1.GameServer).IsServing); serving+len(w.losses) < b.fewest {
		w.fail("retiring %s left %d servers serving, and the bound is %d", before.Name, serving, b.fewest)
	}
	buffer := b.replicas - w.count(func(s *v1alpha1.GameServer) bool { return s.IsTaken() && w.counts(s) })
	fewest := min(b.idle, int(float64(max(buffer, 0))*b.share))
	if idle := w.count((*v1alpha1.GameServer).IsAvailable); before.IsAvailable() && idle+len(w.losses) < fewest {
		w.fail("retiring %s left %d of a buffer of %d idle, and the bound is %d", before.Name, idle, buffer, fewest)
	}
}

func (w *world) checkNoMatch(name, what string) {
	if g := w.games[name]; g != nil && g.inMatch {
		w.fail("%s %s in mid-match", name, what)
	}
}

// checkAtRest holds once a fleet has had all the time that it can use, whatever its spec.
func (w *world) checkAtRest() {
	squad := w.squad()
	spec, rollout := &squad.Spec, &squad.Status.Rollout
	wanted, image := int(spec.Replicas), spec.Template.Spec.Template.Spec.Containers[0].Image
	onTemplate := w.count(func(s *v1alpha1.GameServer) bool {
		return s.IsLive() && s.Spec.Template.Spec.Containers[0].Image == image
	})
	available, reason := w.count((*v1alpha1.GameServer).IsServing), squad.Status.Condition(v1alpha1.SquadReady).Reason
	if isBad(image) && onTemplate > 0 && w.canAbort(squad) {
		w.fail("a bad build was not aborted (%s)", reason)
	}
	switch {
	case len(w.sets.truth.all) == 0 || !w.runsOnlyGoodBuilds():
	case available < wanted || available > wanted && !spec.Paused && reason != "CannotUpdateInPlace":
		w.fail("%d servers are available at rest, and %d are wanted (%s)", available, wanted, reason)
	case spec.Paused:
	case rollout.Abort != nil && onTemplate > 0:
		w.fail("%d servers of an aborted revision remain", onTemplate)
	case reason == "AtThreshold" && onTemplate != min(wanted, resolve(thresholdOf(spec), wanted, math.Ceil)):
		w.fail("%d servers run the new template at a threshold of %s", onTemplate, thresholdOf(spec))
	case !slices.Contains([]string{"Ready", "AtThreshold", "AwaitingPromotion", "RolloutAborted", "CannotUpdateInPlace"}, reason):
		w.fail("the Squad came to rest as %s", reason)
	}
}

func (w *world) runsOnlyGoodBuilds() bool {
	return !slices.ContainsFunc(w.sets.truth.all, func(set *v1alpha1.GameServerSet) bool {
		return set.Spec.Replicas > 0 && isBad(set.Spec.Template.Spec.Template.Spec.Containers[0].Image)
	})
}

func (w *world) canAbort(squad *v1alpha1.Squad) bool {
	r := &squad.Status.Rollout
	return w.sets.truth.byName[r.Fallback] != nil && r.CompletedAt == nil && r.Abort == nil && *squad.Spec.Strategy.AbortOnFailure && !squad.Spec.Paused
}

func isBad(image string) bool { return buildOf(image) == hanging || buildOf(image) == crashing }

func thresholdOf(spec *v1alpha1.SquadSpec) *intstr.IntOrString {
	if spec.Strategy.Type == v1alpha1.InplaceUpdateSquadStrategyType {
		return spec.Strategy.InplaceUpdate.Threshold
	}
	return spec.Strategy.CanaryUpdate.Threshold
}

func (w *world) checkConverged() {
	squad := w.squad()
	wanted, image := int(squad.Spec.Replicas), squad.Spec.Template.Spec.Template.Spec.Containers[0].Image
	updated := w.count(func(s *v1alpha1.GameServer) bool { return s.IsAvailable() && w.games[s.Name].image == image })
	if updated != wanted || len(w.servers.truth.all) != wanted || len(w.pods.truth.all) != wanted {
		w.fail("%d of %d servers, in %d Pods, serve %s, and %d should", updated, len(w.servers.truth.all), len(w.pods.truth.all), image, wanted)
	}
	for _, p := range w.pods.truth.all {
		if w.draining[p.Spec.NodeName] {
			w.fail("the drain of %s still waits for %s", p.Spec.NodeName, p.Name)
		}
	}
	s := &squad.Status
	if s.Condition(v1alpha1.SquadReady).Reason != "Ready" || s.ObservedGeneration != squad.Generation ||
		int(s.Replicas) != wanted || int(s.ReadyReplicas) != wanted || int(s.UpdatedReplicas) != wanted {
		w.fail("the status does not say that the fleet is whole")
	}
	if history := len(w.sets.truth.all) - 1; history > int(*squad.Spec.RevisionHistoryLimit) {
		w.fail("%d old sets are kept", history)
	}
}
