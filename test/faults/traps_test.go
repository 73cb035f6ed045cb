package faults_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/rig"
	"github.com/squadron-dev/squadron/test/wiretap"
)

// A trap is a fault that waits for a request of a manager's.
type trap struct {
	name string
	fits func(wiretap.Call) bool
	// spring reports whether the fault took effect.
	spring func(m *process, request *http.Request, next wiretap.Send) (response *http.Response, hit bool, err error)
}

// traps are those that are set. Each takes at once a kind of request that it has never hit, and the others the
// later the more often it has hit them. Rare writes so get their share.
type traps struct {
	mu   sync.Mutex
	set  []*setTrap
	hits map[string]map[string]int
}

type setTrap struct {
	*trap
	since  time.Time
	sprung chan struct{}
}

// choosy is how long a trap takes to accept any request.
const choosy = 600 * time.Millisecond

// lay returns once the trap has sprung, or has been taken away for want of a request.
func (t *traps) lay(ctx context.Context, fault *trap) {
	s := &setTrap{fault, time.Now(), make(chan struct{})}
	t.mu.Lock()
	t.set = append(t.set, s)
	t.mu.Unlock()
	select {
	case <-s.sprung:
	case <-ctx.Done():
	case <-time.After(4 * choosy):
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.set = slices.DeleteFunc(t.set, func(other *setTrap) bool { return other == s })
}

func (t *traps) take(call wiretap.Call) *setTrap {
	t.mu.Lock()
	defer t.mu.Unlock()
	for i, s := range t.set {
		if t.hits[s.name] == nil {
			t.hits[s.name] = map[string]int{}
		}
		hits := t.hits[s.name]
		most := slices.Max(slices.AppendSeq([]int{0}, maps.Values(hits)))
		if s.fits(call) && hits[call.Kind()] <= int(time.Duration(most)*time.Since(s.since)/choosy) {
			hits[call.Kind()]++
			t.set = slices.Delete(t.set, i, i+1)
			return s
		}
	}
	return nil
}

func (t *traps) meddle(m *process, request *http.Request, next wiretap.Send) (*http.Response, error) {
	defer GinkgoRecover()
	call := wiretap.CallOf(request)
	if call.Watch || call.Resource == "events" || call.Resource == "" {
		return next(request)
	}
	s := t.take(call)
	if s == nil {
		return next(request)
	}
	defer close(s.sprung)
	response, hit, err := s.spring(m, request, next)
	if hit {
		tally.hit(s.name, call)
	}
	return response, err
}

// afterLanding is a fault that follows a write which the API server has stored.
func afterLanding(name string, then func(*process) (*http.Response, error)) *trap {
	return &trap{name, wiretap.Call.IsWrite, func(m *process, request *http.Request, next wiretap.Send) (*http.Response, bool, error) {
		response, err := next(request)
		if err != nil || response.StatusCode >= http.StatusMultipleChoices {
			return response, false, err
		}
		_ = response.Body.Close()
		response, err = then(m)
		return response, true, err
	}}
}

func refusing(name string, code int, fits func(wiretap.Call) bool) *trap {
	return &trap{name, fits, func(*process, *http.Request, wiretap.Send) (*http.Response, bool, error) {
		return wiretap.Refusal(code), true, nil
	}}
}

var (
	killAfterWrite = afterLanding("manager killed after a write", func(m *process) (*http.Response, error) {
		m.kill()
		return nil, errKilled
	})
	requestTraps = []*trap{
		afterLanding("write landed, reply lost", func(*process) (*http.Response, error) { return nil, errors.New("the reply was lost") }),
		afterLanding("write landed, 504", func(*process) (*http.Response, error) { return wiretap.Refusal(http.StatusGatewayTimeout), nil }),
		refusing("write refused, 429", http.StatusTooManyRequests, wiretap.Call.IsWrite),
		refusing("write refused, 500", http.StatusInternalServerError, wiretap.Call.IsWrite),
		refusing("read refused, 500", http.StatusInternalServerError, func(call wiretap.Call) bool { return !call.IsWrite() }),
		{"conflict", func(call wiretap.Call) bool { return call.IsWrite() && call.Name != "" }, conflict},
		{"write timed out, and arrived later", func(call wiretap.Call) bool {
			return call.Kind() == "PUT gameservers/status" || call.IsWrite() && call.Resource == "leases"
		}, arriveLate},
		{"removal overtaken by an allocation", func(call wiretap.Call) bool { return call.Kind() == "DELETE gameservers" }, overtake},
		{"move or drain overtaken by an allocation", func(call wiretap.Call) bool { return call.Kind() == "PATCH gameservers" }, overtake},
	}
)

// conflict has someone else write first. A conflict that was made up would lack the event that follows a real one.
func conflict(_ *process, request *http.Request, next wiretap.Send) (*http.Response, bool, error) {
	call := wiretap.CallOf(request)
	api := rig.Must(kubernetes.NewForConfig(cluster.Config)).RESTClient()
	touched := api.Patch(types.MergePatchType).AbsPath(strings.TrimSuffix(call.Path, "/"+call.Subresource)).Body(rig.Must(touch().Data(nil))).Do(ctx).Error() == nil
	response, err := next(request)
	return response, touched && err == nil && response.StatusCode == http.StatusConflict, err
}

func arriveLate(_ *process, request *http.Request, next wiretap.Send) (*http.Response, bool, error) {
	late := withBody(request.WithContext(ctx), bodyOf(request))
	time.AfterFunc(time.Duration(time.Now().UnixMicro()%1500)*time.Millisecond, func() {
		if response, err := next(late); err == nil {
			_ = response.Body.Close()
		}
	})
	return wiretap.Refusal(http.StatusGatewayTimeout), true, nil
}

func withBody(request *http.Request, body []byte) *http.Request {
	clone := request.Clone(request.Context())
	clone.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
	clone.Body, clone.ContentLength = rig.Must(clone.GetBody()), int64(len(body))
	return clone
}

// overtake gives the very server that a write is about to a match, while the write is on its way.
func overtake(_ *process, request *http.Request, next wiretap.Send) (*http.Response, bool, error) {
	call, hit := wiretap.CallOf(request), false
	if server := observer.about(call.Name).server; server != nil && serves(server) && allocationOf(server) == "" {
		label := fmt.Sprintf(`"wanted":%q`, call.Name)
		if cluster.Client.Patch(ctx, metadataOf(server), client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"labels":{`+label+`}}}`))) == nil {
			o := order{namespace: call.Namespace, squad: server.Labels[v1alpha1.SquadLabel], label: "," + label, wait: 300 * time.Millisecond, length: time.Second}
			hit = matchmaker.place(o, len(call.Name)) != ""
		}
	}
	response, err := next(request)
	return response, hit, err
}
