package probe

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestProbe(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Probe")
}

const (
	readiness = v1alpha1.ReadinessWebhook
	deletable = v1alpha1.DeletableWebhook
	notice    = v1alpha1.ConstraintWebhook

	yesReply = `{"response":{"allowed":true}}`
)

var epoch = time.Date(2021, 6, 17, 8, 0, 0, 0, time.UTC)

func entry(kind, name, url string) v1alpha1.Configurations {
	return v1alpha1.Configurations{Type: &kind, Name: &name, ClientConfig: admissionv1.WebhookClientConfig{URL: &url}}
}

func once(e v1alpha1.Configurations) v1alpha1.Configurations {
	e.RequestPolicy = v1alpha1.RequestPolicyOnce
	return e
}

func configOf(entries ...v1alpha1.Configurations) Config { return Resolve(entries) }

func runningServer() *v1alpha1.GameServer {
	return &v1alpha1.GameServer{
		ObjectMeta: metav1.ObjectMeta{Name: "arena", Namespace: "games", UID: "uid-1"},
		Spec:       v1alpha1.GameServerSpec{ReadinessGates: []string{"ready"}, DeletableGates: []string{"empty"}},
		Status: v1alpha1.GameServerStatus{
			State: v1alpha1.GameServerRunning, ContainerID: "containerd://1", Address: "10.0.0.1",
		},
	}
}

func outOfService(since time.Time) []v1alpha1.Constraint {
	return []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: new(true), TimeAdded: &metav1.Time{Time: since}}}
}

// mock is a hook server, and a dialer that leads to it whatever the address.
type mock struct {
	*httptest.Server
	mu     sync.Mutex
	dialed []string
}

func newMock(start func(http.Handler) *httptest.Server, handler http.HandlerFunc) *mock {
	m := &mock{Server: start(handler)}
	DeferCleanup(m.Close)
	return m
}

func replying(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

// hang blocks a handler until its caller has gone, which a server notices only after the body.
func hang(r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func (m *mock) dial(ctx context.Context, network, address string) (net.Conn, error) {
	m.mu.Lock()
	m.dialed = append(m.dialed, address)
	m.mu.Unlock()
	return (&net.Dialer{}).DialContext(ctx, network, m.Listener.Addr().String())
}

func (m *mock) dials() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return append([]string(nil), m.dialed...)
}

// driver plays the controller for one server, with a clock that the test moves.
type driver struct {
	*Session
	server *v1alpha1.GameServer
	config Config
	woken  chan struct{}
	ahead  time.Duration
}

func drive(caller *Caller, server *v1alpha1.GameServer, entries ...v1alpha1.Configurations) *driver {
	d := &driver{server: server, config: Resolve(entries), woken: make(chan struct{}, 64)}
	d.Session = caller.NewSession(func() { d.woken <- struct{}{} })
	DeferCleanup(d.Close)
	return d
}

func (d *driver) step() Plan {
	now := time.Now().Add(d.ahead)
	p := d.Advance(context.Background(), d.server, d.config, now)
	if changed := p.Apply(d.server, now); changed != nil {
		d.server = changed
	}
	d.Recorded()
	return p
}

func (d *driver) awaitCall() {
	GinkgoHelper()
	Eventually(d.woken).Should(Receive())
}

// poll lets a period pass, and sees the calls that are then due through to the server's status.
func (d *driver) poll() {
	GinkgoHelper()
	d.ahead = time.Hour
	for range d.step().calls {
		d.awaitCall()
	}
	d.ahead = -time.Hour
	d.step()
}

// cause is what ProbeFailure says after enough calls for a failure to show.
func (d *driver) cause() string {
	GinkgoHelper()
	for range failuresToReport {
		d.poll()
	}
	if c := d.server.Status.Condition(v1alpha1.GameServerProbeFailure); c != nil {
		return c.Message
	}
	return ""
}
