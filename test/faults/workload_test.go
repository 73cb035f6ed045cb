package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	. "github.com/onsi/ginkgo/v2"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const (
	rolling  = "{type: RollingUpdate}"
	recreate = "{type: Recreate}"
)

func canary(kind string) string {
	return "{type: CanaryUpdate, canaryUpdate: {type: " + kind + ", threshold: THRESHOLD}}"
}

// startWorkload starts a Squad for each strategy and for each way to run a game.
func startWorkload() []*fleet {
	// The second namespace often has no server, and so no budget.
	shared, lone := newNamespace(), newNamespace()
	fleets := []*fleet{
		{name: "rolling", size: 12, strategy: rolling, surge: 25, unavailable: 25},
		{name: "recreate", size: 6, strategy: recreate, unavailable: 100, namespace: lone},
		{name: "create-first", size: 8, strategy: canary("createFirst"), surge: 25},
		{name: "delete-first", size: 6, strategy: canary("deleteFirst"), unavailable: 25, server: "service: {type: NodePort},"},
		{name: "canary-in-place", size: 10, strategy: canary("inplace"), unavailable: 25},
		{
			name: "hooked-in-place", size: 8, strategy: "{type: InplaceUpdate, inplaceUpdate: {threshold: THRESHOLD}}", unavailable: 25,
			hooked: true, server: fmt.Sprintf("readinessGates: [%s], deletableGates: [%s],", readyGate, emptyGate),
		},
		{
			name: "sdk", size: 3, strategy: rolling, surge: 25, unavailable: 25,
			repository: localcluster.GameImage, server: "readinessGates: [" + v1alpha1.SDKReadyGate + "],",
		},
		{name: "autoscaled", size: 6, strategy: rolling, surge: 25, unavailable: 25, autoscaled: true},
	}
	rig.Must(cluster.KubectlWithInput(ctx, hookManifests, "apply", "--namespace", shared, "--filename=-"))
	start(shared, fleets...)
	return fleets
}

// newNamespace is emptied when the spec ends, after the referee has been heard.
func newNamespace() string {
	name := rig.NewNamespace(cluster)
	DeferCleanup(rig.Empty, cluster, name)
	return name
}

// start gives the fleets their defaults, and returns once they are whole.
func start(namespace string, fleets ...*fleet) {
	GinkgoHelper()
	for _, f := range fleets {
		if f.namespace == "" {
			f.namespace = namespace
		}
		if f.repository == "" {
			f.repository = f.name
		}
		for f.build = 2; f.build >= 0 && f.strategy == recreate; f.build-- {
			// Its games take a while to exit, so that a new one could start too early.
			host.SetImage(f.image(), localcluster.Behavior{Linger: 500 * time.Millisecond})
		}
		f.build = 0
		f.create()
	}
	awaitSettled(fleets...)
}

// keepDraining cordons one node at a time for a while, and evicts from it as kubectl drain does.
func keepDraining(ctx context.Context, r *rand.Rand) {
	for ok := true; ok; ok = breathe(ctx, 4*time.Second+upTo(r, 8*time.Second)) {
		node := fmt.Sprint("node-", 1+r.IntN(nodeCount))
		cordon(node, true)
		tally.add(work, cordoning)
		for range 2 + r.IntN(8) {
			if pause(ctx, 300*time.Millisecond) {
				evictFrom(node)
			}
		}
		cordon(node, false)
	}
}

func cordon(node string, on bool) {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec":{"unschedulable":%t}}`, on))
	persist(func() error {
		return cluster.Client.Patch(ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node}}, patch)
	})
}

// evictFrom tries every running Pod of the node. The budget refuses those that are under it.
func evictFrom(node string) {
	api := rig.Must(kubernetes.NewForConfig(cluster.Config)).CoreV1().RESTClient()
	for _, t := range observer.where(func(t *table) bool { return t.server.Status.NodeName == node && t.wasReady && t.over == "" }) {
		eviction := &policyv1.Eviction{ObjectMeta: metadataOf(t.server).ObjectMeta}
		if api.Post().Namespace(eviction.Namespace).Resource("pods").Name(eviction.Name).SubResource("eviction").Body(eviction).MaxRetries(0).Do(ctx).Error() == nil {
			tally.add(work, evicting)
		}
	}
}
