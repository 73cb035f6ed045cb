// Package placement_test runs the manager on simulated nodes, to see where servers lie and how they
// are reached.
package placement_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	cached    client.Reader
	namespace string
	requests  recorder
)

func TestPlacement(t *testing.T) {
	log.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	SetDefaultConsistentlyDuration(time.Second)
	RunSpecs(t, "Placement")
}

// There is no garbage collector, and the manager has its generated role and nothing else.
var _ = BeforeSuite(func() {
	var err error
	cluster, err = localcluster.Start(ctx, localcluster.Options{Nodes: 6})
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(cluster.Stop)

	user, err := cluster.Env.AddUser(envtest.User{Name: "squadron"}, cluster.Config)
	Expect(err).NotTo(HaveOccurred())
	Expect(cluster.Kubectl(ctx, "apply", "--filename=config/rbac/role.yaml")).Error().NotTo(HaveOccurred())
	Expect(cluster.Kubectl(ctx, "create", "clusterrolebinding", "squadron", "--clusterrole=squadron-manager", "--user=squadron")).Error().NotTo(HaveOccurred())
	config := user.Config()
	config.QPS = -1
	config.Wrap(func(next http.RoundTripper) http.RoundTripper { return tap{next} })

	options := manager.Options{HostPorts: manager.DefaultHostPorts}
	options.Runtime.Metrics.BindAddress = "0"
	running, cancel := context.WithCancel(ctx)
	DeferCleanup(cancel)
	mgr, err := manager.New(running, config, options)
	Expect(err).NotTo(HaveOccurred())
	done := make(chan error, 1)
	go func() { done <- mgr.Start(running) }()
	DeferCleanup(func() error { cancel(); return <-done })
	cached = mgr.GetCache()
})

var _ = BeforeEach(func() {
	ns := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Expect(cluster.Client.Create(ctx, ns)).To(Succeed())
	namespace = ns.Name
})

// recorder holds the manager's requests, as in "PUT /path".
type recorder struct {
	sync.Mutex
	lines []string
}

// about returns the requests in the spec's namespace that mention a resource.
func (r *recorder) about(resource string) (lines []string) {
	r.Lock()
	defer r.Unlock()
	for _, line := range r.lines {
		if strings.Contains(line, "/namespaces/"+namespace+"/"+resource) {
			lines = append(lines, line)
		}
	}
	return lines
}

type tap struct{ next http.RoundTripper }

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	requests.Lock()
	requests.lines = append(requests.lines, request.Method+" "+request.URL.Path)
	requests.Unlock()
	return t.next.RoundTrip(request)
}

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
