package integration_test

import (
	"errors"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

const squadContainers, serverContainers = "spec template spec template spec containers", "spec template spec containers"

// places are where a fragment may belong: the kind, the lines before it, and the path of the containers.
var places = []struct{ kind, before, containers string }{
	{"Squad", "spec:\n", squadContainers},
	{"Squad", "", squadContainers},
	{"GameServer", "spec:\n", serverContainers},
	{"GameServer", "", serverContainers},
	{"SquadAutoscaler", "spec:\n squadName: arena\n maxReplicas: 1\n policies:\n", ""},
}

// notForTheCluster matches the manual's other YAML: a kustomization, the chart's values, and Agones' manifests.
var notForTheCluster = regexp.MustCompile(`(?m)^(resources:|monitoring:|apiVersion: "?[a-z.]*agones\.dev/)`)

var _ = It("The API server accepts every manifest in the manual", func() {
	pages, _ := filepath.Glob(filepath.Join(cluster.Root, "docs", "*.md"))
	top, _ := filepath.Glob(filepath.Join(cluster.Root, "*.md"))
	checked := 0
	for _, page := range append(pages, top...) {
		for _, block := range regexp.MustCompile("(?s)```yaml\n(.*?)```").FindAllStringSubmatch(readFile(page), -1) {
			for text := range strings.SplitSeq(block[1], "\n---\n") {
				if !notForTheCluster.MatchString(text) {
					Expect(tryExample(text)).To(Succeed(), "%s:\n%s", page, text)
					checked++
				}
			}
		}
	}
	Expect(checked).To(BeNumerically(">", 10))
	Expect(tryExample("strategy: {type: Recreat}")).NotTo(Succeed())
	Expect(tryExample("ports: [{containerPort: 1, polcy: Dynamic}]")).NotTo(Succeed())
})

// tryExample makes a dry run of a manifest, or of a fragment in each of the places until one takes it.
func tryExample(text string) (faults error) {
	dryRun := func(object *unstructured.Unstructured) error {
		object.SetNamespace(namespace)
		return cluster.Client.Create(ctx, object, client.DryRunAll, client.FieldValidation("Strict"))
	}
	if whole := (&unstructured.Unstructured{}); yaml.UnmarshalStrict([]byte(text), &whole.Object) == nil && whole.GetAPIVersion() != "" {
		return dryRun(whole)
	}
	for _, place := range places {
		object := &unstructured.Unstructured{}
		err := yaml.UnmarshalStrict([]byte(place.before+"  "+strings.ReplaceAll(text, "\n", "\n  ")), &object.Object)
		object.SetAPIVersion("carrier.ocgi.dev/v1alpha1")
		object.SetKind(place.kind)
		object.SetName("example")
		path := strings.Fields(place.containers)
		if _, given, _ := unstructured.NestedFieldNoCopy(object.Object, path...); err == nil && !given {
			err = unstructured.SetNestedSlice(object.Object, []any{map[string]any{"name": "server", "image": v1}}, path...)
		}
		if err == nil {
			err = dryRun(object)
		}
		if err == nil {
			return nil
		}
		faults = errors.Join(faults, err)
	}
	return faults
}
