// Package bench times the manager against a real API server, with simulated nodes. "make bench" runs it.
package bench

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var servers = flag.Int("servers", 1000, "the size of the fleet")

// A rig is a cluster, and a manager whose writes are counted.
type rig struct {
	*localcluster.Cluster
	Gomega
	ctx    context.Context
	writes atomic.Int64
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func start(b *testing.B) *rig {
	log.SetLogger(logr.Discard())
	r := &rig{Gomega: NewWithT(b), ctx: b.Context()}
	r.SetDefaultEventuallyTimeout(30 * time.Minute)
	r.SetDefaultEventuallyPollingInterval(50 * time.Millisecond)
	var err error
	r.Cluster, err = localcluster.Start(r.ctx, localcluster.Options{Nodes: max(3, *servers/20)})
	r.Expect(err).NotTo(HaveOccurred())

	config := rest.CopyConfig(r.Config)
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			if request.Method != http.MethodGet {
				r.writes.Add(1)
			}
			return next.RoundTrip(request)
		})
	})
	options := manager.Options{HostPorts: manager.DefaultHostPorts}
	options.Runtime.Metrics.BindAddress, options.Runtime.Controller.SkipNameValidation = "0", new(true)
	done := make(chan error, 1)
	b.Cleanup(func() { r.Expect(r.Stop()).To(Succeed()) })
	mgr, err := manager.New(r.ctx, config, options)
	r.Expect(err).NotTo(HaveOccurred())
	go func() { done <- mgr.Start(r.ctx) }()
	b.Cleanup(func() { r.Expect(<-done).To(Succeed()) })
	return r
}

func (r *rig) apply(format string, args ...any) {
	r.Expect(r.KubectlWithInput(r.ctx, fmt.Sprintf(format, args...), "apply", "-f", "-")).Error().NotTo(HaveOccurred())
}

// rollOut returns once the whole fleet is ready on the build.
func (r *rig) rollOut(build int, strategy string) {
	r.apply(`{"apiVersion": "carrier.ocgi.dev/v1alpha1", "kind": "Squad", "metadata": {"name": "arena"}, "spec": {"replicas": %d, "strategy": %s,
"template": {"spec": {"ports": [{"containerPort": 7777, "portPolicy": "Dynamic"}], "template": {"spec": {"containers": [{"name": "server", "image": "game:%d"}]}}}}}}`,
		*servers, strategy, build)
	r.Eventually(func() bool {
		squad := r.squad()
		ready := squad.Status.Condition(v1alpha1.SquadReady)
		return squad.Status.ObservedGeneration == squad.Generation && ready != nil && ready.Status == "True"
	}).Should(BeTrue())
}

func (r *rig) squad() *v1alpha1.Squad {
	var squad v1alpha1.Squad
	r.Expect(r.Client.Get(r.ctx, client.ObjectKey{Namespace: metav1.NamespaceDefault, Name: "arena"}, &squad)).To(Succeed())
	return &squad
}

// settle returns the count of writes once they have stopped.
func (r *rig) settle() int64 {
	for {
		before := r.writes.Load()
		if time.Sleep(2 * time.Second); r.writes.Load() == before {
			return before
		}
	}
}

func BenchmarkRollout(b *testing.B) {
	r, build := start(b), 0
	r.rollOut(build, `{}`)
	for _, each := range []struct{ name, strategy string }{
		{"RollingUpdate", `{"type": "RollingUpdate"}`},
		{"Recreate", `{"type": "Recreate"}`},
		{"createFirst", `{"type": "CanaryUpdate", "canaryUpdate": {"type": "createFirst", "threshold": "100%"}}`},
		{"deleteFirst", `{"type": "CanaryUpdate", "canaryUpdate": {"type": "deleteFirst", "threshold": "100%"}}`},
		{"inplace", `{"type": "CanaryUpdate", "canaryUpdate": {"type": "inplace", "threshold": "100%"}}`},
		{"InplaceUpdate", `{"type": "InplaceUpdate", "inplaceUpdate": {"threshold": "100%"}}`},
	} {
		b.Run(each.name, func(b *testing.B) {
			before := r.settle()
			for b.Loop() {
				build++
				r.rollOut(build, each.strategy)
			}
			b.ReportMetric(float64(r.settle()-before)/float64(b.N**servers), "writes/server")
		})
	}
}

// BenchmarkAutoscaler times the way from the write of an allocation to the Squad's new replicas.
func BenchmarkAutoscaler(b *testing.B) {
	const samples = 40
	r := start(b)
	r.rollOut(0, `{}`)
	r.apply(`{"apiVersion": "carrier.ocgi.dev/v1alpha1", "kind": "SquadAutoscaler", "metadata": {"name": "arena"},
"spec": {"squadName": "arena", "maxReplicas": 100000, "policies": [{"name": "warm", "buffer": {"size": %d}}]}}`, *servers)
	r.settle()

	var took []time.Duration
	for b.Loop() {
		var idle v1alpha1.GameServerList
		r.Expect(r.Client.List(r.ctx, &idle, client.Limit(int64(len(took)+samples)))).To(Succeed())
		for _, listed := range slices.DeleteFunc(idle.Items, func(server v1alpha1.GameServer) bool { return server.IsTaken() }) {
			var server v1alpha1.GameServer
			r.Expect(r.Client.Get(r.ctx, client.ObjectKeyFromObject(&listed), &server)).To(Succeed())
			were := r.squad().Spec.Replicas
			server.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, ID: "match", Time: metav1.NowMicro()}
			r.Expect(r.Client.Status().Update(r.ctx, &server)).To(Succeed())
			allocated := time.Now()
			r.Eventually(r.squad).WithPolling(5 * time.Millisecond).Should(HaveField("Spec.Replicas", were+1))
			took = append(took, time.Since(allocated))
			time.Sleep(300 * time.Millisecond)
		}
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[len(took)*95/100].Seconds()*1000, "p95-ms")
}
