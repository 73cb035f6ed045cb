package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	readyGate = "test/ready"
	emptyGate = "test/empty"

	hookManifests = `
apiVersion: carrier.ocgi.dev/v1alpha1
kind: WebhookConfiguration
metadata: {name: hooks}
webhooks:
  - {name: test/ready, type: ReadinessWebhook, periodSeconds: 1, timeoutSeconds: 1, clientConfig: {url: "http://hooks.test/ready"}}
  - {name: test/drain, type: ConstraintWebhook, periodSeconds: 1, timeoutSeconds: 1, clientConfig: {url: "http://hooks.test/drain"}}
  - {name: test/empty, type: DeletableWebhook, periodSeconds: 1, timeoutSeconds: 1, clientConfig: {url: "http://hooks.test/empty"}}
---
apiVersion: carrier.ocgi.dev/v1alpha1
kind: SquadAutoscaler
metadata: {name: autoscaled}
spec:
  squadName: autoscaled
  maxReplicas: 12
  scaleInDelaySeconds: 2
  policies:
    - {name: warm, buffer: {size: 3}}
    - {name: forecast, webhook: {url: "http://hooks.test/scale", periodSeconds: 1, timeoutSeconds: 1}}
`
	// forecast is what the autoscaler's webhook asks for when it is honest.
	forecast = 6
)

// hookServer stands for the games' hooks and the autoscaler's webhook. The managers can dial nothing else.
type hookServer struct {
	*httptest.Server
	// next takes a fault to the call that comes next.
	next chan hookFault
}

// A hookFault answers a call, in place of the truth that it is given.
type hookFault func(w http.ResponseWriter, r *http.Request, truth string)

func startHooks() *hookServer {
	h := &hookServer{next: make(chan hookFault)}
	h.Server = httptest.NewServer(h)
	DeferCleanup(h.Close)
	return h
}

func (h *hookServer) dial(ctx context.Context, network, _ string) (net.Conn, error) {
	return (&net.Dialer{}).DialContext(ctx, network, h.Listener.Addr().String())
}

func (h *hookServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review struct{ Request client.ObjectKey }
	if json.NewDecoder(r.Body).Decode(&review) != nil {
		return // the caller has gone
	}
	truth := allowed(r.URL.Path != "/empty" || isEmpty(review.Request))
	if r.URL.Path == "/scale" {
		truth = scaleTo(forecast)
	}
	select {
	case fault := <-h.next:
		fault(w, r, truth)
	default:
		fmt.Fprint(w, truth)
	}
}

// isEmpty reads the server afresh, as a game must know of a match before its players come.
func isEmpty(key client.ObjectKey) bool {
	var server v1alpha1.GameServer
	return cluster.Client.Get(ctx, key, &server) == nil && allocationOf(&server) == "" && observer.about(key.Name).match == nil
}

func allowed(yes bool) string { return fmt.Sprintf(`{"response":{"allowed":%t}}`, yes) }
func scaleTo(n int) string    { return fmt.Sprintf(`{"response":{"scale":true,"replicas":%d}}`, n) }

// slowHook answers with what was true when it was asked, in time or not.
func slowHook(delay time.Duration) hookFault {
	return func(w http.ResponseWriter, r *http.Request, truth string) {
		pause(r.Context(), delay)
		fmt.Fprint(w, truth)
	}
}

func deadHook(http.ResponseWriter, *http.Request, string) { panic(http.ErrAbortHandler) }

// lies are all but the one that nobody could see through: a well-formed "empty" from a game with players.
var lies = []hookFault{
	func(w http.ResponseWriter, _ *http.Request, _ string) {
		http.Error(w, allowed(true), http.StatusInternalServerError)
	},
	func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprint(w, strings.TrimSuffix(allowed(true), "}"))
	},
	func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprint(w, `{"response":{"allowed":"true","scale":true,"replicas":-1}}`)
	},
	func(w http.ResponseWriter, _ *http.Request, _ string) {
		fmt.Fprint(w, `{"response":{"allowed":false,"scale":true,"replicas":0}}`)
	},
	func(w http.ResponseWriter, _ *http.Request, _ string) { fmt.Fprint(w, scaleTo(2_000_000_000)) },
}
