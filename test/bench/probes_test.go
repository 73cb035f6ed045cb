package bench

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// With no sidecar, the manager calls each hook at its Pod's address. That is its dearest kind of probe,
// since Pods cannot share connections.
var probed = fmt.Sprintf(`{metadata: {annotations: {%s: hooks}}, spec: {ports: [{containerPort: 7777, portPolicy: Dynamic}],
  readinessGates: [loaded, healthy], sdkServer: {disabled: true}, template: {spec: {containers: [{name: server, image: "game:1"}]}}}}`,
	v1alpha1.WebhookConfigAnnotation)

// yes answers for every Pod, and counts the calls.
type yes struct{ atomic.Int64 }

func (y *yes) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	y.Add(1)
	_, _ = io.WriteString(w, `{"response": {"allowed": true}}`)
}

func (r *rig) applyHooks(policy v1alpha1.RequestPolicy) {
	if r.hooks == nil {
		r.hooks = httptest.NewServer(&yes{})
	}
	r.must(r.apply(`{apiVersion: carrier.ocgi.dev/v1alpha1, kind: WebhookConfiguration, metadata: {namespace: %[1]s, name: hooks}, webhooks: [
  {name: loaded, type: ReadinessWebhook, requestPolicy: %[2]s, clientConfig: {url: "%[3]s/loaded"}},
  {name: healthy, type: ReadinessWebhook, requestPolicy: %[2]s, clientConfig: {url: "%[3]s/healthy"}}]}`, namespace, policy, r.hooks.URL))
}

// startProbed asks each hook once. Asking again is a cost for each second, which keepProbing measures.
func startProbed(r *rig) {
	r.applyHooks(v1alpha1.RequestPolicyOnce)
	r.measure(servers, "server", func() { r.become(fleet{replicas: servers, template: probed}) })
}

// keepProbing reports by the call, since a manager that falls behind makes fewer.
func keepProbing(r *rig) {
	if r.fleet.replicas == 0 {
		r.applyHooks(v1alpha1.RequestPolicyOnce)
		r.become(fleet{replicas: servers, template: probed})
	}
	calls := r.hooks.Config.Handler.(*yes)
	firstRound := calls.Load() + int64(2*servers)
	r.applyHooks(v1alpha1.RequestPolicyAlways)
	r.await(calls.Load).Should(BeNumerically(">=", firstRound))
	r.settle()

	const rounds = 2
	wanted := calls.Load() + int64(rounds*2*servers)
	c := r.measure(rounds*2*servers, "call", func() { r.await(calls.Load).Should(BeNumerically(">=", wanted)) })
	r.reportLoad(c)
	// The calls go on while the manager settles.
	r.b.ReportMetric(milliseconds(c.processor)*c.wall.Seconds()/c.span.Seconds()/float64(rounds*2*servers), "cpu-ms/call")
	r.b.ReportMetric(c.wall.Seconds()/rounds, "s/round")
}
