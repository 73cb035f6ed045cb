// Package integration_test runs the whole manager against a real API server and simulated nodes.
//
// Specs run one at a time, each in a namespace of its own. builders_test.go, verbs_test.go and
// matchers_test.go hold the words that they share.
package integration_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	namespace string
)

func TestIntegration(t *testing.T) { rig.Run(t, "Integration", 250*time.Millisecond) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{CollectGarbage: true})
	managerConfig = rig.AddManagerUser(cluster)
	managerConfig.Wrap(wire.tap)
	DeferCleanup(stopManager)
})

var _ = BeforeEach(func() {
	namespace = rig.NewNamespace(cluster)
	wire.reset()
	startManager()
	DeferCleanup(func() {
		startManager() // the spec may have stopped its own
		rig.Empty(cluster, namespace)
	})
	games = &gameHost{playing: map[string]bool{}}
	observer = startObserver(games.react)
})

var _ = JustAfterEach(func() {
	if CurrentSpecReport().Failed() {
		GinkgoWriter.Println(kubectl("get", "squadron,pods,events", "--output=wide"))
	}
})

// These hold in every spec.
var _ = AfterEach(func() {
	Expect(observer.soFar().Wronged).To(BeEmpty(), "servers that may have had players were deleted or updated")
	Expect(wire.denials()).To(BeEmpty(), "the manager's role lacks a right")
})
