//go:build e2e

package e2e_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A matchmaker calls the allocator's Service, with the rights and the CA that the manual gives it.
type matchmaker struct {
	client     *http.Client
	url, token string
}

func newMatchmaker() *matchmaker {
	GinkgoHelper()
	kubectl("create", "serviceaccount", "matchmaker")
	kubectl("create", "rolebinding", "matchmaker", "--clusterrole=squadron-matchmaker", "--serviceaccount="+namespace+":matchmaker")
	service, secret, roots := &corev1.Service{}, &corev1.Secret{}, x509.NewCertPool()
	Expect(api.Get(ctx, client.ObjectKey{Namespace: home, Name: "squadron-allocator"}, service)).To(Succeed())
	Expect(api.Get(ctx, client.ObjectKey{Namespace: home, Name: "squadron-allocator-tls"}, secret)).To(Succeed())
	Expect(roots.AppendCertsFromPEM(secret.Data["ca.crt"])).To(BeTrue())
	return &matchmaker{
		client: &http.Client{Transport: &http.Transport{
			TLSClientConfig: &tls.Config{RootCAs: roots, ServerName: service.Name + "." + home + ".svc"},
			DialContext:     (&net.Dialer{Timeout: 2 * time.Second}).DialContext,
		}},
		url:   "https://" + net.JoinHostPort(service.Spec.ClusterIP, "443") + "/gameserverallocation",
		token: strings.TrimSpace(kubectl("create", "token", "matchmaker")),
	}
}

// ask waits for a server of the Squad. The match's name is the key, so asking again is safe.
func (m *matchmaker) ask(squad *v1alpha1.Squad, match string) (server string, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, m.url, strings.NewReader(fmt.Sprintf(
		`{"namespace":%q,"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":%q}}],"metadata":{"labels":{"match":%q}}}`, squad.Namespace, squad.Name, match)))
	if err != nil {
		return "", err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + m.token}, "Idempotency-Key": {match}, "Squadron-Wait-Seconds": {"120"}}
	response, err := m.client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var reply struct{ GameServerName, Message string }
	if err = json.NewDecoder(response.Body).Decode(&reply); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, reply.Message)
	}
	return reply.GameServerName, err
}

// allocate asks until it has an answer, as it must while managers come and go.
func (m *matchmaker) allocate(squad *v1alpha1.Squad, match string) (server string) {
	GinkgoHelper()
	Eventually(func() (err error) { server, err = m.ask(squad, match); return err }).Should(Succeed())
	return server
}

var _ = Describe("A request to a Squad at zero", func() {
	It("wakes it and is answered, and the game sees its match in the event that says Allocated", func() {
		squad := sample("sdk")
		squad.Spec.Replicas = 0
		create(&v1alpha1.SquadAutoscaler{
			ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: squad.Name},
			Spec:       v1alpha1.SquadAutoscalerSpec{SquadName: squad.Name, MaxReplicas: 3},
		})
		Expect(launch(squad)).To(BeEmpty())

		server := must(newMatchmaker().ask(squad, "final"))
		Eventually(func() string { return kubectl("logs", server, "--container=server") }).Should(ContainSubstring(`allocated, match="final"`))
		join(server, "v1").leave()
	})
})
