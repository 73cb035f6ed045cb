package simulation

import (
	"fmt"
	"reflect"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/gameserver"
	"github.com/squadron-dev/squadron/internal/controller/gameserverset"
	"github.com/squadron-dev/squadron/internal/controller/squad"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
)

// A loop is one reconciler's work on one object. Like the real ones, it runs only when woken, makes its
// writes one after another, and does not plan again until its cache shows them.
type loop struct {
	plan         func() (writes []write, lookAgainIn time.Duration)
	queued, busy bool
	again        bool
	timer        time.Time
}

// A write reports whether the rest of its pass should go on.
type write func() bool

func (w *world) wake(name string, plan func() ([]write, time.Duration)) {
	l := w.loops[name]
	if l == nil {
		l = &loop{plan: plan}
		w.loops[name] = l
	}
	w.enqueue(l)
}

func (w *world) enqueue(l *loop) {
	if l.again = l.busy; l.busy || l.queued {
		return
	}
	l.queued = true
	w.after(w.upTo(w.sloth), func() {
		writes, lookAgainIn := l.plan()
		l.queued = false
		if due := w.now.Add(lookAgainIn); lookAgainIn > 0 && (!l.timer.After(w.now) || due.Before(l.timer)) {
			l.timer = due
			w.after(lookAgainIn, func() { w.enqueue(l) })
		}
		if len(writes) > 0 {
			l.busy = true
			w.send(l, writes)
		}
	})
}

type positions [4]int

func (w *world) positions() positions {
	return positions{w.squads.writes, w.sets.writes, w.servers.writes, w.pods.writes}
}

// send makes the writes of a pass, and ends the pass once the caches show them.
func (w *world) send(l *loop, writes []write) {
	var caughtUp time.Time
	var next func()
	next = func() {
		// The manager can be killed between any two writes.
		if killed := w.faults && w.IntN(200) == 0; killed {
			writes, l.again = nil, true
		}
		if len(writes) == 0 {
			w.after(max(0, caughtUp.Sub(w.now)), func() {
				if l.busy = false; l.again {
					w.enqueue(l)
				}
			})
			return
		}
		before := w.positions()
		if goOn := writes[0](); goOn {
			writes = writes[1:]
		} else {
			writes, l.again = nil, true
		}
		for i, due := range []time.Time{w.squads.lastDue, w.sets.lastDue, w.servers.lastDue, w.pods.lastDue} {
			if w.positions()[i] != before[i] && due.After(caughtUp) {
				caughtUp = due
			}
		}
		w.after(w.upTo(10*time.Millisecond), next)
	}
	w.after(w.upTo(w.sloth), next)
}

func (w *world) wakeSquad() { w.wake("squad", w.planSquad) }

func (w *world) wakeSet(name string) {
	w.wake("set/"+name, func() ([]write, time.Duration) { return w.planSet(name) })
}

func (w *world) wakeServer(name string) {
	w.wake("server/"+name, func() ([]write, time.Duration) { return w.planServer(name) })
}

func (w *world) planSquad() (writes []write, _ time.Duration) {
	seen := squad.Observation{Squad: w.squads.cache.all[0], Sets: w.sets.cache.all, Pods: map[string]int{}, Now: w.now}
	if seen.NeedsPods() {
		for _, p := range w.pods.cache.all {
			seen.Pods[p.Labels[v1alpha1.GameServerSetLabel]]++
		}
	}
	steps := squad.Plan(seen)
	for _, change := range steps.Sets {
		writes = append(writes, func() bool {
			if change.Before == nil {
				change.After.Status.ObservedGeneration = -1
				return w.sets.create(change.After)
			}
			if !reflect.DeepEqual(change.Before.Spec, change.After.Spec) {
				change.After.Generation++
			}
			return w.sets.replace(change.Before, change.After)
		})
	}
	for _, set := range steps.Delete {
		writes = append(writes, func() bool { return w.deleteSet(set) })
	}
	next := *seen.Squad
	if next.Status = steps.Status; steps.Edit != nil {
		if next = *steps.Edit; !reflect.DeepEqual(next.Spec, seen.Squad.Spec) {
			next.Generation++
		}
	}
	if steps.Edit != nil || !reflect.DeepEqual(next.Status, seen.Squad.Status) {
		writes = append(writes, func() bool { return w.squads.replace(seen.Squad, &next) })
	}
	return writes, steps.LookAgainIn
}

func serversOf(set *v1alpha1.GameServerSet, all []*v1alpha1.GameServer) (owned []*v1alpha1.GameServer) {
	for _, server := range all {
		if server.OwnerReferences[0].UID == set.UID {
			owned = append(owned, server)
		}
	}
	return owned
}

func (w *world) planSet(name string) (writes []write, _ time.Duration) {
	set := w.sets.cache.byName[name]
	if set == nil {
		return nil, 0
	}
	seen := gameserverset.Observation{Set: set, Servers: serversOf(set, w.servers.cache.all), Now: w.now}
	if seen.Successor = w.sets.cache.byName[set.Spec.Successor]; seen.Successor != nil && seen.Successor.DeletionTimestamp == nil {
		seen.Room = gameserverset.Room(seen.Successor, serversOf(seen.Successor, w.servers.cache.all))
	}
	steps := gameserverset.Plan(seen)
	if steps.Edit != nil { // sets are born with their finalizer, so this takes it off
		return []write{func() bool { return w.sets.replace(set, nil) }}, 0
	}
	change := func(before, after *v1alpha1.GameServer) {
		if after != nil {
			after.Generation++
		}
		writes = append(writes, func() bool {
			if w.servers.replace(before, after) {
				w.checkRetirement(set, before, after)
			}
			return true
		})
	}
	for _, server := range steps.Delete {
		change(server, nil)
	}
	for _, server := range steps.Drain {
		change(server, gameserverset.Drained(server, set, w.now))
	}
	for _, server := range steps.Evacuate {
		change(server, gameserverset.Evacuated(server, w.now))
	}
	for _, server := range steps.Move {
		change(server, gameserverset.Moved(server, set, seen.Successor))
	}
	for range steps.Create {
		writes = append(writes, func() bool {
			server := gameserverset.NewServer(set, fmt.Sprint(name, "-", w.servers.writes))
			server.Status.State = v1alpha1.GameServerStarting
			w.servers.create(server)
			w.checkCreation(server)
			return true
		})
	}
	w.Shuffle(len(writes), func(i, j int) { writes[i], writes[j] = writes[j], writes[i] })
	next := *set
	if next.Status = gameserverset.StatusOf(seen, steps, nil); !reflect.DeepEqual(next.Status, set.Status) {
		writes = append(writes, func() bool { return w.sets.replace(set, &next) })
	}
	return writes, steps.LookAgainIn
}

func (w *world) planServer(name string) (writes []write, _ time.Duration) {
	server := w.servers.cache.byName[name]
	if server == nil {
		return nil, 0
	}
	seen := gameserver.Observation{Server: server, Pod: w.pods.cache.byName[name], Now: w.now}
	if seen.Pod == nil {
		seen.Pod = w.pods.truth.byName[name] // the live read
	}
	steps := gameserver.Plan(seen)
	if steps.CreatePod {
		writes = append(writes, func() bool { return w.pods.create(pod.Build(server, nil)) })
	}
	if steps.UpdatePod != nil {
		writes = append(writes, func() bool { return w.patchPod(name, steps.UpdatePod) })
	}
	if !reflect.DeepEqual(steps.Server.Status, server.Status) {
		writes = append(writes, func() bool { return w.servers.replace(server, steps.Server) })
	}
	return writes, steps.LookAgainIn
}

func (w *world) patchPod(name string, update *pod.Update) bool {
	return w.editPod(name, func(p *corev1.Pod) {
		p.Labels, p.Annotations = inherit.Keys(p.Labels, update.Patch.Labels), update.Patch.Annotations
		for _, container := range update.Patch.Spec.Containers {
			p.Spec.Containers = []corev1.Container{{Name: *container.Name, Image: *container.Image}}
		}
	})
}

// editPod changes a shallow copy, so edit must replace what it changes.
func (w *world) editPod(name string, edit func(*corev1.Pod)) bool {
	before := w.pods.truth.byName[name]
	if before == nil {
		return false
	}
	after := *before
	edit(&after)
	return w.pods.replace(before, &after)
}
