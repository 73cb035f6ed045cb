package install_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const squad = `
apiVersion: carrier.ocgi.dev/v1alpha1
kind: Squad
metadata: {name: arena}
spec:
  replicas: 1
  template:
    spec:
      ports: [{name: game, portPolicy: Dynamic}]
      template: {spec: {containers: [{name: server, image: game}]}}
`

var _ = Describe("A release of the packaged chart that watches two namespaces", Ordered, func() {
	var (
		ctx       = context.Background()
		cluster   *localcluster.Cluster
		asManager *rest.Config
	)
	helm := func(args ...string) string {
		GinkgoHelper()
		return must(run("helm", append(args, "--kubeconfig", cluster.Kubeconfig, "--namespace", home)...))
	}
	kubectl := func(args ...string) string {
		GinkgoHelper()
		return must(cluster.Kubectl(ctx, args...))
	}

	BeforeAll(func() {
		needHelm()
		cluster = rig.StartCluster(localcluster.Options{})
		for _, name := range []string{home, "red", "123", "other"} {
			kubectl("create", "namespace", name)
		}
		// The local cluster comes with the CRDs and policies. The release makes them anew, and takes the sidecar's role.
		kubectl("delete", "crds,validatingadmissionpolicies", "--all")

		dir := GinkgoT().TempDir()
		helm("package", chart, "--destination", dir)
		archive := must(filepath.Glob(dir + "/*.tgz"))[0]
		Expect(helm("install", "squadron", archive, "--take-ownership", "--set-json", `watchNamespaces=["red","123"]`)).
			To(ContainSubstring("these namespaces: red, 123"))
		Eventually(func() (string, error) {
			return cluster.Kubectl(ctx, "wait", "crds", "--all", "--for=condition=Established")
		}).
			Should(ContainSubstring("squads"))

		asManager = rest.CopyConfig(cluster.Config)
		asManager.Impersonate.UserName = "system:serviceaccount:" + home + ":squadron-manager"
	})

	It("fills under half of the 1 MiB that its Secret may hold", func() {
		var secret corev1.Secret
		Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: home, Name: "sh.helm.release.v1.squadron.v1"}, &secret)).To(Succeed())
		size := len(secret.Data["release"])
		AddReportEntry("bytes in the release", size, ReportEntryVisibilityFailureOrVerbose)
		Expect(size).To(And(BeNumerically(">", 0), BeNumerically("<", 512<<10)))
	})

	It("has Pods that the restricted profile admits", func() {
		kubectl("label", "namespace", home, "pod-security.kubernetes.io/enforce=restricted")
		var deployment appsv1.Deployment
		Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: home, Name: "squadron-manager"}, &deployment)).To(Succeed())
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "manager"}, Spec: deployment.Spec.Template.Spec}
		loose := pod.DeepCopy()
		loose.Spec.SecurityContext = nil
		Eventually(func() error { return cluster.Client.Create(ctx, loose.DeepCopy(), client.DryRunAll) }).
			Should(MatchError(ContainSubstring("violates PodSecurity")))
		Expect(cluster.Client.Create(ctx, pod, client.DryRunAll)).To(Succeed())
	})

	It("lets the manager lead, and run games in those namespaces alone", func() {
		options := rig.Options()
		options.Namespaces = []string{"red", "123"}
		options.Runtime.LeaderElection, options.Runtime.LeaderElectionNamespace, options.Runtime.LeaderElectionID = true, home, manager.LeaseName
		DeferCleanup(rig.Start(rig.NewManager(asManager, options)))

		for _, namespace := range []string{"other", "red", "123"} {
			must(cluster.KubectlWithInput(ctx, squad, "apply", "--namespace", namespace, "--filename", "-"))
		}
		for _, namespace := range options.Namespaces {
			kubectl("wait", "squad/arena", "--namespace", namespace, "--for=condition=Ready", "--timeout=1m")
			// The address comes from the Node, which has no namespace.
			Expect(kubectl("get", "gs", "--namespace", namespace, "--output=jsonpath={..ingress[0].ip}")).NotTo(BeEmpty())
		}
		Expect(kubectl("get", "gameserversets", "--namespace", "other", "--output=name")).To(BeEmpty())
	})

	It("has the manager leave out a namespace that lacks its Role, and restart once the Role is there", func() {
		options := rig.Options()
		options.Namespaces = []string{"late"}
		Expect(manager.New(ctx, asManager, options)).Error().To(MatchError(ContainSubstring(`no rights in any of ["late"]`)))

		options.Namespaces = []string{"late", "red"}
		running, stop := context.WithCancel(ctx)
		defer stop()
		mgr, stopped := must(manager.New(running, asManager, options)), make(chan error, 1)
		go func() { stopped <- mgr.Start(running) }()
		Eventually(mgr.Elected()).Should(BeClosed())

		kubectl("create", "namespace", "late")
		helm("upgrade", "squadron", chart, "--set-json", `watchNamespaces=["red","123","late"]`)
		Eventually(stopped).Should(Receive(MatchError(ContainSubstring("restarting to watch namespace late"))))
	})

	// No controller is here to empty a namespace, so the spec makes its calls.
	It("keeps the manager's rights in a namespace that is being deleted, until its finalizers are off", func() {
		options := rig.Options()
		options.Namespaces = []string{"late"}
		stop := rig.Start(rig.NewManager(asManager, options))
		DeferCleanup(stop)
		must(cluster.KubectlWithInput(ctx, squad, "apply", "--namespace", "late", "--filename", "-"))
		kubectl("wait", "squad/arena", "--namespace", "late", "--for=condition=Ready", "--timeout=1m")
		stop()
		deleteAll := func(kind client.Object, namespace string, options ...client.DeleteAllOfOption) error {
			return cluster.Client.DeleteAllOf(ctx, kind, append(options, client.InNamespace(namespace))...)
		}

		kubectl("delete", "namespace", "late", "--wait=false")
		for _, kind := range []client.Object{&rbacv1.Role{}, &rbacv1.RoleBinding{}} {
			Eventually(deleteAll).WithArguments(kind, "late", client.DryRunAll).Should(MatchError(ContainSubstring("the manager needs its rights")))
			Expect(deleteAll(kind, "red", client.DryRunAll)).To(Succeed())
		}
		Expect(deleteAll(&v1alpha1.Squad{}, "late")).To(Succeed())
		DeferCleanup(rig.Start(rig.NewManager(asManager, options)))
		for _, kind := range []client.Object{&rbacv1.Role{}, &rbacv1.RoleBinding{}} {
			Eventually(deleteAll).WithArguments(kind, "late").Should(Succeed())
		}
		Expect(kubectl("get", "squads,gameserversets", "--namespace", "late", "--output=name")).To(BeEmpty())
	})

	It("lets the manager neither read nor write elsewhere", func() {
		c := must(client.New(asManager, client.Options{}))
		forbidden := MatchError(apierrors.IsForbidden, "IsForbidden")
		Expect(c.List(ctx, &corev1.PodList{})).To(forbidden)
		for _, namespace := range []string{"other", home} {
			Expect(c.Delete(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "any"}})).To(forbidden)
		}
		Expect(c.Delete(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node-1"}})).To(forbidden)
	})

	It("has a standby restart, and not lead for nothing, if a namespace has lost its Role meanwhile", func() {
		options := rig.Options()
		options.Namespaces = []string{"red", "123"}
		options.Runtime.LeaderElection, options.Runtime.LeaderElectionReleaseOnCancel, options.Runtime.LeaderElectionNamespace = true, true, home
		leader := rig.NewManager(asManager, options)
		stopLeader := rig.Start(leader)
		DeferCleanup(stopLeader)
		Eventually(leader.Elected()).Should(BeClosed())

		running, stop := context.WithCancel(ctx)
		defer stop()
		standby, stopped := rig.NewManager(asManager, options), make(chan error, 1)
		go func() { stopped <- standby.Start(running) }()
		Expect(standby.GetCache().WaitForCacheSync(running)).To(BeTrue())
		kubectl("delete", "rolebinding", "squadron-manager", "--namespace", "123")
		Eventually(standby.GetAPIReader().List).WithArguments(ctx, &v1alpha1.SquadList{}, client.InNamespace("123")).ShouldNot(Succeed())

		stopLeader()
		Eventually(stopped).Should(Receive(MatchError(apierrors.IsForbidden, "IsForbidden")))
	})

	It("upgrades its CRDs", func() {
		next := copyOf(chart)
		path := filepath.Join(next, "generated", "crd", "carrier.ocgi.dev_squads.yaml")
		text := strings.Replace(string(must(os.ReadFile(path))), "    - sqd\n", "    - sqd\n    - newer\n", 1)
		Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
		helm("upgrade", "squadron", next, "--set-json", `watchNamespaces=["red","123"]`)
		Expect(kubectl("get", "crd/squads.carrier.ocgi.dev", "--output=jsonpath={.spec.names.shortNames}")).To(ContainSubstring("newer"))
	})

	It("takes the manager's rights with it when it is uninstalled, and leaves the servers", func() {
		helm("uninstall", "squadron")
		Expect(kubectl("get", "deployments,roles,rolebindings,clusterroles,clusterrolebindings", "--all-namespaces", "--output=name")).
			NotTo(ContainSubstring("squadron-manager"))
		Expect(strings.Fields(kubectl("get", "gs", "--all-namespaces", "--output=name"))).To(HaveLen(2))
		kubectl("get", "clusterrole/carrier-sdk", "validatingadmissionpolicy/squadron-sidecar", "validatingadmissionpolicybinding/squadron-sidecar")
		kubectl("get", "serviceaccount/carrier-sdk", "rolebinding/carrier-sdk", "--namespace", "red")
	})
})
