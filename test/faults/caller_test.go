package faults_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/allocator/certs"
	"github.com/squadron-dev/squadron/test/rig"
)

var matchmakerToken = sync.OnceValue(func() string {
	rig.Must(cluster.Kubectl(ctx, "apply", "--filename=config/rbac/matchmaker_role.yaml"))
	rig.Must(cluster.Kubectl(ctx, "create", "serviceaccount", "matchmaker"))
	rig.Must(cluster.Kubectl(ctx, "create", "clusterrolebinding", "matchmaker", "--clusterrole=squadron-matchmaker", "--serviceaccount=default:matchmaker"))
	return strings.TrimSpace(rig.Must(cluster.Kubectl(ctx, "create", "token", "matchmaker", "--duration=24h")))
})

// A caller is a matchmaker. It tells the referee of each server that it is given.
type caller struct {
	http  *http.Client
	token string
}

func newCaller() *caller {
	var secret corev1.Secret
	Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: rig.Home, Name: certs.SecretName}, &secret)).To(Succeed())
	roots := x509.NewCertPool()
	Expect(roots.AppendCertsFromPEM(secret.Data[certs.CACertKey])).To(BeTrue())
	transport := &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, MaxIdleConnsPerHost: 32}
	DeferCleanup(transport.CloseIdleConnections)
	return &caller{&http.Client{Transport: transport}, matchmakerToken()}
}

// An order is a request for a server.
type order struct {
	namespace, squad string
	// label is a further one that the server must have, as JSON with a comma in front.
	label string
	// keyed orders are repeated until they are answered. Twins go to both managers at once, and repeats once more afterwards.
	keyed, twin, repeat bool
	// via, if set, is the only manager to ask.
	via          *process
	wait, length time.Duration
}

// An answer is a server's name, or none. It is sure unless the request may have taken a server all the same.
type answer struct {
	GameServerName string
	sure           bool
}

// keepOrdering asks for servers of all fleets, each as often as its size says.
func (c *caller) keepOrdering(ctx context.Context, r *rand.Rand, fleets []*fleet) {
	var lots []*fleet
	for _, f := range fleets {
		for range f.size {
			lots = append(lots, f)
		}
	}
	for pause(ctx, upTo(r, 100*time.Millisecond)) {
		f := oneOf(r, lots...)
		o := order{namespace: f.namespace, squad: f.name, keyed: r.IntN(2) == 0, twin: r.IntN(8) == 0, repeat: r.IntN(8) == 0, length: upTo(r, 200*time.Millisecond)}
		if r.IntN(40) == 0 {
			o.length = upTo(r, 4*time.Second)
		}
		if r.IntN(10) == 0 {
			o.wait = 200 * time.Millisecond
		}
		c.place(o, r.IntN(2))
	}
}

// place starts a match on the server that it returns, if any. It asks the manager in the given seat first.
func (c *caller) place(o order, seat int) (server string) {
	id, done := observer.ask(o.squad)
	defer done()
	twin := make(chan string, 1)
	if o.keyed && o.twin {
		go func() {
			defer close(twin)
			defer GinkgoRecover()
			twin <- c.insist(o, id, seat+1)
		}()
	} else {
		close(twin)
	}
	server = c.insist(o, id, seat)
	if other := <-twin; server == "" {
		server = other
	} else if other != "" && other != server {
		observer.report("%s was given both %s and %s for one key", id, server, other)
	}
	if server == "" {
		tally.add(work, unserved)
		return ""
	}
	observer.told(server, id, o.length)
	tally.add(work, map[bool]string{true: keyedAllocation, false: plainAllocation}[o.keyed])
	if o.keyed && o.repeat {
		if again := c.insist(o, id, seat+1); again != server {
			observer.report("%s was given %s, and then %q for the same key", id, server, again)
		}
	}
	return server
}

func (c *caller) insist(o order, id string, seat int) string {
	var a answer
	Eventually(func() bool {
		m := o.via
		if m == nil {
			m = managers.seats[seat%2].Load()
		}
		if seat++; m == nil {
			return false
		}
		if a = c.send(m, o, id); o.keyed && !a.sure {
			tally.add(work, keyedRetry)
		}
		return a.sure || !o.keyed
	}).Should(BeTrue(), "%s should be answered", id)
	return a.GameServerName
}

func (c *caller) send(m *process, o order, id string) (a answer) {
	body := fmt.Sprintf(`{"namespace":%q,"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":%q%s}}]}`, o.namespace, o.squad, o.label)
	request := rig.Must(http.NewRequestWithContext(m.alive, http.MethodPost, "https://"+m.address+"/gameserverallocation", strings.NewReader(body)))
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Squadron-Wait-Seconds", fmt.Sprint(o.wait.Seconds()))
	if o.keyed {
		request.Header.Set("Idempotency-Key", id)
	}
	response, err := c.http.Do(request)
	if err != nil {
		return answer{}
	}
	defer response.Body.Close()
	if json.NewDecoder(response.Body).Decode(&a) != nil || m.alive.Err() != nil {
		return answer{}
	}
	a.sure = response.StatusCode == http.StatusOK || response.StatusCode == http.StatusTooManyRequests
	return a
}
