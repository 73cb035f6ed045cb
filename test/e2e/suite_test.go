//go:build e2e

// Package e2e_test installs Squadron on a cluster with real kubelets, and plays on it. "make e2e" runs
// it from the project's folder. Each spec starts with Squadron installed and a namespace of its own.
package e2e_test

import (
	"context"
	"os"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var (
	ctx           = context.Background()
	registry, tag = os.Getenv("REGISTRY"), os.Getenv("TAG")
	// api reads from the API server, not from a cache.
	api client.Client
	// namespace is the running spec's own.
	namespace string
)

const (
	patience  = 3 * time.Minute
	testLabel = "e2e-games"
)

func TestEndToEnd(t *testing.T) {
	ctrl.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "End to end")
}

var _ = BeforeSuite(func() {
	Expect(registry).NotTo(BeEmpty(), `run these tests with "make e2e"`)
	Expect(v1alpha1.AddToScheme(scheme.Scheme)).To(Succeed())
	api = must(client.New(must(ctrl.GetConfig()), client.Options{}))

	Expect(kubectl("get", "crd,namespaces", "--output=name")).NotTo(MatchRegexp(`carrier\.ocgi\.dev|/%s\n`, home),
		"these tests end by removing Squadron and every game, so they refuse a cluster that already has it")
	DeferCleanup(func() {
		kubectl("delete", "namespaces", "--selector", testLabel)
		if strings.Contains(kubectl("get", "crds", "--output=name"), "squads.carrier.ocgi.dev") {
			removeFully()
		}
		kubectl("delete", "namespace", home, "--ignore-not-found")
	})
	create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: home, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})
	install()
})

var _ = BeforeEach(enterNamespace)

func enterNamespace() {
	ns := create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-", Labels: map[string]string{testLabel: ""}}})
	namespace = ns.Name
	DeferCleanup(func() error { return client.IgnoreNotFound(api.Delete(ctx, ns)) })
	// No Pod is admitted before this account exists.
	Eventually(current(&corev1.ServiceAccount{}, "default")).ShouldNot(BeNil())
	kubectl("apply", "--filename", "config/samples/hooks.yaml")
}

var _ = JustAfterEach(func() {
	if !CurrentSpecReport().Failed() {
		return
	}
	for _, args := range [][]string{
		{"get", "--namespace", namespace, "squads,gameserversets,gameservers,pods,events", "--output=wide"},
		{"get", "--namespace", home, "pods,events", "--output=wide"},
		{"logs", "--namespace", home, "--selector", managers, "--prefix", "--tail=60"},
	} {
		out, err := run("kubectl", args...)
		GinkgoWriter.Println(out, err)
	}
})
