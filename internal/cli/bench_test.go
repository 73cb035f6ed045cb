package cli_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli"
	"github.com/squadron-dev/squadron/internal/controller/gameserverset"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// BenchmarkStatus looks at a Squad of 10,000 servers. There is no manager, so it writes the objects itself.
func BenchmarkStatus(b *testing.B) {
	log.SetLogger(logr.Discard())
	g, ctx := NewWithT(b), b.Context()
	big, err := localcluster.Start(ctx, localcluster.Options{})
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { g.Expect(big.Stop()).To(Succeed()) }()

	var fleet v1alpha1.Squad
	g.Expect(yaml.Unmarshal(arenaManifest("default", 10000, ""), &fleet)).To(Succeed())
	g.Expect(big.Client.Create(ctx, &fleet)).To(Succeed())
	writes := errgroup.Group{}
	writes.SetLimit(32)
	for revision, size := range []int32{9000, 1000} {
		set := &v1alpha1.GameServerSet{
			ObjectMeta: inherit.Meta(&fleet, v1alpha1.SquadKind, &metav1.ObjectMeta{}, map[string]string{v1alpha1.SquadLabel: fleet.Name}),
			Spec:       v1alpha1.GameServerSetSpec{Replicas: size, Template: *fleet.Spec.Template.DeepCopy()},
		}
		set.Name, set.Annotations[v1alpha1.RevisionAnnotation] = fmt.Sprint("arena-", revision+1), fmt.Sprint(revision+1)
		set.Spec.Template.Spec.Template.Spec.Containers[1].Image = fmt.Sprint("game:", revision)
		g.Expect(big.Client.Create(ctx, set)).To(Succeed())
		set.Status = v1alpha1.GameServerSetStatus{Replicas: size, Tally: v1alpha1.Tally{ServingReplicas: size, AvailableReplicas: size}}
		g.Expect(big.Client.Status().Update(ctx, set)).To(Succeed())
		for n := range size {
			server := gameserverset.NewServer(set, fmt.Sprintf("%s-%05d", set.Name, n)).DeepCopy()
			writes.Go(func() error {
				if err := big.Client.Create(ctx, server); err != nil {
					return err
				}
				server.Status = v1alpha1.GameServerStatus{State: v1alpha1.GameServerRunning, NodeName: "node-1", Address: "192.0.2.1"}
				server.Status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}, time.Now())
				return big.Client.Status().Update(ctx, server)
			})
		}
	}
	g.Expect(writes.Wait()).To(Succeed())

	fmt.Println("KUBECONFIG=" + big.Kubeconfig)
	for b.Loop() {
		var out strings.Builder
		code := cli.Run(ctx, []string{"status", "arena", "--kubeconfig", big.Kubeconfig}, genericiooptions.IOStreams{Out: &out, ErrOut: &out})
		g.Expect(code).To(BeZero(), out.String())
		g.Expect(out.String()).To(say("arena-1-00000", "arena-2-00000"))
	}
}
