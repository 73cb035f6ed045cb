package autoscaling_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/scale"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A HorizontalPodAutoscaler's client", func() {
	It("reads a Squad's scale, finds its Pods and no others by the selector, and sets it", func() {
		f := newFleet().withSquad(2, "game:v1")
		neighbour := fleet{client.ObjectKey{Namespace: f.Namespace, Name: "neighbour"}}.withSquad(1, "game:v1")
		Eventually(neighbour.available).Should(HaveLen(3))

		kinds := scale.NewDiscoveryScaleKindResolver(discovery.NewDiscoveryClientForConfigOrDie(cluster.Config))
		getter, err := scale.NewForConfig(rest.CopyConfig(cluster.Config), cluster.Client.RESTMapper(), dynamic.LegacyAPIPathResolverFunc, kinds)
		Expect(err).NotTo(HaveOccurred())
		scales, squads := getter.Scales(f.Namespace), v1alpha1.Resource("squads")

		Eventually(func(g Gomega) {
			current, err := scales.Get(ctx, squads, f.Name, metav1.GetOptions{})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(current).To(And(HaveField("Spec.Replicas", int32(2)), HaveField("Status.Replicas", int32(2))))
			selector, err := labels.Parse(current.Status.Selector)
			g.Expect(err).NotTo(HaveOccurred())
			var pods corev1.PodList
			g.Expect(cluster.Client.List(ctx, &pods, client.InNamespace(f.Namespace), client.MatchingLabelsSelector{Selector: selector})).To(Succeed())
			g.Expect(pods.Items).To(And(HaveLen(2), HaveEach(HaveField("Name", HavePrefix("arena-")))))

			current.Spec.Replicas = 4
			g.Expect(scales.Update(ctx, squads, current, metav1.UpdateOptions{})).Error().NotTo(HaveOccurred())
		}).Should(Succeed())
		Eventually(f.squad).Should(HaveField("Status.AvailableReplicas", int32(4)))
	})
})
