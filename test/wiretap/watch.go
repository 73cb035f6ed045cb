package wiretap

import (
	"context"
	"io"
	"net/http"
	"slices"
	"sync"
)

// Everything stands for all resources.
const Everything = ""

type hold struct {
	resource string
	released chan struct{}
	hit      bool
}

// Hold freezes the manager's cache of a resource. The release reports whether any event had to wait.
func (w *Wire) Hold(resource string) (release func() (hit bool)) {
	h := &hold{resource: resource, released: make(chan struct{})}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.holds = append(w.holds, h)
	return sync.OnceValue(func() bool {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.holds = slices.DeleteFunc(w.holds, func(other *hold) bool { return other == h })
		close(h.released)
		return h.hit
	})
}

// Break cuts off the open watches of a resource, with any events that are held up, and reports whether there were any.
func (w *Wire) Break(resource string) (hit bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for open := range w.watches {
		if open.isOf(resource) {
			open.cancel()
			hit = true
		}
	}
	return hit
}

// A watch is the body of a reply that is a stream of events.
type watch struct {
	io.ReadCloser
	wire     *Wire
	resource string
	ctx      context.Context
	cancel   context.CancelFunc
}

func (w *Wire) watch(resource string, request *http.Request, next Send) (*http.Response, error) {
	open := &watch{wire: w, resource: resource}
	open.ctx, open.cancel = context.WithCancel(request.Context())
	response, err := next(request.WithContext(open.ctx))
	if err != nil {
		open.cancel()
		return nil, err
	}
	open.ReadCloser, response.Body = response.Body, open
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watches == nil {
		w.watches = map[*watch]bool{}
	}
	w.watches[open] = true
	return response, nil
}

func (w *watch) isOf(resource string) bool { return resource == Everything || resource == w.resource }

func (w *watch) Read(into []byte) (int, error) {
	n, err := w.ReadCloser.Read(into)
	for h := w.holdFor(n); h != nil && w.ctx.Err() == nil; h = w.holdFor(n) {
		select {
		case <-h.released:
		case <-w.ctx.Done():
		}
	}
	if w.ctx.Err() != nil {
		return 0, io.ErrUnexpectedEOF
	}
	return n, err
}

// holdFor returns a hold for which so many bytes must wait, if there is one.
func (w *watch) holdFor(bytes int) *hold {
	w.wire.mu.Lock()
	defer w.wire.mu.Unlock()
	for _, h := range w.wire.holds {
		if bytes > 0 && w.isOf(h.resource) {
			h.hit = true
			return h
		}
	}
	return nil
}

func (w *watch) Close() error {
	w.wire.mu.Lock()
	delete(w.wire.watches, w)
	w.wire.mu.Unlock()
	defer w.cancel()
	return w.ReadCloser.Close()
}
