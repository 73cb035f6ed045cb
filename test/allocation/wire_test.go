package allocation_test

import (
	"net/http"
	"strings"
	"sync"

	"github.com/squadron-dev/squadron/test/wiretap"
)

// A wire lies between a manager and the API server.
type wire struct {
	wiretap.Wire
	mu             sync.Mutex
	meddle, onPods wiretap.Meddler
	// thaw is set while watches are held up.
	thaw func() bool
}

type send = wiretap.Send

var refusal = wiretap.Refusal

func newWire() *wire {
	w := &wire{}
	w.Meddle = w.route
	return w
}

func (w *wire) route(r *http.Request, next send) (*http.Response, error) {
	w.mu.Lock()
	meddle, onPods := w.meddle, w.onPods
	w.mu.Unlock()
	// Only the allocator gives this write a timeout.
	if meddle != nil && wiretap.CallOf(r).Kind() == "PUT gameservers/status" && r.URL.Query().Has("timeout") {
		return meddle(r, next)
	}
	if onPods != nil && wiretap.CallOf(r).Kind() == "PATCH pods" {
		return onPods(r, next)
	}
	return next(r)
}

// onAllocation puts a function in the way of the manager's allocating writes.
func (w *wire) onAllocation(meddle wiretap.Meddler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.meddle = meddle
}

// onNextAllocation does so for one write.
func (w *wire) onNextAllocation(meddle wiretap.Meddler) {
	w.onAllocation(func(r *http.Request, next send) (*http.Response, error) {
		w.onAllocation(nil)
		return meddle(r, next)
	})
}

// onPodWrite puts a function in the way of the manager's patches of Pods.
func (w *wire) onPodWrite(meddle wiretap.Meddler) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.onPods = meddle
}

// holdNextAllocation keeps a write back until release is closed, and closes held when it has it.
func (w *wire) holdNextAllocation() (held, release chan struct{}) {
	held, release = make(chan struct{}), make(chan struct{})
	w.onNextAllocation(func(r *http.Request, next send) (*http.Response, error) {
		close(held)
		select {
		case <-release:
			return next(r)
		case <-r.Context().Done():
			return nil, r.Context().Err()
		}
	})
	return held, release
}

// freeze stops the manager's cache.
func (w *wire) freeze() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.thaw = w.Hold(wiretap.Everything)
}

func (w *wire) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.thaw != nil {
		w.thaw()
	}
	w.TakeWrites()
	w.meddle, w.onPods, w.thaw = nil, nil, nil
}

// written lists the writes since the last reset whose paths hold a word.
func (w *wire) written(word string) (writes []string) {
	for _, call := range w.Writes() {
		if strings.Contains(call.Path, word) {
			writes = append(writes, call.Method+" "+call.Path)
		}
	}
	return writes
}
