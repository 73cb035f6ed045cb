package integration_test

import (
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// surroundings say where the manual's fragments belong, by their first words: the kind, and the lines before.
var surroundings = map[string]struct{ kind, before string }{
	"strategy:":   {"Squad", "spec:\n"},
	"ports:":      {"GameServer", "spec:\n"},
	"spec:":       {"GameServer", ""},
	"kind: Squad": {"Squad", ""},
	"- name:":     {"SquadAutoscaler", "spec:\n squadName: arena\n maxReplicas: 1\n policies:\n"},
}

// notForTheCluster matches the manual's other YAML: a kustomization, the chart's values, and Agones' manifests.
var notForTheCluster = regexp.MustCompile(`^(resources:|monitoring:|apiVersion: "?[a-z.]*agones\.dev/)`)

var _ = It("The API server accepts every manifest in the manual", func() {
	pages, _ := filepath.Glob(filepath.Join(cluster.Root, "docs", "*.md"))
	top, _ := filepath.Glob(filepath.Join(cluster.Root, "*.md"))
	checked := 0
	for _, page := range append(pages, top...) {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(page), -1) {
			for text := range strings.SplitSeq(block[1], "\n---\n") {
				if notForTheCluster.MatchString(text) {
					continue
				}
				object := completed(text)
				object.SetNamespace(namespace)
				Expect(cluster.Client.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict"))).To(Succeed(), "%s:\n%s", page, text)
				checked++
			}
		}
	}
	Expect(checked).To(BeNumerically(">", 10))
})

// completed is a manifest as it stands, or a fragment with the least that makes it one.
func completed(text string) *unstructured.Unstructured {
	GinkgoHelper()
	object := &unstructured.Unstructured{}
	for start, around := range surroundings {
		if !strings.HasPrefix(text, start) {
			continue
		}
		overlay(&object.Object, around.before+"  "+strings.ReplaceAll(text, "\n", "\n  "))
		object.SetAPIVersion("carrier.ocgi.dev/v1alpha1")
		object.SetKind(around.kind)
		object.SetName("example")
		if path, ok := map[string]string{"Squad": "spec template spec template spec containers", "GameServer": "spec template spec containers"}[around.kind]; ok {
			game := []any{map[string]any{"name": "server", "image": v1}}
			Expect(unstructured.SetNestedSlice(object.Object, game, strings.Fields(path)...)).To(Succeed())
		}
		return object
	}
	Expect(text).To(ContainSubstring("apiVersion:"), "this is no manifest, nor a fragment with known surroundings")
	overlay(&object.Object, text)
	return object
}
