package autoscaling_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/squadron-dev/squadron/internal/demand"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var (
	cluster *localcluster.Cluster
	// asManager has only the rights of the manager's role.
	asManager   *rest.Config
	stopManager func()
	// allocators stand for two replicas of the allocator.
	allocators [2]*demand.Publisher
	// webhooks answers for every host.
	webhooks      = http.NewServeMux()
	webhookServer *httptest.Server
	writes        journal
)

func TestAutoscaling(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(2 * time.Second)
	SetDefaultConsistentlyPollingInterval(50 * time.Millisecond)
	ctrl.SetLogger(GinkgoLogr)
	RunSpecs(t, "Autoscaling")
}

var _ = BeforeSuite(func(ctx context.Context) {
	var err error
	cluster, err = localcluster.Start(ctx, localcluster.Options{})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)
	webhookServer = httptest.NewServer(webhooks)
	DeferCleanup(webhookServer.Close)

	kubectl("apply", "-f", "config/rbac/role.yaml")
	kubectl("create", "clusterrolebinding", "manager", "--clusterrole=squadron-manager", "--user=manager")
	user, err := cluster.Env.AddUser(envtest.User{Name: "manager"}, &rest.Config{QPS: -1})
	Expect(err).NotTo(HaveOccurred())
	asManager = user.Config()
	asManager.Wrap(func(next http.RoundTripper) http.RoundTripper { return recorder{next} })
	startManager()
	DeferCleanup(func() { stopManager() })
})

func startManager() {
	GinkgoHelper()
	ctx, cancel := context.WithCancel(context.Background())
	mgr, err := manager.New(ctx, asManager, manager.Options{
		Runtime:   ctrl.Options{Metrics: metrics.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)}},
		HostPorts: manager.DefaultHostPorts,
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return (&net.Dialer{}).DialContext(ctx, network, webhookServer.Listener.Addr().String())
		},
	})
	Expect(err).NotTo(HaveOccurred())
	for i := range allocators {
		allocators[i] = demand.NewPublisher(mgr.GetClient())
		Expect(mgr.Add(allocators[i])).To(Succeed())
	}
	ended := make(chan error, 1)
	go func() { ended <- mgr.Start(ctx) }()
	stopManager = func() {
		cancel()
		Eventually(ended).Should(Receive(Succeed()))
	}
}

func kubectl(args ...string) string {
	GinkgoHelper()
	out, err := cluster.Kubectl(context.Background(), args...)
	Expect(err).NotTo(HaveOccurred())
	return out
}

// A journal holds the paths of the manager's attempts to write.
type journal struct {
	mu    sync.Mutex
	paths []string
}

func (j *journal) to(part string) (paths []string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, path := range j.paths {
		if strings.Contains(path, part) {
			paths = append(paths, path)
		}
	}
	return paths
}

type recorder struct{ next http.RoundTripper }

func (r recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != http.MethodGet {
		writes.mu.Lock()
		writes.paths = append(writes.paths, request.URL.Path)
		writes.mu.Unlock()
	}
	return r.next.RoundTrip(request)
}
