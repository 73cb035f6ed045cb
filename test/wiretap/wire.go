// Package wiretap lies between a manager and the API server. It records the writes, lets a test meddle with
// any request, and holds up or breaks watches.
package wiretap

import (
	"errors"
	"net/http"
	"slices"
	"sync"
)

// Send passes a request on.
type Send func(*http.Request) (*http.Response, error)

// RoundTrip implements http.RoundTripper.
func (s Send) RoundTrip(request *http.Request) (*http.Response, error) { return s(request) }

// A Meddler answers a request, with or without passing it on.
type Meddler func(*http.Request, Send) (*http.Response, error)

// LoseReply lets a request land, and drops its answer.
func LoseReply(request *http.Request, next Send) (*http.Response, error) {
	response, err := next(request)
	if err != nil {
		return nil, err
	}
	return nil, errors.Join(errors.New("the reply was lost"), response.Body.Close())
}

// A Wire is one manager's connection. The zero value passes everything on.
type Wire struct {
	// Meddle, if set before the wire is in use, gets every request.
	Meddle Meddler

	mu      sync.Mutex
	writes  []Call
	holds   []*hold
	watches map[*watch]bool
}

// Tap is for rest.Config's Wrap.
func (w *Wire) Tap(next http.RoundTripper) http.RoundTripper {
	send := func(request *http.Request) (*http.Response, error) {
		if call := CallOf(request); call.Watch {
			return w.watch(call.Resource, request, next.RoundTrip)
		}
		return next.RoundTrip(request)
	}
	return Send(func(request *http.Request) (*http.Response, error) {
		if call := CallOf(request); call.IsWrite() {
			w.mu.Lock()
			w.writes = append(w.writes, call)
			w.mu.Unlock()
		}
		if w.Meddle != nil {
			return w.Meddle(request, send)
		}
		return send(request)
	})
}

// Writes returns the writes that were tried since the last TakeWrites.
func (w *Wire) Writes() []Call {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.writes)
}

// TakeWrites is Writes, and forgets them.
func (w *Wire) TakeWrites() (writes []Call) {
	w.mu.Lock()
	defer w.mu.Unlock()
	writes, w.writes = w.writes, nil
	return writes
}
