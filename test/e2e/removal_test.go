//go:build e2e

package e2e_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// traces lists, over every kind that the cluster has, the objects whose name or labels speak of Squadron.
func traces() (found []string) {
	GinkgoHelper()
	var kinds []string
	for kind := range strings.FieldsSeq(kubectl("api-resources", "--verbs=list,delete", "--output=name")) {
		if !strings.HasPrefix(kind, "events") {
			kinds = append(kinds, kind)
		}
	}
	table := kubectl("get", strings.Join(kinds, ","), "--all-namespaces", "--no-headers",
		"--output=custom-columns=:.kind,:.metadata.namespace,:.metadata.name,:.metadata.labels")
	for line := range strings.Lines(table) {
		if strings.Contains(line, "squadron") || strings.Contains(line, "carrier") {
			found = append(found, strings.Join(strings.Fields(line), " "))
		}
	}
	return found
}

// The priority puts this after every spec that needs Squadron.
var _ = Describe("Removing Squadron", SpecPriority(-1), func() {
	It("leaves games running after helm uninstall, and nothing after the manual's full removal", func() {
		squad := sample("arena")
		squad.Spec.TerminationPolicy = v1alpha1.DoNotTerminate
		fleet := launch(squad)
		p := join(fleet[0].Name, "v1")

		By("uninstalling")
		helm("uninstall", "squadron")
		Eventually(managerPods).WithArguments(".metadata.name").Should(BeEmpty())
		expectFleetPlays(2, "v1")

		By("installing again, which takes the same servers on")
		install()
		kubectl("scale", "squad/arena", "--replicas=3")
		await(squad, "Ready")
		Expect(servers()).To(ContainElements(HaveField("UID", fleet[0].UID), HaveField("UID", fleet[1].UID)))
		p.leave()

		By("removing everything")
		exported := &v1alpha1.GameServer{Spec: sample("sdk").Spec.Template.Spec}
		exported.ObjectMeta = metav1.ObjectMeta{Namespace: namespace, Name: "exported", Finalizers: []string{v1alpha1.CarrierFinalizer}}
		exported.Spec.Service, exported.Spec.Ports[0].PortPolicy = &v1alpha1.GameServerService{}, v1alpha1.LoadBalancer
		create(exported)
		Eventually(traces).Should(ContainElements(HavePrefix("Service "+namespace), HavePrefix("PodDisruptionBudget "+namespace),
			HavePrefix("Pod "+namespace), HavePrefix("CustomResourceDefinition"), HavePrefix("ClusterRole")))
		removeFully()
		Eventually(traces).Should(BeEmpty())
	})
})
