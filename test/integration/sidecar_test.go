package integration_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/rig"
)

// noSidecar leaves loopback hooks to the manager. Nothing else would run them, since no container runs here.
var noSidecar option = func(s *v1alpha1.Squad) { s.Spec.Template.Spec.SDKServer = &v1alpha1.SDKServer{Disabled: true} }

var _ = Describe("The sidecar's account", func() {
	meta := func() metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: v1alpha1.SDKAccount} }
	account := func() *corev1.ServiceAccount { return current(&corev1.ServiceAccount{ObjectMeta: meta()})() }
	binding := func() *rbacv1.RoleBinding { return current(&rbacv1.RoleBinding{ObjectMeta: meta()})() }
	beBound := func() OmegaMatcher {
		return And(HaveField("RoleRef.Name", v1alpha1.SDKAccount),
			HaveField("Subjects", ConsistOf(rbacv1.Subject{Kind: "ServiceAccount", Namespace: namespace, Name: v1alpha1.SDKAccount})))
	}

	It("is made once, before the first Pod, even if the cache is slow to show it", func() {
		catchUp()
		wire.lag("serviceaccounts")
		startFleet(10)
		writes := wire.writes()
		Expect(writes[:slices.Index(writes, "POST pods")]).To(ContainElements("PATCH serviceaccounts", "PATCH rolebindings"))
		Expect(tally(writes)).To(And(HaveKeyWithValue("PATCH serviceaccounts", BeNumerically("<", 10)), HaveKeyWithValue("PATCH rolebindings", 1)))
		Expect(binding()).To(beBound())
	})

	It("is not made where no server needs it", func() {
		start(newServer("plain", noSidecar))
		start(newServer("other", withPod("serviceAccountName: game")))
		stays(account).Should(beGone())
		start(newServer("named", noSidecar, withPod("serviceAccountName: carrier-sdk")))
		Expect(account()).NotTo(beGone())
	})

	It("is repaired, also after the manager was away", func() {
		startFleet(1)
		remove(account())
		edit(binding(), func(b *rbacv1.RoleBinding) { b.Subjects[0].Name = "someone" })
		Eventually(account).ShouldNot(beGone())
		Eventually(binding).Should(beBound())

		stopManager()
		remove(account())
		remove(binding())
		create(&rbacv1.RoleBinding{ObjectMeta: meta(), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}})
		startManager()
		Eventually(account).ShouldNot(beGone())
		Eventually(binding).Should(beBound())
	})

	It("keeps its own pull secrets beside the manager's", func() {
		create(&corev1.ServiceAccount{ObjectMeta: meta(), ImagePullSecrets: []corev1.LocalObjectReference{{Name: "theirs"}}})
		restartManager(func(o *manager.Options) { o.Sidecar.PullSecrets = []string{"ours"} })
		Expect(podOf(start(newServer("solo")))().Spec.ImagePullSecrets).To(ConsistOf(HaveField("Name", "theirs"), HaveField("Name", "ours")))
		Expect(account().ImagePullSecrets).To(HaveLen(1))
	})

	It("is the only account, and its binding the only one, that the manager may make or list", func() {
		for _, args := range [][]string{
			{"create", "serviceaccount", "other"}, {"get", "serviceaccounts"}, {"get", "rolebindings"},
			{"create", "rolebinding", "other", "--clusterrole=carrier-sdk", "--user=someone"},
		} {
			Expect(tryKubectl("", append(args, "--as="+rig.ManagerUser)...)).Error().To(MatchError(ContainSubstring("forbidden")))
		}
		wider := &rbacv1.RoleBinding{ObjectMeta: meta(), RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "cluster-admin"}}
		Expect(tryKubectl(manifestOf(wider), "apply", "--server-side", "--filename=-", "--as="+rig.ManagerUser)).Error().
			To(MatchError(ContainSubstring("not currently held")))
	})

	It("may be another, whose missing rights show on the server until they are granted", func() {
		server := start(newServer("solo", withPod("serviceAccountName: game")))
		Eventually(current(server)).Should(And(beReady(), report("SidecarForbidden=True", "account game", "patch gameservers/status")))
		kubectl("create", "rolebinding", "game", "--clusterrole=carrier-sdk", "--serviceaccount="+namespace+":game")
		Eventually(current(server)).Should(And(beReady(), Not(report("SidecarForbidden"))))
	})
})

var _ = Describe("The injected sidecar", func() {
	It("meets the restricted profile, keeps a game Guaranteed, and is left alone by an update in place after an upgrade", func() {
		kubectl("label", "namespace", namespace, "pod-security.kubernetes.io/enforce=restricted")
		const restricted = `securityContext: {runAsNonRoot: true, allowPrivilegeEscalation: false,
  capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}`
		sized := func(image, cpu string) option {
			fields := fmt.Sprintf("image: %q, resources: {limits: {cpu: %s, memory: 1Gi}}, %s", image, cpu, restricted)
			return withPod("{containers: [{name: server, " + fields + "}], initContainers: [{name: logs, restartPolicy: Always, " + fields + "}]}")
		}
		server := startFleet(1, sized(v1, "1"), withStrategy("{type: InplaceUpdate, inplaceUpdate: {threshold: 100%}}"))[0]
		before := podOf(server)()
		Expect(before.Status.QOSClass).To(Equal(corev1.PodQOSGuaranteed))

		restartManager(func(o *manager.Options) { o.Sidecar.Image = "sidecar:next" })
		stays(podOf(server)).Should(HaveField("Generation", before.Generation))
		Expect(sets()).To(HaveLen(1))

		change(sized(v2, "2"), withStrategy("{type: InplaceUpdate, inplaceUpdate: {threshold: 100%}}"))
		Eventually(fleet).Should(Equal(builds{v2: 1}))
		Expect(podOf(server)()).To(And(HaveField("UID", before.UID),
			HaveField("Spec.InitContainers", HaveExactElements(Equal(before.Spec.InitContainers[0]), HaveField("Image", v2)))))
		Expect(podOf(start(newServer("later", sized(v1, "1"))))().Spec.InitContainers[0].Image).To(Equal("sidecar:next"))
	})

	It("shares no port with a neighbour under hostNetwork, even when the range is used twice, and publishes none", func() {
		restartManager(func(o *manager.Options) { o.HostPorts = v1alpha1.PortRange{MinPort: 7000, MaxPort: 7003} })
		create(newSquad(2, withPod("{hostNetwork: true, nodeSelector: {kubernetes.io/hostname: node-1}}")))
		Eventually(servers).Should(ConsistOf(And(beReady(), HaveField("Status.LoadBalancerStatus", BeNil())), report("PodReady=False", "free ports")))
		create(newServer("crowded", dynamicPort, withPod("hostNetwork: true")))
		Eventually(servers).Should(ContainElement(report("PodReady=False PodRefused", "the sidecar needs host ports too")))
	})

	It("runs a server's loopback hooks, which the manager runs for a server without one", func() {
		var called sync.Map
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var review struct{ Request struct{ Name string } }
			if json.NewDecoder(r.Body).Decode(&review) == nil {
				called.Store(review.Request.Name, true)
			}
			_, _ = io.WriteString(w, `{"response":{"allowed":true}}`) // the caller may have gone
		}))
		DeferCleanup(mock.Close)
		applyText(manifest("WebhookConfiguration", "hooks", fmt.Sprintf("webhooks: [{name: loaded, type: ReadinessWebhook, clientConfig: {url: %q}}]", mock.URL)))
		hooked := all(withReadinessGates("loaded"), withMeta("annotations: {"+v1alpha1.WebhookConfigAnnotation+": hooks}"))
		Eventually(current(create(newServer("with", hooked)))).Should(report("PodReady=True"))
		without := start(newServer("without", hooked, noSidecar))
		Consistently(func() bool { _, was := called.Load("with"); return was }, time.Second).Should(BeFalse())

		Expect(cluster.Client.Patch(ctx, without, mergePatch(`{"spec":{"sdkServer":null}}`))).To(MatchError(ContainSubstring("sdkServer cannot be changed")))
	})
})
