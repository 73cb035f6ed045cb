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
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	namespace string
)

func TestIntegration(t *testing.T) {
	ctrl.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(90 * time.Second)
	SetDefaultEventuallyPollingInterval(40 * time.Millisecond)
	SetDefaultConsistentlyDuration(250 * time.Millisecond)
	SetDefaultConsistentlyPollingInterval(60 * time.Millisecond)
	RunSpecs(t, "Integration")
}

var _ = BeforeSuite(func() {
	var err error
	cluster, err = localcluster.Start(ctx, localcluster.Options{CollectGarbage: true})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)
	managerConfig = addManagerUser()
	DeferCleanup(stopManager)
})

var _ = BeforeEach(func() {
	namespace = create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}).Name
	wire.reset()
	startManager()
	DeferCleanup(emptyNamespace)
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

// emptyNamespace frees the nodes and their ports. No controller is here to finish deleting a namespace.
func emptyNamespace() {
	startManager() // the spec may have stopped its own, and the finalizers need one
	Eventually(func(g Gomega) {
		for _, kind := range []client.Object{&v1alpha1.Squad{}, &v1alpha1.GameServerSet{}, &v1alpha1.GameServer{}, &corev1.Pod{}} {
			g.Expect(cluster.Client.DeleteAllOf(ctx, kind, client.InNamespace(namespace), client.GracePeriodSeconds(0))).To(Succeed())
		}
		g.Expect(len(sets()) + len(servers()) + len(pods())).To(BeZero())
	}).Should(Succeed())
}
