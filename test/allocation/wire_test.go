package allocation_test

import (
	"io"
	"net/http"
	"strings"
	"sync"
)

// A wire lies between a manager and the API server.
type wire struct {
	mu     sync.Mutex
	meddle func(*http.Request, send) (*http.Response, error)
	onPods func(*http.Request, send) (*http.Response, error)
	writes []string
	// thawed is open while watches are held up.
	thawed chan struct{}
}

type send func(*http.Request) (*http.Response, error)

func (s send) RoundTrip(r *http.Request) (*http.Response, error) { return s(r) }

func (w *wire) tap(next http.RoundTripper) http.RoundTripper {
	return send(func(r *http.Request) (*http.Response, error) {
		w.mu.Lock()
		meddle, onPods := w.meddle, w.onPods
		if r.Method != http.MethodGet {
			w.writes = append(w.writes, r.Method+" "+r.URL.Path)
		}
		w.mu.Unlock()
		// Only the allocator writes with this parameter.
		if meddle != nil && r.URL.Query().Get("fieldValidation") == "Ignore" {
			return meddle(r, next.RoundTrip)
		}
		if onPods != nil && r.Method == http.MethodPatch && strings.Contains(r.URL.Path, "/pods/") {
			return onPods(r, next.RoundTrip)
		}
		response, err := next.RoundTrip(r)
		if err == nil && r.URL.Query().Get("watch") == "true" {
			response.Body = &heldBody{response.Body, w}
		}
		return response, err
	})
}

// onAllocation puts a function in the way of the manager's allocating writes.
func (w *wire) onAllocation(meddle func(*http.Request, send) (*http.Response, error)) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.meddle = meddle
}

// onNextAllocation does so for one write.
func (w *wire) onNextAllocation(meddle func(*http.Request, send) (*http.Response, error)) {
	w.onAllocation(func(r *http.Request, next send) (*http.Response, error) {
		w.onAllocation(nil)
		return meddle(r, next)
	})
}

// onPodWrite puts a function in the way of the manager's patches of Pods.
func (w *wire) onPodWrite(meddle func(*http.Request, send) (*http.Response, error)) {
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
	w.thawed = make(chan struct{})
}

func (w *wire) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.thawed != nil {
		close(w.thawed)
	}
	w.meddle, w.onPods, w.writes, w.thawed = nil, nil, nil, nil
}

// written lists the writes since the last reset whose paths hold a word.
func (w *wire) written(word string) (writes []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, write := range w.writes {
		if strings.Contains(write, word) {
			writes = append(writes, write)
		}
	}
	return writes
}

type heldBody struct {
	io.ReadCloser
	wire *wire
}

func (b *heldBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	b.wire.mu.Lock()
	thawed := b.wire.thawed
	b.wire.mu.Unlock()
	if thawed != nil {
		<-thawed
	}
	return n, err
}

func refusal(code int) *http.Response {
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"text/plain"}}, Body: io.NopCloser(strings.NewReader("not today"))}
}
