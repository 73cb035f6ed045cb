package inherit_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

type keys = map[string]string

var _ = Describe("A child", func() {
	It("has its owner's keys under its template's, and no template can change where it belongs", func() {
		owner := &metav1.ObjectMeta{Namespace: "games", Name: "set", UID: "1",
			Labels: keys{"a": "owner", "b": "owner", v1alpha1.SquadLabel: "arena"}, Annotations: keys{"c": "owner", "d": "owner"}}
		template := &metav1.ObjectMeta{Namespace: "other",
			Labels: keys{"b": "template", v1alpha1.SquadLabel: "other", v1alpha1.GameServerSetLabel: "other"}, Annotations: keys{"d": "template"}}
		before := owner.DeepCopy()

		child := inherit.Meta(owner, v1alpha1.GameServerSetKind, template, keys{v1alpha1.GameServerSetLabel: "set"})
		Expect(child.Namespace).To(Equal("games"))
		Expect(child.Labels).To(Equal(keys{"a": "owner", "b": "template", v1alpha1.SquadLabel: "arena", v1alpha1.GameServerSetLabel: "set"}))
		Expect(child.Annotations).To(Equal(keys{"c": "owner", "d": "template"}))
		Expect(inherit.Controller(&child, v1alpha1.GameServerSetKind)).To(And(HaveField("Name", "set"), HaveField("UID", owner.UID)))
		Expect(owner).To(Equal(before))
	})

	DescribeTable("does not inherit", func(key string) {
		Expect(inherit.Keys(keys{key: "x", "kept": "x"})).To(Equal(keys{"kept": "x"}))
	},
		Entry("kubectl's record", corev1.LastAppliedConfigAnnotation),
		Entry("a key by which a tool would prune it", "argocd.argoproj.io/tracking-id"),
		Entry("a revision", v1alpha1.RevisionAnnotation),
		Entry("a promotion", v1alpha1.PromoteAnnotation),
	)

	DescribeTable("is named", func(owner, name string) {
		Expect(inherit.Name(owner, "xyz", 10)).To(Equal(name))
	},
		Entry("after its owner", "ab", "ab-xyz"),
		Entry("in full at the limit", "abcdef", "abcdef-xyz"),
		Entry("within the limit", strings.Repeat("a", 63), "aaaaaa-xyz"),
		Entry("validly when the cut falls after a dot", "abcde.fgh", "abcde-xyz"),
	)

	DescribeTable("has no controller of ours in", func(apiVersion, kind string, controls bool) {
		child := &metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{{APIVersion: apiVersion, Kind: kind, Controller: &controls}}}
		Expect(inherit.Controller(child, v1alpha1.GameServerKind)).To(BeNil())
	},
		Entry("another operator's kind of the same name", "agones.dev/v1", "GameServer", true),
		Entry("another kind", "carrier.ocgi.dev/v1alpha1", "Squad", true),
		Entry("a mere owner", "carrier.ocgi.dev/v1alpha1", "GameServer", false),
	)
})
