package cli_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/types"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/cli"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const home = rig.Home

var (
	cluster          *localcluster.Cluster
	allocatorAddress string
	// namespace is the present spec's own.
	namespace string
)

func TestCLI(t *testing.T) { rig.Run(t, "kubectl squad", 100*time.Millisecond) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{})
	GinkgoT().Setenv("KUBECONFIG", cluster.Kubeconfig)
	allocatorAddress = rig.Must(localcluster.FreeAddress())
	options := rig.Options()
	options.Allocator = allocator.Options{BindAddress: allocatorAddress, Namespace: home, MaxWaiting: 10, ClientCAFile: cluster.ClientCAFile()}
	DeferCleanup(rig.Start(rig.NewManager(rig.AddManagerUser(cluster), options)))
})

var _ = BeforeEach(func() { namespace = rig.NewNamespace(cluster) })

func create(object client.Object) {
	GinkgoHelper()
	Expect(cluster.Client.Create(context.Background(), object)).To(Succeed())
}

// A run is the program, running or ended.
type run struct {
	out, err *gbytes.Buffer
	code     chan int
	stop     func()
}

// start runs a command line in the spec's namespace.
func start(input, line string, more ...string) *run {
	ctx, stop := context.WithCancel(context.Background())
	DeferCleanup(stop)
	r := &run{gbytes.NewBuffer(), gbytes.NewBuffer(), make(chan int, 1), stop}
	args := append(strings.Fields(line), more...)
	if !strings.Contains(line, "-n ") {
		args = append(args, "-n", namespace)
	}
	go func() {
		r.code <- cli.Run(ctx, args, genericiooptions.IOStreams{In: strings.NewReader(input), Out: r.out, ErrOut: r.err})
	}()
	return r
}

func (r *run) exits(wanted int) *run {
	GinkgoHelper()
	var code int
	Eventually(r.code).WithPolling(5*time.Millisecond).Should(Receive(&code), func() string { return string(r.out.Contents()) })
	Expect(code).To(Equal(wanted), "%s%s", r.out.Contents(), r.err.Contents())
	return r
}

// squad returns the standard output of a command that succeeds.
func squad(line string, more ...string) string {
	GinkgoHelper()
	return string(start("", line, more...).exits(0).out.Contents())
}

// refused returns the standard error of a command that fails.
func refused(line string, more ...string) string {
	GinkgoHelper()
	r := start("", line, more...).exits(1)
	Expect(r.out.Contents()).To(BeEmpty())
	return string(r.err.Contents())
}

func parsed[T any](text string) (value T) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(text), &value)).To(Succeed())
	return value
}

// say matches text that has all the parts.
func say(parts ...string) types.GomegaMatcher {
	var all []types.GomegaMatcher
	for _, part := range parts {
		all = append(all, ContainSubstring(part))
	}
	return SatisfyAll(all...)
}

// arenaManifest is a Squad of that name, with more of its spec in YAML.
func arenaManifest(namespace string, replicas int, spec string) []byte {
	return fmt.Appendf(nil, `
metadata: {name: arena, namespace: %s}
spec:
  replicas: %d
  %s
  template:
    spec:
      ports: [{name: game, portPolicy: Dynamic, containerPort: 7654}]
      template:
        spec:
          containers: [{name: logger, image: "logger:1"}, {name: server, image: "game:1"}]
`, namespace, replicas, spec)
}

func arena(replicas int, spec string) {
	GinkgoHelper()
	type strict v1alpha1.Squad // Squad's own decoder would pass over a typo
	var made v1alpha1.Squad
	Expect(yaml.UnmarshalStrict(arenaManifest(namespace, replicas, spec), (*strict)(&made))).To(Succeed())
	create(&made)
	awaitReason("Ready")
}

func current() *v1alpha1.Squad {
	GinkgoHelper()
	var found v1alpha1.Squad
	Expect(cluster.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: "arena"}, &found)).To(Succeed())
	return &found
}

func awaitReason(reason string) {
	GinkgoHelper()
	Eventually(func() *v1alpha1.SquadCondition { return current().Status.Condition(v1alpha1.SquadReady) }).
		Should(And(Not(BeNil()), HaveField("Reason", reason)))
}

func servers() []v1alpha1.GameServer {
	GinkgoHelper()
	var list v1alpha1.GameServerList
	Expect(cluster.Client.List(context.Background(), &list, client.InNamespace(namespace))).To(Succeed())
	return list.Items
}

// images are those of the games that are live.
func images() (all []string) {
	for _, server := range servers() {
		if server.IsLive() {
			all = append(all, server.Spec.Template.Spec.Containers[1].Image)
		}
	}
	return all
}

// play changes a server's status, as its game would.
func play(name string, edit func(*v1alpha1.GameServerStatus)) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		var server v1alpha1.GameServer
		g.Expect(cluster.Client.Get(context.Background(), client.ObjectKey{Namespace: namespace, Name: name}, &server)).To(Succeed())
		edit(&server.Status)
		g.Expect(cluster.Client.Status().Update(context.Background(), &server)).To(Succeed())
	}).Should(Succeed())
}
