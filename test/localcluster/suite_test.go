package localcluster_test

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	ctx       = context.Background()
	cluster   *localcluster.Cluster
	namespace string
)

func TestLocalCluster(t *testing.T) { rig.Run(t, "Local cluster", 300*time.Millisecond) }

var _ = BeforeSuite(func() {
	cluster = rig.StartCluster(localcluster.Options{CollectGarbage: true})
})

var _ = BeforeEach(func() { namespace = rig.NewNamespace(cluster) })

func key(name string) client.ObjectKey { return client.ObjectKey{Namespace: namespace, Name: name} }

func newPod(name string) *corev1.Pod {
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name},
		Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "server", Image: "game:v1"}}},
	}
}

func create[T client.Object](o T) T {
	GinkgoHelper()
	Expect(cluster.Client.Create(ctx, o)).To(Succeed())
	return o
}

// fresh returns a function that reads the object again, in place.
func fresh[T client.Object](o T) func() (T, error) {
	return func() (T, error) { return o, cluster.Client.Get(ctx, client.ObjectKeyFromObject(o), o) }
}

func expectGone(o client.Object) {
	GinkgoHelper()
	Eventually(func() error { _, err := fresh(o)(); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

func kubectl(args ...string) {
	GinkgoHelper()
	Expect(cluster.Kubectl(ctx, append([]string{"--namespace", namespace}, args...)...)).Error().NotTo(HaveOccurred())
}

func haveCondition(name corev1.PodConditionType, status corev1.ConditionStatus, reason string) OmegaMatcher {
	return HaveField("Status.Conditions", ContainElement(And(HaveField("Type", name), HaveField("Status", status), HaveField("Reason", reason))))
}

func beReady() OmegaMatcher { return haveCondition(corev1.PodReady, corev1.ConditionTrue, "") }

func havePhase(phase corev1.PodPhase) OmegaMatcher { return HaveField("Status.Phase", phase) }

func haveGame(matchers ...OmegaMatcher) OmegaMatcher {
	return HaveField("Status.ContainerStatuses", HaveExactElements(And(matchers...)))
}

func waitingFor(reason string) OmegaMatcher {
	return HaveField("State.Waiting", And(Not(BeNil()), HaveField("Reason", reason)))
}

func restarts(n int32) OmegaMatcher { return HaveField("RestartCount", n) }

func createReady(pod *corev1.Pod) *corev1.Pod {
	GinkgoHelper()
	Eventually(fresh(create(pod))).Should(beReady())
	return pod
}
