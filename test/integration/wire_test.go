package integration_test

import (
	"bytes"
	"net/http"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"

	"github.com/squadron-dev/squadron/test/wiretap"
)

// wire lies between the manager and the API server.
var wire = &managerWire{}

type managerWire struct {
	wiretap.Wire
	mu     sync.Mutex
	scope  string
	denied []string
	toLose map[string]int
}

func init() { wire.Meddle = wire.meddle }

func (w *managerWire) reset() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.TakeWrites()
	w.scope, w.denied, w.toLose = namespace, nil, map[string]int{}
}

// writes returns the kinds of the writes that the manager has tried in the spec's namespace since the last call.
func (w *managerWire) writes() (kinds []string) {
	for _, call := range w.TakeWrites() {
		if call.Namespace == namespace {
			kinds = append(kinds, call.Kind())
		}
	}
	return kinds
}

func (w *managerWire) denials() []string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.denied)
}

// loseReplies lets the next writes of a kind land, and drops their answers.
func (w *managerWire) loseReplies(kind string, count int) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.toLose[kind] = count
}

// lag freezes the manager's cache of a resource, until it is released or the spec ends.
func (w *managerWire) lag(resource string) (release func() bool) {
	release = w.Hold(resource)
	DeferCleanup(func() { release() })
	return release
}

func (w *managerWire) meddle(request *http.Request, next wiretap.Send) (*http.Response, error) {
	if w.loses(wiretap.CallOf(request)) {
		return wiretap.LoseReply(request, next)
	}
	response, err := next(request)
	if err == nil && response.StatusCode == http.StatusForbidden {
		err = w.noteDenial(response)
	}
	return response, err
}

func (w *managerWire) loses(call wiretap.Call) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if call.Namespace != w.scope || w.toLose[call.Kind()] == 0 {
		return false
	}
	w.toLose[call.Kind()]--
	return true
}

// noteDenial tells RBAC's refusals from those of admission, which specs bring about on purpose.
func (w *managerWire) noteDenial(response *http.Response) error {
	body, err := wiretap.Buffer(response)
	if bytes.Contains(body, []byte("is forbidden: User ")) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.denied = append(w.denied, string(body))
	}
	return err
}
