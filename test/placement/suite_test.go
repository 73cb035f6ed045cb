// Package placement_test runs the manager on simulated nodes, to see where servers lie and how they
// are reached.
package placement_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	cached    client.Reader
	namespace string
	journal   rig.Journal
)

func TestPlacement(t *testing.T) { rig.Run(t, "Placement", time.Second) }

// There is no garbage collector.
var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{Nodes: 6})
	config := rig.AddManagerUser(cluster)
	config.Wrap(journal.Tap)
	mgr := rig.NewManager(config, rig.Options())
	DeferCleanup(rig.Start(mgr))
	cached = mgr.GetCache()
})

var _ = BeforeEach(func() { namespace = rig.NewNamespace(cluster) })

// serviceRequests are those that the manager has made in the spec's namespace.
func serviceRequests() []string { return journal.Requests("/namespaces/" + namespace + "/services") }

// spec is a server's spec, with more fields for itself and for its Pod.
func spec(own, pod string) string {
	return fmt.Sprintf("{sdkServer: {disabled: true}, template: {spec: {containers: [{name: server, image: 'game:v1'}], %s}}, %s}", pod, own)
}

func tryApply(kind, name, spec string) error {
	manifest := fmt.Sprintf("apiVersion: carrier.ocgi.dev/v1alpha1\nkind: %s\nmetadata: {name: %q}\nspec: %s", kind, name, strings.Join(strings.Fields(spec), " "))
	_, err := cluster.KubectlWithInput(ctx, manifest, "apply", "--namespace", namespace, "--filename=-")
	return err
}

func apply(kind, name, spec string) {
	GinkgoHelper()
	Expect(tryApply(kind, name, spec)).To(Succeed())
}

func fleet(replicas int, spec string) string {
	return fmt.Sprintf("{replicas: %d, template: {spec: %s}}", replicas, spec)
}

func kubectl(args ...string) {
	GinkgoHelper()
	Expect(cluster.Kubectl(ctx, append([]string{"--namespace", namespace}, args...)...)).Error().NotTo(HaveOccurred())
}

type object[T any] interface {
	*T
	client.Object
}

// current returns a function that reads the named object.
func current[T any, P object[T]](name string) func() (P, error) {
	return func() (P, error) {
		o := P(new(T))
		return o, cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, o)
	}
}

// await returns the named object once it exists and matches.
func await[T any, P object[T]](name string, matchers ...OmegaMatcher) (o P) {
	GinkgoHelper()
	Eventually(func() (_ P, err error) { o, err = current[T, P](name)(); return o, err }).Should(And(matchers...))
	return o
}

func patchStatus(o client.Object, status string) {
	GinkgoHelper()
	Expect(cluster.Client.Status().Patch(ctx, o, client.RawPatch(types.MergePatchType, []byte(`{"status":`+status+`}`)))).To(Succeed())
}

func servers() ([]v1alpha1.GameServer, error) {
	var list v1alpha1.GameServerList
	err := cluster.Client.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

func pods() ([]corev1.Pod, error) {
	var list corev1.PodList
	err := cluster.Client.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

func haveCondition(name, status, message string) OmegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(
		HaveField("Type", BeEquivalentTo(name)), HaveField("Status", BeEquivalentTo(status)), HaveField("Message", ContainSubstring(message)))))
}

func beReady() OmegaMatcher { return haveCondition("Ready", "True", "") }
