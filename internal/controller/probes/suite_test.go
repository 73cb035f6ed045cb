package probes_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/squadron-dev/squadron/internal/controller/probes"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var cluster *localcluster.Cluster

func TestProbes(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	log.SetLogger(GinkgoLogr)
	RunSpecs(t, "Probes")
}

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	cluster, err = localcluster.Start(ctx, localcluster.Options{Nodes: 1})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)
})

// startManager runs the reconciler alone, on one namespace, and counts its attempts to write.
func startManager(namespace string, hooks *hookServer, writes *atomic.Int32) (stop func()) {
	GinkgoHelper()
	restConfig := rest.CopyConfig(cluster.Config)
	restConfig.WrapTransport = transport.Wrappers(restConfig.WrapTransport, func(next http.RoundTripper) http.RoundTripper {
		return writeCounter{next, writes}
	})
	mgr, err := manager.New(restConfig, manager.Options{
		Scheme:     cluster.Client.Scheme(),
		Metrics:    metrics.Options{BindAddress: "0"},
		Cache:      cache.Options{DefaultNamespaces: map[string]cache.Config{namespace: {}}},
		Controller: config.Controller{SkipNameValidation: new(true)},
	})
	Expect(err).NotTo(HaveOccurred())
	ctx, cancel := context.WithCancel(context.Background())
	Expect((&probes.Reconciler{Client: mgr.GetClient(), Dial: hooks.dial}).SetupWithManager(ctx, mgr)).To(Succeed())

	ended := make(chan error, 1)
	go func() { ended <- mgr.Start(ctx) }()
	stop = sync.OnceFunc(func() {
		cancel()
		Eventually(ended).Should(Receive(Succeed()))
	})
	DeferCleanup(stop)
	return stop
}

type writeCounter struct {
	next   http.RoundTripper
	writes *atomic.Int32
}

func (c writeCounter) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.Method != http.MethodGet {
		c.writes.Add(1)
	}
	return c.next.RoundTrip(r)
}

// hookServer answers for every host. It holds a call to a path for which it has been given no reply.
type hookServer struct {
	*httptest.Server
	mu      sync.Mutex
	replies map[string]string
	calls   []string
	dialed  []string
}

func newHookServer() *hookServer {
	h := &hookServer{replies: map[string]string{}}
	h.Server = httptest.NewServer(h)
	DeferCleanup(h.Close)
	return h
}

func (h *hookServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review struct{ Request struct{ Name string } }
	body, _ := io.ReadAll(r.Body)
	_ = json.Unmarshal(body, &review)
	h.mu.Lock()
	h.calls = append(h.calls, review.Request.Name+r.URL.Path)
	reply, known := h.replies[r.URL.Path]
	h.mu.Unlock()
	if !known {
		<-r.Context().Done()
	}
	_, _ = io.WriteString(w, reply)
}

func (h *hookServer) dial(ctx context.Context, network, address string) (net.Conn, error) {
	h.mu.Lock()
	h.dialed = append(h.dialed, address)
	h.mu.Unlock()
	return (&net.Dialer{}).DialContext(ctx, network, h.Listener.Addr().String())
}

func (h *hookServer) reply(path, body string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replies[path] = body
}

// count is how many calls there have been to "<server>/<path>".
func (h *hookServer) count(call string) int {
	h.mu.Lock()
	defer h.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(h.calls), func(c string) bool { return c != call }))
}

func (h *hookServer) addresses() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.dialed)
}

// awaitCalls waits for n further calls. A call starts only after the one before it has been reported.
func (h *hookServer) awaitCalls(call string, n int) {
	GinkgoHelper()
	Eventually(h.count).WithArguments(call).Should(BeNumerically(">=", h.count(call)+n))
}
