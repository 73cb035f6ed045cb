package bench

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/test/localcluster"
)

const (
	serversPerNode = 20
	// callers is how many requests the benchmark's own clients have under way at once.
	callers = 64
)

// A rig is a stage's cluster, as the workloads so far have left it.
type rig struct {
	Gomega
	b   *testing.B
	ctx context.Context

	*localcluster.Cluster
	dir     string
	audit   *audit
	manager *manager
	fleet   fleet
	hooks   *httptest.Server
}

// enter gives a workload a manager of its own. So it inherits no other's heap, nor the time for which
// nodes have been idle: after five minutes of that, the manager writes to each of their servers.
func (r *rig) enter(ctx context.Context, b *testing.B, s stage) {
	r.Gomega, r.b, r.ctx = NewWithT(b), b, ctx
	if r.Cluster == nil {
		r.open(s)
	}
	b.Cleanup(func() {
		if b.Failed() && r.manager != nil {
			b.Log("The manager's complaints, if any:\n" + r.manager.complaints())
		}
		r.stopManager()
	})
	r.startManager()
}

func (r *rig) open(s stage) {
	var err error
	r.dir, err = os.MkdirTemp("", "squadron-bench-")
	r.must(err)
	options := localcluster.Options{Nodes: servers / serversPerNode}
	if s.realGames {
		options.Nodes, options.OneMachine = realGames/serversPerNode, true
		options.Runtime = &localcluster.Processes{Game: r.program("example-game"), Sidecar: r.program("sidecar"), LogDir: r.dir}
	}
	r.audit, options.APIServerFlags, err = newAudit(r.dir)
	r.must(err)
	r.Cluster, err = localcluster.Start(r.ctx, options)
	r.must(err)
	r.kubectl("create", "namespace", home)
	r.kubectl("apply", "--kustomize", "config/rbac")
}

func (r *rig) close(b *testing.B) {
	g := NewWithT(b)
	if r.hooks != nil {
		r.hooks.Close()
	}
	if r.Cluster != nil {
		g.Expect(r.Stop()).To(Succeed())
	}
	g.Expect(os.RemoveAll(r.dir)).To(Succeed())
	*r = rig{}
}

func (r *rig) must(err error) {
	r.b.Helper()
	r.Expect(err).NotTo(HaveOccurred())
}

// program is the path of a command that "make build" has built.
func (r *rig) program(name string) string {
	path, err := filepath.Abs(filepath.Join("..", "..", "bin", name))
	r.must(err)
	r.Expect(path).To(BeARegularFile(), `"make build" builds it`)
	return path
}

// await gives up only long after any workload should have ended, or when the manager has.
func (r *rig) await(poll any) AsyncAssertion {
	return r.Eventually(poll).WithContext(r.manager.alive).WithPolling(100 * time.Millisecond).
		WithTimeout(2*time.Minute + time.Duration(servers)*60*time.Millisecond)
}

func (r *rig) sleep(d time.Duration) {
	select {
	case <-time.After(d):
	case <-r.manager.alive.Done():
		r.must(context.Cause(r.manager.alive))
	}
}

func (r *rig) kubectl(args ...string) string {
	out, err := r.Kubectl(r.ctx, args...)
	r.must(err)
	return strings.TrimSpace(out)
}

// apply is "kubectl apply --server-side" for one object, without the time that kubectl takes to start.
func (r *rig) apply(format string, args ...any) error {
	object := &unstructured.Unstructured{}
	if err := yaml.Unmarshal(fmt.Appendf(nil, format, args...), object); err != nil {
		return err
	}
	return r.Client.Apply(r.ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("bench"), client.ForceOwnership)
}

// each makes n calls, many at a time.
func (r *rig) each(n int, call func(i int) error) {
	r.b.Helper()
	group, ctx := errgroup.WithContext(r.ctx)
	group.SetLimit(callers)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		group.Go(func() error { return call(i) })
	}
	r.must(group.Wait())
	r.must(r.ctx.Err())
}
