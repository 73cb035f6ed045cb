package cli_test

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/streaming/pkg/httpstream"
	"k8s.io/streaming/pkg/httpstream/spdy"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/test/localcluster"
)

type reply struct{ GameServerName string }

var _ = Describe("allocate", func() {
	publish := func(spec corev1.ServiceSpec) {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: allocator.ServiceName}, Spec: spec}
		create(service)
		DeferCleanup(func(ctx context.Context) error { return cluster.Client.Delete(ctx, service) })
	}
	publishOutside := func() {
		publish(corev1.ServiceSpec{Type: corev1.ServiceTypeExternalName, ExternalName: localcluster.Loopback, Ports: []corev1.ServicePort{{Port: portOf(allocatorAddress)}}})
	}
	BeforeEach(func() {
		Eventually(func() error {
			connection, err := net.Dial("tcp", allocatorAddress)
			if err != nil {
				return err
			}
			return connection.Close()
		}).Should(Succeed())
	})

	It("reaches a manager's Pod through the API server", func(ctx context.Context) {
		arena(1, "")
		Expect(refused("allocate arena")).To(say("no Service squadron-allocator", "--allocator-namespace"))
		labels := map[string]string{"app": "manager"}
		publish(corev1.ServiceSpec{Selector: labels, Ports: []corev1.ServicePort{{Port: 443, TargetPort: intstr.FromString("allocator")}}})
		Expect(refused("allocate arena")).To(say("no manager is ready"))
		managerPod(ctx, labels)

		out := squad("allocate arena --label map=dust --key match-1")
		server := servers()[0]
		ingress := server.Status.LoadBalancerStatus.Ingress[0]
		Expect(out).To(say("gameserver/"+server.Name+" allocated", fmt.Sprintf("%s:%d  game", ingress.IP, *ingress.Ports[0].ExternalPort)))
		Expect(server.Status.Allocation.Labels).To(HaveKeyWithValue("map", "dust"))
		Expect(parsed[reply](squad("allocate arena --key match-1 -o json")).GameServerName).To(Equal(server.Name))
		Expect(refused("allocate arena")).To(say("the allocator refused", "--wait"))
	})

	It("presents a token, an exec plugin's, or a service account's", func(ctx context.Context) {
		publishOutside()
		create(&rbacv1.ClusterRoleBinding{
			ObjectMeta: metav1.ObjectMeta{Name: namespace}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
			Subjects: []rbacv1.Subject{{Kind: "ServiceAccount", Namespace: namespace, Name: "operator"}},
		})
		arena(3, "")
		account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "matchmaker"}}
		create(account)
		Expect(refused("allocate arena --service-account matchmaker")).To(say("cannot allocate", "squadron-matchmaker"))
		Expect(refused("allocate arena --as matchmaker")).To(say("no impersonation"))
		account = &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "operator"}}
		create(account)
		var granted authenticationv1.TokenRequest
		Expect(cluster.Client.SubResource("token").Create(ctx, account, &granted)).To(Succeed())
		credential := file(fmt.Appendf(nil, `{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential","status":{"token":%q}}`, granted.Status.Token))

		squad("allocate arena --service-account operator")
		squad("allocate arena --kubeconfig", kubeconfigWith(clientcmdapi.AuthInfo{Token: granted.Status.Token}))
		squad("allocate arena --kubeconfig", kubeconfigWith(clientcmdapi.AuthInfo{Exec: &clientcmdapi.ExecConfig{
			APIVersion: "client.authentication.k8s.io/v1", Command: "cat", Args: []string{credential}, InteractiveMode: clientcmdapi.NeverExecInteractiveMode,
		}}))
		Expect(servers()).To(HaveEach(HaveField("Status.Allocation", Not(BeNil()))))
	})

	It("sends nothing to a server that the allocator's CA does not vouch for, and follows no redirect", func() {
		arena(0, "")
		var calls atomic.Int32
		other := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			calls.Add(1)
			http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
		}))
		DeferCleanup(other.Close)
		line := "allocate arena --allocator-address " + other.Listener.Addr().String()
		Expect(refused(line + " --insecure-skip-tls-verify")).To(say("not trusted"))
		Expect(refused(line+" --allocator-ca-file", file(nil))).To(say("reading the allocator's CA"))
		Expect(calls.Load()).To(BeZero())
		ca := file(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: other.Certificate().Raw}))
		Expect(refused(line+" --allocator-ca-file", ca)).To(say("307"))
		Expect(calls.Load()).To(BeEquivalentTo(1))
	})

	It("gives the key to retry with when it is interrupted", func() {
		arena(0, "")
		called := make(chan struct{})
		silent := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body) // only then is a hang-up noticed
			close(called)
			<-r.Context().Done()
		}))
		DeferCleanup(silent.Close)
		ca := file(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: silent.Certificate().Raw}))
		call := start("", "allocate arena --allocator-address "+silent.Listener.Addr().String(), "--allocator-ca-file", ca, "--key", "match $1")
		Eventually(called).Should(BeClosed())
		call.stop()
		Expect(string(call.exits(130).err.Contents())).To(say("may have been allocated", "--key 'match $1'"))
	})

	It("holds a server that is drained until its match ends", func() {
		publishOutside()
		arena(1, "")
		name := parsed[reply](squad("allocate arena -o json")).GameServerName
		Expect(refused("why arena")).To(say("is a Squad", "kubectl squad status arena"))
		Expect(squad("drain --dry-run", name)).To(say("(dry run)"))
		Expect(squad("why", "gs/"+name)).To(say("is ready and in service", "until its game ends the match"))

		Expect(start("", "drain --wait --timeout 1ms", name).exits(3).out).To(gbytes.Say("draining\n.*went out of service"))
		waiting := start("", "drain --wait", name)
		Eventually(waiting.out).Should(gbytes.Say("unchanged"))
		Expect(servers()).To(ConsistOf(HaveField("Spec.Constraints", HaveLen(1))))
		next := start("", "allocate arena --wait 1m -o json")
		play(name, func(status *v1alpha1.GameServerStatus) { status.Allocation = nil })
		Expect(waiting.exits(0).out).To(gbytes.Say("drained\n$"))
		Expect(parsed[reply](string(next.exits(0).out.Contents())).GameServerName).To(And(HavePrefix("arena-"), Not(Equal(name))))
	})
})

func portOf(address string) int32 { return int32(netip.MustParseAddrPort(address).Port()) }

func file(content []byte) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "file")
	Expect(os.WriteFile(path, content, 0o600)).To(Succeed())
	return path
}

func kubeconfigWith(user clientcmdapi.AuthInfo) string {
	GinkgoHelper()
	config, err := clientcmd.LoadFromFile(cluster.Kubeconfig)
	Expect(err).NotTo(HaveOccurred())
	config.AuthInfos[config.Contexts[config.CurrentContext].AuthInfo] = &user
	text, err := clientcmd.Write(*config)
	Expect(err).NotTo(HaveOccurred())
	return file(text)
}

// managerPod is a ready Pod on a node whose kubelet forwards the Pod's port 8443 to the allocator.
func managerPod(ctx context.Context, labels map[string]string) {
	GinkgoHelper()
	kubelet := httptest.NewTLSServer(http.HandlerFunc(forwardPorts))
	DeferCleanup(kubelet.Close)
	create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "control"}, Status: corev1.NodeStatus{
		Addresses:       []corev1.NodeAddress{{Type: corev1.NodeInternalIP, Address: localcluster.Loopback}},
		DaemonEndpoints: corev1.NodeDaemonEndpoints{KubeletEndpoint: corev1.DaemonEndpoint{Port: portOf(kubelet.Listener.Addr().String())}},
	}})
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "manager", Labels: labels}, Spec: corev1.PodSpec{
		NodeName: "control", Containers: []corev1.Container{{Name: "manager", Image: "manager", Ports: []corev1.ContainerPort{{Name: "allocator", ContainerPort: 8443}}}},
	}}
	create(pod)
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	Expect(cluster.Client.Status().Update(ctx, pod)).To(Succeed())
}

func forwardPorts(w http.ResponseWriter, r *http.Request) {
	if _, err := httpstream.Handshake(r, w, []string{portforward.PortForwardProtocolV1Name}); err != nil {
		return
	}
	connection := spdy.NewResponseUpgrader().UpgradeResponse(w, r, func(stream httpstream.Stream, replied <-chan struct{}) error {
		go func() {
			<-replied
			defer stream.Close()
			if stream.Headers().Get(corev1.StreamType) != corev1.StreamTypeData || stream.Headers().Get(corev1.PortHeader) != "8443" {
				return
			}
			if backend, err := net.Dial("tcp", allocatorAddress); err == nil {
				go func() {
					_, _ = io.Copy(backend, stream)
					backend.Close()
				}()
				_, _ = io.Copy(stream, backend)
			}
		}()
		return nil
	})
	if connection != nil {
		<-connection.CloseChan()
	}
}
