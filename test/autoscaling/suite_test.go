package autoscaling_test

import (
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/internal/demand"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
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
	journal       rig.Journal
)

func TestAutoscaling(t *testing.T) { rig.Run(t, "Autoscaling", 2*time.Second) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{})
	webhookServer = httptest.NewServer(webhooks)
	DeferCleanup(webhookServer.Close)

	asManager = rig.AddManagerUser(cluster)
	asManager.Wrap(journal.Tap)
	startManager()
	DeferCleanup(func() { stopManager() })
	startAllocators()
})

func startManager() {
	GinkgoHelper()
	options := rig.Options()
	options.Dial = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return (&net.Dialer{}).DialContext(ctx, network, webhookServer.Listener.Addr().String())
	}
	stopManager = rig.Start(rig.NewManager(asManager, options))
}

// startAllocators stands for the allocators of other managers.
func startAllocators() {
	options := rig.Options().Runtime
	options.Scheme = cluster.Client.Scheme()
	mgr, api, err := kube.NewManager(context.Background(), asManager, options)
	Expect(err).NotTo(HaveOccurred())
	for i := range allocators {
		allocators[i] = demand.NewPublisher(api)
		Expect(mgr.Add(allocators[i])).To(Succeed())
	}
	DeferCleanup(rig.Start(mgr))
}

func kubectl(args ...string) string {
	GinkgoHelper()
	return rig.Must(cluster.Kubectl(context.Background(), args...))
}
