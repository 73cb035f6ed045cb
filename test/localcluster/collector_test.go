package localcluster_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("The garbage collector", func() {
	var chain []client.Object
	remove := func(policy metav1.DeletionPropagation) {
		Expect(cluster.Client.Delete(ctx, chain[0], client.PropagationPolicy(policy))).To(Succeed())
	}

	BeforeEach(func() {
		pod := newPod("game")
		meta := pod.ObjectMeta
		template := v1alpha1.GameServerTemplateSpec{Spec: v1alpha1.GameServerSpec{Template: corev1.PodTemplateSpec{Spec: *pod.Spec.DeepCopy()}}}
		chain = []client.Object{
			create(&v1alpha1.Squad{ObjectMeta: meta, Spec: v1alpha1.SquadSpec{Template: template}}),
			&v1alpha1.GameServerSet{ObjectMeta: meta, Spec: v1alpha1.GameServerSetSpec{Template: template}},
			&v1alpha1.GameServer{ObjectMeta: meta, Spec: template.Spec},
			pod,
		}
		for i, dependent := range chain[1:] {
			Expect(controllerutil.SetControllerReference(chain[i], dependent, cluster.Client.Scheme())).To(Succeed())
			create(dependent)
		}
		Eventually(fresh(pod)).Should(beReady())
	})

	DescribeTable("deletes a Squad's sets, servers and Pods", func(policy metav1.DeletionPropagation) {
		remove(policy)
		for _, o := range chain {
			expectGone(o)
		}
	},
		Entry(nil, metav1.DeletePropagationBackground),
		Entry(nil, metav1.DeletePropagationForeground),
	)

	It("frees them on request", func() {
		// The collector frees the dependents that its cache shows.
		Consistently(fresh(chain[1])).Should(HaveField("OwnerReferences", HaveLen(1)))
		remove(metav1.DeletePropagationOrphan)
		expectGone(chain[0])
		Consistently(fresh(chain[1])).Should(HaveField("OwnerReferences", BeEmpty()))
	})
})
