package sidecar

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A kind is what drafts need to know of counters, or of lists.
type kind[T any] struct {
	// read returns the present value, and the stamp of the game's last change that it includes.
	read  func(server *v1alpha1.GameServer, name string) (T, *metav1.MicroTime)
	write func(status *v1alpha1.GameServerStatus, name string, value T, stamp *metav1.MicroTime)
	equal func(a, b T) bool
	// merge makes to latest the changes that led from one value to another.
	merge func(from, to, latest T) T
}

// A draft is the game's changes to one counter or list, as the step from the stored value to the one
// that the game sees. When someone else changes the stored value, the same step is taken from there.
type draft[T any] struct {
	origin
	from, to T
	// sent holds, by stamp, the values of the writes that may yet turn out to have landed.
	sent map[int64]T
}

type drafts[T any] struct {
	kind[T]
	byName map[string]*draft[T]
}

func newDrafts[T any](k kind[T]) drafts[T] {
	return drafts[T]{k, map[string]*draft[T]{}}
}

func (ds drafts[T]) set(stored *v1alpha1.GameServer, name string, value T, by origin) {
	d := ds.byName[name]
	if d == nil {
		d = &draft[T]{sent: map[int64]T{}}
		d.from, _ = ds.read(stored, name)
		ds.byName[name] = d
	}
	d.to, d.origin = value, by
}

func (ds drafts[T]) isDirty() bool {
	for _, d := range ds.byName {
		if !ds.equal(d.from, d.to) {
			return true
		}
	}
	return false
}

func (ds drafts[T]) apply(status *v1alpha1.GameServerStatus) {
	for name, d := range ds.byName {
		if !ds.equal(d.from, d.to) {
			ds.write(status, name, d.to, new(metav1.NewMicroTime(d.at)))
		}
	}
}

// sending notes the values that a write is about to carry.
func (ds drafts[T]) sending() {
	for _, d := range ds.byName {
		if !ds.equal(d.from, d.to) {
			d.sent[d.at.UnixMicro()] = d.to
		}
	}
}

// rebase moves the drafts onto a later version. Writes are conditional, so each one that was sent is
// either in that version, as its stamp shows, or can never land. No change is thus applied twice,
// even if the answer to its write is lost.
func (ds drafts[T]) rebase(server *v1alpha1.GameServer) {
	for name, d := range ds.byName {
		latest, stamp := ds.read(server, name)
		if stamp != nil {
			if landed, ok := d.sent[stamp.UnixMicro()]; ok {
				d.from = landed
			}
		}
		switch {
		case ds.equal(d.from, d.to):
			d.to = latest
		case !ds.equal(d.from, latest):
			d.to = ds.merge(d.from, d.to, latest)
		}
		d.from = latest
		clear(d.sent)
	}
}

// survive drops the drafts of a process that has ended, and restores those of the next that the
// manager could not tell from them.
func (ds drafts[T]) survive(reset *v1alpha1.GameServer) {
	for name, d := range ds.byName {
		speaker := d.speaker(reset.Status.LastRestart)
		if !speaker.isNew() {
			delete(ds.byName, name)
		} else if initial, stamp := ds.read(reset, name); speaker == newInTie && stamp == nil {
			d.from = initial
		}
	}
}
