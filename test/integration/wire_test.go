package integration_test

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
)

// wire lies between the manager and the API server.
var wire = &managerWire{}

type managerWire struct {
	mu      sync.Mutex
	scope   string
	written []string
	denied  []string
	toLose  map[string]int
	held    sync.Map // of channels that close on release, by resource
}

func (w *managerWire) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.scope, w.written, w.denied, w.toLose = "/namespaces/"+namespace+"/", nil, nil, map[string]int{}
}

// writes returns the writes that the manager has tried in the spec's namespace since the last call, in
// the form "PUT gameservers/status".
func (w *managerWire) writes() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	written := w.written
	w.written = nil
	return written
}

func (w *managerWire) denials() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.denied)
}

// loseReplies lets the next writes of a kind land, and drops their answers.
func (w *managerWire) loseReplies(write string, count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.toLose[write] = count
}

// lag freezes the manager's cache of a resource, until it is released or the spec ends.
func (w *managerWire) lag(resource string) (release func()) {
	released := make(chan struct{})
	w.held.Store(resource, released)
	release = sync.OnceFunc(func() { close(released) })
	DeferCleanup(release)
	return release
}

func (w *managerWire) tap(next http.RoundTripper) http.RoundTripper {
	return roundTripper(func(request *http.Request) (*http.Response, error) {
		lose := w.note(request)
		response, err := next.RoundTrip(request)
		switch {
		case err != nil:
		case lose:
			return nil, errors.Join(errors.New("the reply was lost"), response.Body.Close())
		case response.StatusCode == http.StatusForbidden:
			err = w.noteDenial(response)
		case request.URL.Query().Get("watch") == "true":
			response.Body = &laggingWatch{response.Body, w, path.Base(request.URL.Path)}
		}
		return response, err
	})
}

func (w *managerWire) note(request *http.Request) (lose bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, rest, ours := strings.Cut(request.URL.Path, w.scope)
	if !ours || request.Method == http.MethodGet {
		return false
	}
	parts := strings.Split(rest, "/") // the resource, then any name, then any subresource
	write := request.Method + " " + path.Join(slices.Delete(parts, 1, min(2, len(parts)))...)
	w.written = append(w.written, write)
	w.toLose[write]--
	return w.toLose[write] >= 0
}

// noteDenial tells RBAC's refusals from those of admission, which specs bring about on purpose.
func (w *managerWire) noteDenial(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	err = errors.Join(err, response.Body.Close())
	response.Body = io.NopCloser(bytes.NewReader(body))
	if bytes.Contains(body, []byte("is forbidden: User ")) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.denied = append(w.denied, string(body))
	}
	return err
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

type laggingWatch struct {
	io.ReadCloser
	wire     *managerWire
	resource string
}

func (l *laggingWatch) Read(into []byte) (int, error) {
	n, err := l.ReadCloser.Read(into)
	if released, ok := l.wire.held.Load(l.resource); ok && err == nil {
		<-released.(chan struct{})
	}
	return n, err
}
