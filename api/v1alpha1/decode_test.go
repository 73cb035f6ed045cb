package v1alpha1_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Decoding", func() {
	specWith := func(container string) string {
		return `{"readinessGates":["a"],"template":{"spec":{"containers":[{"name":"server",` + container + `}]}},"deletableGates":["b"]}`
	}
	good := specWith(`"image":"game"`)

	DescribeTable("confines a bad Pod template to its own object", func(flaw, cause string) {
		var list v1alpha1.GameServerList
		Expect(json.Unmarshal([]byte(`{"items":[{"spec":`+specWith(flaw)+`},{"spec":`+good+`}]}`), &list)).To(Succeed())
		Expect(list.Items[0].DeepCopy().Spec).To(And(HaveField("TemplateError", ContainSubstring(cause)), HaveField("Template", BeZero()),
			HaveField("ReadinessGates", ConsistOf("a")), HaveField("DeletableGates", ConsistOf("b"))))
		Expect(list.Items[1].Spec).To(And(HaveField("TemplateError", ""), HaveField("Template.Spec.Containers", HaveLen(1))))
	},
		Entry("for a quantity", `"resources":{"limits":{"cpu":"1e1.5"}}`, "quantit"),
		Entry("for a number that overflows", `"ports":[{"containerPort":4294967296}]`, "containerPort"),
		Entry("for a port that overflows", `"livenessProbe":{"tcpSocket":{"port":4294967296}}`, "4294967296"),
	)

	It("forgets the error when a good template is read into the same value", func() {
		spec := v1alpha1.GameServerSpec{TemplateError: "earlier"}
		Expect(json.Unmarshal([]byte(good), &spec)).To(Succeed())
		Expect(spec.TemplateError).To(BeEmpty())
	})

	It("fails on a flaw outside the template", func() {
		Expect(json.Unmarshal([]byte(`{"ports":"many"}`), &v1alpha1.GameServerSpec{})).To(MatchError(ContainSubstring("ports")))
	})

	It("knows each kind and its list", func() {
		scheme := runtime.NewScheme()
		Expect(v1alpha1.AddToScheme(scheme)).To(Succeed())
		for _, kind := range []string{"Squad", "GameServerSet", "GameServer", "WebhookConfiguration"} {
			Expect(scheme.KnownTypes(v1alpha1.SchemeGroupVersion)).To(And(HaveKey(kind), HaveKey(kind+"List")))
		}
	})
})
