package simulation

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// markDeleted is all that a delete does to an object that has a finalizer.
func (w *world) markDeleted(object metav1.Object) {
	object.SetDeletionTimestamp(new(w.stamp()))
	object.SetGeneration(object.GetGeneration() + 1)
}

// deleteSet is conditional on the version.
func (w *world) deleteSet(set *v1alpha1.GameServerSet) bool {
	going := *set
	w.markDeleted(&going)
	return w.sets.replace(set, &going)
}

// deleteByHand is a person's delete of a set, or of a server that has no match.
func (w *world) deleteByHand() {
	if len(w.servers.truth.all) == 0 {
		return
	}
	server := pick(w.clock, w.servers.truth.all...)
	switch set, g := w.sets.truth.byName[server.OwnerReferences[0].Name], w.games[server.Name]; {
	case w.chance(50) && set != nil && set.DeletionTimestamp == nil:
		w.tell("delete set %s", set.Name)
		w.mixed = true
		w.deleteSet(set)
	case g == nil || !g.inMatch:
		w.tell("delete %s", server.Name)
		w.lose()
		w.servers.replace(server, nil)
	}
}

// deleteSquad ends a run. The Squad stays in the store once its finalizer is off, for the story's sake.
func (w *world) deleteSquad() {
	w.tell("delete the Squad")
	w.deletions++
	going := w.squad().DeepCopy()
	w.markDeleted(going)
	w.squads.replace(w.squad(), going)
	w.runFor(w.upTo(time.Minute))
	w.faults = false
	if quiet := w.runFor(time.Hour); !quiet || len(w.squad().Finalizers)+len(w.sets.truth.all)+len(w.servers.truth.all)+len(w.pods.truth.all) > 0 {
		w.fail("a deleted Squad has the finalizers %v, %d servers and %d Pods", w.squad().Finalizers, len(w.servers.truth.all), len(w.pods.truth.all))
	}
}

// checkRelease stands for the garbage collector, which takes whatever an owner leaves behind.
func (w *world) checkRelease(owner metav1.Object) {
	for _, server := range w.servers.truth.all {
		if server.OwnerReferences[0].UID == owner.GetUID() || server.Labels[v1alpha1.SquadLabel] == owner.GetName() {
			w.checkNoMatch(server.Name, "lost its owner "+owner.GetName())
			w.after(w.upTo(time.Second), func() {
				if orphan := w.servers.truth.byName[server.Name]; orphan != nil && w.sets.truth.byName[orphan.OwnerReferences[0].Name] == nil {
					w.lose()
					w.servers.replace(orphan, nil)
				}
			})
		}
	}
}
