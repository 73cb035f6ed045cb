// Package allocation_test runs two whole managers, a leader and a standby, against a real API server
// and simulated nodes, and calls their allocators as a matchmaker does.
package allocation_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

const (
	home        = "squadron-system"
	managerUser = "squadron"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	asManager *rest.Config
	// leader reconciles, and standby only allocates.
	leader, standby *replica
	// Each spec has a namespace, and the token of a matchmaker there.
	namespace, token string
)

func TestAllocation(t *testing.T) {
	ctrl.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(600 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Allocation")
}

var _ = BeforeSuite(func() {
	cluster = must(localcluster.Start(ctx, localcluster.Options{Nodes: 4}))
	DeferCleanup(cluster.Stop)

	// The managers have the shipped roles and nothing else.
	asManager = must(cluster.Env.AddUser(envtest.User{Name: managerUser}, cluster.Config)).Config()
	asManager.QPS = -1
	kubectl("create", "namespace", home)
	kubectl("apply", "-n", home, "-f", "config/rbac/role.yaml", "-f", "config/rbac/allocator_role.yaml", "-f", "config/rbac/matchmaker_role.yaml")
	kubectl("create", "clusterrolebinding", "manager", "--clusterrole=squadron-manager", "--user="+managerUser)
	kubectl("create", "rolebinding", "manager", "-n", home, "--role=squadron-allocator", "--user="+managerUser)
	Eventually(cluster.Kubectl).WithArguments(ctx, "auth", "can-i", "list", "leases", "-n", home, "--as="+managerUser).Should(HavePrefix("yes"))

	leader, standby = startReplica(true), startReplica(false)
	DeferCleanup(func() { standby.stop(); leader.stop() })
})

var _ = BeforeEach(func() {
	namespace = create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}).Name
	token = newMatchmaker("matchmaker")
	DeferCleanup(func() {
		leader.wire.reset()
		standby.wire.reset()
		Eventually(func(g Gomega) {
			for _, kind := range []client.Object{&v1alpha1.Squad{}, &v1alpha1.GameServerSet{}, &v1alpha1.GameServer{}, &corev1.Pod{}} {
				g.Expect(cluster.Client.DeleteAllOf(ctx, kind, client.InNamespace(namespace), client.GracePeriodSeconds(0))).To(Succeed())
			}
			g.Expect(servers()).To(BeEmpty())
		}).Should(Succeed())
	})
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func kubectl(args ...string) {
	GinkgoHelper()
	must(cluster.Kubectl(ctx, args...))
}

func create[T client.Object](object T) T {
	GinkgoHelper()
	Expect(cluster.Client.Create(ctx, object)).To(Succeed())
	return object
}
