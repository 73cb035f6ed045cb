package desk

import (
	"fmt"
	"slices"
)

// parallelWrites bounds a namespace's writes under way. The rest stay at the desk, where a caller who
// leaves can still be dropped.
const parallelWrites = 16

// writers are the goroutines that serve the lines of one namespace.
type writers struct {
	slots   chan struct{}
	members int
}

func (d *Desk) joinWriters(namespace string) (slots chan struct{}, leave func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	w := d.writers[namespace]
	if w == nil {
		w = &writers{slots: make(chan struct{}, parallelWrites)}
		d.writers[namespace] = w
	}
	w.members++
	return w.slots, func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if w.members--; w.members == 0 {
			delete(d.writers, namespace)
		}
	}
}

// displace frees a place for a namespace's caller, if another namespace has more than its share of those
// who wait. The last in turn there is sent away.
func (d *Desk) displace(namespace string) bool {
	var longest []*ticket
	for _, tickets := range d.unserved {
		if len(tickets) > max(len(longest), len(d.unserved[namespace])+1) {
			longest = tickets
		}
	}
	for _, t := range slices.Backward(longest) {
		if t.admitted && !t.due {
			d.unlist(t)
			t.admitted = false
			d.waiting--
			t.outcome <- outcome{err: d.crowded()}
			return true
		}
	}
	return false
}

func (d *Desk) crowded() error {
	return fmt.Errorf("%w: this manager holds %d", ErrCrowded, d.MaxWaiting)
}
