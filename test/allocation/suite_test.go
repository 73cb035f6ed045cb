// Package allocation_test runs two whole managers, a leader and a standby, against a real API server
// and simulated nodes, and calls their allocators as a matchmaker does.
package allocation_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const home = rig.Home

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	asManager *rest.Config
	// leader reconciles, and standby only allocates.
	leader, standby *replica
	// Each spec has a namespace, and the token of a matchmaker there.
	namespace, token string
)

func TestAllocation(t *testing.T) { rig.Run(t, "Allocation", 600*time.Millisecond) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{Nodes: 4})
	asManager = rig.AddManagerUser(cluster)
	kubectl("apply", "-f", "config/rbac/matchmaker_role.yaml")
	leader, standby = startReplica(true), startReplica(false)
	DeferCleanup(func() { standby.stop(); leader.stop() })
})

var _ = BeforeEach(func() {
	namespace = rig.NewNamespace(cluster)
	token = newMatchmaker("matchmaker")
	DeferCleanup(func() {
		leader.wire.reset()
		standby.wire.reset()
		rig.Empty(cluster, namespace)
	})
})

func must[T any](value T, err error) T {
	GinkgoHelper()
	return rig.Must(value, err)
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
