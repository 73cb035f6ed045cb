package sidecar

import (
	"maps"
	"slices"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// changes are what the game has said. Each name has one entry at most, so an outage of any length
// costs no more memory, and its end only one write.
type changes struct {
	words    map[v1alpha1.GameServerConditionType]*word
	claim    *claim
	marks    map[markKey]*mark
	counters drafts[v1alpha1.Counter]
	lists    drafts[v1alpha1.List]
}

func newChanges() changes {
	return changes{
		words:    map[v1alpha1.GameServerConditionType]*word{},
		marks:    map[markKey]*mark{},
		counters: newDrafts(counterKind),
		lists:    newDrafts(listKind),
	}
}

// apply makes the changes that are not stored yet. The server's maps and conditions must be its own.
func (ch *changes) apply(server *v1alpha1.GameServer, isOwn func(*v1alpha1.Allocation) bool) {
	for _, name := range slices.Sorted(maps.Keys(ch.words)) {
		ch.words[name].apply(name, &server.Status)
	}
	if ch.claim != nil {
		ch.claim.apply(&server.Status, isOwn)
	}
	for key, m := range ch.marks {
		m.apply(key, server, isOwn)
	}
	ch.counters.apply(&server.Status)
	ch.lists.apply(&server.Status)
}

func (ch *changes) rebase(latest *v1alpha1.GameServer) {
	ch.counters.rebase(latest)
	ch.lists.rebase(latest)
}

// survive sorts the changes out when the manager has reset the server for a restart of the game.
// What the old process said must not be written after that, and what the new one said must stand.
func (ch *changes) survive(reset *v1alpha1.GameServer) {
	restart := reset.Status.LastRestart
	for name, w := range ch.words {
		switch speaker := w.speaker(restart); {
		case name == v1alpha1.GameServerShutdown:
			// A game that shuts down exits, and is restarted. The server is over all the same.
		case speaker == newInTie:
			ch.words[name] = &word{origin: w.origin, status: w.status}
		case speaker == oldInTie:
			ch.words[name] = &word{origin: w.origin}
		case !speaker.isNew():
			delete(ch.words, name)
		}
	}
	if ch.claim != nil && !ch.claim.speaker(restart).isNew() {
		ch.claim = nil
	}
	ch.counters.survive(reset)
	ch.lists.survive(reset)
}

// forgetRelease drops the words that let an in-place update begin. The manager has just cleared those
// gates, and to pass them again would finish the updated server.
func (ch *changes) forgetRelease(updating *v1alpha1.GameServer) {
	for _, gate := range updating.Spec.DeletableGates {
		delete(ch.words, v1alpha1.GameServerConditionType(gate))
	}
}

// A batch is the changes that one round of writes carries. An entry is replaced, never altered, when
// the game speaks again, so its address tells whether the batch had the latest.
type batch struct {
	words []*word
	claim *claim
	marks map[markKey]*mark
}

func (ch *changes) batch(marks map[markKey]*mark) batch {
	ch.counters.sending()
	ch.lists.sending()
	return batch{words: slices.Collect(maps.Values(ch.words)), claim: ch.claim, marks: marks}
}

// settle records that a batch is stored. Counters and lists find that out for themselves.
func (ch *changes) settle(sent batch) {
	for _, w := range sent.words {
		w.stored = true
	}
	if ch.claim == sent.claim {
		ch.claim = nil
	}
	maps.DeleteFunc(ch.marks, func(key markKey, m *mark) bool { return sent.marks[key] == m })
}

// An urgency is how soon changes need a write.
type urgency int

const (
	nothing urgency = iota
	// repeat is a condition that is said again. Only its time changes.
	repeat
	// routine changes may come by the hundred, and share writes.
	routine
	urgent
)

func (ch *changes) urgency(stored *v1alpha1.GameServer) urgency {
	most := nothing
	if ch.claim != nil {
		return urgent
	}
	if len(ch.marks) > 0 || ch.counters.isDirty() || ch.lists.isDirty() {
		most = routine
	}
	for name, w := range ch.words {
		most = max(most, w.urgency(stored.Status.Condition(name)))
	}
	return most
}
