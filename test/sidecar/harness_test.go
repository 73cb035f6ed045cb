package sidecar_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	stdlog "log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	cluster *localcluster.Cluster
	// managerDials counts the manager's attempts to call a hook, all of which fail.
	managerDials atomic.Int32
	servers      atomic.Int32
)

func startCluster() {
	cluster = rig.StartCluster(localcluster.Options{Nodes: 1})
	options := rig.Options()
	options.Dial = func(context.Context, string, string) (net.Conn, error) {
		managerDials.Add(1)
		return nil, errors.New("no network")
	}
	DeferCleanup(rig.Start(rig.NewManager(rig.AddManagerUser(cluster), options)))
}

// link is the network between a sidecar and the API server.
type link struct {
	*httptest.Server
	down, watchStalled, patchesForbidden atomic.Bool
	// answersToLose is how many of the next writes land, and then look as if they had failed.
	answersToLose    atomic.Int32
	writes, refusals atomic.Int32
}

// newLink passes requests on with a Pod's own token, so that every spec runs under the sidecar's role and policy.
func newLink(server client.ObjectKey) *link {
	l := &link{}
	target, err := url.Parse(cluster.Config.Host)
	Expect(err).NotTo(HaveOccurred())
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = stdlog.New(io.Discard, "", 0)
	proxy.Transport, err = rest.TransportFor(tokenOf(server))
	Expect(err).NotTo(HaveOccurred())
	proxy.ModifyResponse = func(r *http.Response) error {
		if r.Request.URL.Query().Has("watch") {
			r.Body = stalling{r.Body, r.Request.Context(), l}
		} else if r.Request.Method != http.MethodGet && r.StatusCode == http.StatusOK {
			if l.writes.Add(1); l.answersToLose.Load() > 0 {
				l.answersToLose.Add(-1)
				return errors.New("lost")
			}
		}
		return nil
	}
	l.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer GinkgoRecover()
		if r.URL.Query().Has("watch") {
			Expect(r.URL.Query().Get("fieldSelector")).To(HavePrefix("metadata.name="))
		}
		switch {
		case l.down.Load():
			l.refusals.Add(1)
			w.WriteHeader(http.StatusServiceUnavailable)
		case l.patchesForbidden.Load() && r.Method == http.MethodPatch && path.Base(r.URL.Path) != "status":
			w.WriteHeader(http.StatusForbidden)
		default:
			// With the server's key in the context, the proxy would panic when a watch is cut.
			proxy.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), http.ServerContextKey, nil)))
		}
	}))
	DeferCleanup(l.Close)
	return l
}

func tokenOf(server client.ObjectKey) *rest.Config {
	GinkgoHelper()
	p := &corev1.Pod{}
	Expect(cluster.Client.Get(context.Background(), server, p)).To(Succeed())
	config, err := cluster.ConfigOf(context.Background(), p)
	Expect(err).NotTo(HaveOccurred())
	return config
}

type stalling struct {
	io.ReadCloser
	ctx  context.Context
	link *link
}

func (s stalling) Read(p []byte) (int, error) {
	n, err := s.ReadCloser.Read(p)
	_ = wait.PollUntilContextCancel(s.ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		return !s.link.watchStalled.Load(), nil
	})
	return n, err
}

// game is a running server and its sidecar. The spec plays the part of the game.
type game struct {
	*process
	*link
	key  client.ObjectKey
	args []string
}

func manifest(name, metadata, spec string) string {
	return fmt.Sprintf(`{apiVersion: carrier.ocgi.dev/v1alpha1, kind: GameServer, metadata: {name: %s, %s},
  spec: {template: {spec: {containers: [{name: server, image: game}]}}, %s}}`, name, metadata, spec)
}

func apply(manifest string, flags ...string) (string, error) {
	return cluster.KubectlWithInput(context.Background(), "---\n"+manifest, append([]string{"create", "-f", "-"}, flags...)...)
}

const arena = `readinessGates: [carrier.ocgi.dev/ready], ports: [{name: default, portPolicy: Dynamic, containerPort: 7777}],
  counters: {rooms: {capacity: 10000}}, lists: {players: {capacity: 10}}, `

func startGame(metadata, spec string) *game {
	GinkgoHelper()
	g := &game{key: client.ObjectKey{Namespace: "default", Name: fmt.Sprint("game-", servers.Add(1))}}
	Expect(apply(manifest(g.key.Name, metadata, spec))).Error().NotTo(HaveOccurred())
	Eventually(g.condition).WithArguments("PodReady").Should(Equal("True"))
	g.link = newLink(g.key)
	kubeconfig := writeFile(fmt.Sprintf(`{apiVersion: v1, kind: Config, current-context: c,
  clusters: [{name: c, cluster: {server: %q}}], contexts: [{name: c, context: {cluster: c}}]}`, g.URL))
	g.args = []string{"--kubeconfig", kubeconfig, "--gameserver-name", g.key.Name, "--pod-namespace", g.key.Namespace, "--gameserver-uid", string(g.stored().UID)}
	g.process = newProcess().start(g.args...)
	g.carrier.call("GET /gameserver")
	return g
}

func startReadyGame(spec string) *game {
	GinkgoHelper()
	g := startGame("", arena+spec)
	g.agones.call("POST /ready")
	Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
	return g
}

func (g *game) restartSidecar() {
	g.Kill().Wait()
	http.DefaultClient.CloseIdleConnections()
	g.start(g.args...)
}

func (g *game) stored() *v1alpha1.GameServer {
	GinkgoHelper()
	server := &v1alpha1.GameServer{}
	Expect(cluster.Client.Get(context.Background(), g.key, server)).To(Succeed())
	return server
}

func (g *game) state() string { return string(g.stored().Status.State) }

func (g *game) condition(name string) string {
	if c := g.stored().Status.Condition(v1alpha1.GameServerConditionType(name)); c != nil {
		return string(c.Status)
	}
	return ""
}

func (g *game) allocationID() string {
	if allocation := g.stored().Status.Allocation; allocation != nil {
		return allocation.ID
	}
	return ""
}

func (g *game) rooms() int64 {
	rooms, _ := g.stored().Counter("rooms")
	return rooms.Count
}

func (g *game) players() []string {
	players, _ := g.stored().List("players")
	return players.Values
}

func (g *game) editStatus(change func(*v1alpha1.GameServer)) {
	GinkgoHelper()
	Expect(retry.RetryOnConflict(wait.Backoff{Steps: 100, Duration: 10 * time.Millisecond}, func() error {
		server := g.stored()
		change(server)
		return cluster.Client.Status().Update(context.Background(), server)
	})).To(Succeed())
}

func (g *game) allocate(id string, labels map[string]string) {
	GinkgoHelper()
	g.editStatus(func(server *v1alpha1.GameServer) {
		server.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, ID: id, Time: metav1.NowMicro(), Labels: labels}
	})
}

// sync returns once the sidecar has written all that the game has said.
func (g *game) sync() {
	GinkgoHelper()
	name := fmt.Sprint("sync-", servers.Add(1))
	g.carrier.call(setCondition(name, "True"))
	Eventually(g.condition).WithArguments(name).Should(Equal("True"))
}

func setCondition(name, value string) string {
	return fmt.Sprintf(`PUT /condition {"key":%q,"value":%q}`, name, value)
}
