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
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/squadron-dev/squadron/internal/controller/probes"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	cluster   *localcluster.Cluster
	asManager *rest.Config
)

func TestProbes(t *testing.T) { rig.Run(t, "Probes", 100*time.Millisecond) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{Nodes: 1})
	asManager = rig.AddManagerUser(cluster)
})

// startManager runs the reconciler alone, on one namespace.
func startManager(namespace string, hooks *hookServer, journal *rig.Journal) (stop func()) {
	GinkgoHelper()
	config, options := rest.CopyConfig(asManager), rig.Options().Runtime
	config.Wrap(journal.Tap)
	options.Scheme, options.Cache.DefaultNamespaces = cluster.Client.Scheme(), map[string]cache.Config{namespace: {}}
	mgr, api, err := kube.NewManager(context.Background(), config, options)
	Expect(err).NotTo(HaveOccurred())
	Expect((&probes.Reconciler{API: api, Dial: hooks.dial}).SetupWithManager(mgr)).To(Succeed())
	stop = rig.Start(mgr)
	DeferCleanup(stop)
	return stop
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
