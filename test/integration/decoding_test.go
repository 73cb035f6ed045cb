package integration_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apiext "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// awkward holds, for each format, JSON on which the API server and Go may disagree. The first is plain.
var awkward = map[string][]string{
	"int32": {"1", "1.0000000001", "0.9999999999", "1e-320", "1.0", "2147483647.4", "2147483648", "-2147483649"},
	"int64": {"1", "1.0000000001", "5000000000.5", "-0.0", "1e15", "9223372036854775808", "1e30"},
	"date-time": {`"2026-01-01T00:00:00.000000Z"`, `"2026-01-01t00:00:00z"`, `"2026-02-30T00:00:00.000000Z"`, `"2026-12-31T23:59:60.000000Z"`,
		`"2026-01-01T24:00:00.000000Z"`, `"2026-01-01T00:00:00Z"`, `"2026-01-01T00:00:00.000000+99:99"`, `"0000-01-01T00:00:00.000000+01:00"`, `""`},
	"byte":          {`"YQ=="`, `"YQ"`, `"YR=="`, `"-_-_"`, `"YQ==YQ=="`, `"YQ==\n"`, `"===="`},
	"int-or-string": {"1", "1.0000000001", "4294967297", "1e30", `"1e1.5"`},
}

// A leaf is a field of a schema. Its wrap makes the least object that has a value there.
type leaf struct {
	path, format string
	wrap         func(value any) any
}

func leavesOf(s *apiext.JSONSchemaProps, at leaf) (leaves []leaf) {
	below := func(child *apiext.JSONSchemaProps, step string, wrap func(any) any) {
		leaves = append(leaves, leavesOf(child, leaf{path: at.path + step, wrap: func(value any) any { return at.wrap(wrap(value)) }})...)
	}
	switch at.format = s.Format; {
	case s.XIntOrString:
		at.format = "int-or-string"
	case s.Items != nil:
		below(s.Items.Schema, "[]", func(value any) any { return []any{value} })
	case s.AdditionalProperties != nil:
		below(s.AdditionalProperties.Schema, ".*", func(value any) any { return map[string]any{"a": value} })
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		below(new(s.Properties[name]), "."+name, func(value any) any {
			object := map[string]any{name: value}
			// Without these the API server would not go on to the CEL rules.
			for _, required := range s.Required {
				if required == "name" || required == "key" {
					object[required] = "a"
				}
			}
			return object
		})
	}
	if at.format != "" {
		leaves = append(leaves, at)
	}
	return leaves
}

// The API server names each field that it refuses, so a value can be tried in an object that lacks the rest.
var _ = DescribeTable("Go decodes what the schema admits in each field of", func(kind, plural, least string) {
	var crd apiext.CustomResourceDefinition
	Expect(json.Unmarshal([]byte(kubectl("get", "crd", plural+".carrier.ocgi.dev", "--output=json")), &crd)).To(Succeed())
	stored := &unstructured.Unstructured{}
	Expect(yaml.Unmarshal([]byte(manifest(kind, "tried", least)), &stored.Object)).To(Succeed())
	stored.SetNamespace(namespace)
	create(stored)

	var admitted []string
	for _, field := range leavesOf(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, leaf{wrap: func(value any) any { return value }}) {
		Expect(awkward).To(HaveKey(field.format), field.path)
		for _, value := range awkward[field.format] {
			body, err := json.Marshal(field.wrap(json.RawMessage(value)))
			Expect(err).NotTo(HaveOccurred())
			object, err := cluster.Client.Scheme().New(v1alpha1.SchemeGroupVersion.WithKind(kind))
			Expect(err).NotTo(HaveOccurred())
			if fault := json.Unmarshal(body, object); fault != nil && !refuses(stored, field.path, body) {
				admitted = append(admitted, fmt.Sprintf("%s: %s: %v", field.path, value, fault))
			}
		}
	}
	Expect(admitted).To(BeEmpty())
},
	Entry(nil, "GameServer", "gameservers", "spec: {"+podTemplate+"}"),
	Entry(nil, "GameServerSet", "gameserversets", "spec: {replicas: 0, "+serverTemplate+"}"),
	Entry(nil, "Squad", "squads", "spec: {"+serverTemplate+"}"),
	Entry(nil, "SquadAutoscaler", "squadautoscalers", "spec: {squadName: none, maxReplicas: 1}"),
	Entry(nil, "WebhookConfiguration", "webhookconfigurations", "webhooks: [{name: a, type: ReadinessWebhook, "+hookURL+"}]"),
)

// refuses reports whether the API server faults the field at a path, when the object is patched so.
func refuses(object *unstructured.Unstructured, path string, body []byte) bool {
	patch, err := client.RawPatch(client.Merge.Type(), body), error(nil)
	if strings.HasPrefix(path, ".status.") {
		err = cluster.Client.Status().Patch(ctx, object.DeepCopy(), patch, dryRun)
	} else {
		err = cluster.Client.Patch(ctx, object.DeepCopy(), patch, dryRun)
	}
	name := strings.NewReplacer("[]", "[0]", "*", "a").Replace(strings.TrimPrefix(path[1:], "status."))
	return err != nil && (strings.Contains(err.Error(), name+":") || strings.Contains(err.Error(), name+" in body"))
}

var _ = It("A number that is all but whole counts as whole, in a spec or a status, and stalls nobody", func() {
	applyText(manifest("Squad", "scripted", "spec: {replicas: 1, revisionHistoryLimit: 1.0000000001, "+serverTemplate+"}"))
	Expect(kubectl("get", "squad", "scripted", "--output=json")).To(ContainSubstring(`"revisionHistoryLimit": 1.0000000001`))
	Eventually(current(newSquad(0, named("scripted")))).Should(And(beReady(), HaveField("Spec.RevisionHistoryLimit", HaveValue(BeEquivalentTo(1)))))
	Expect(cluster.Client.Status().Patch(ctx, servers()[0], mergePatch(`{"status":{"counters":{"score":{"count":5000000000.5}}}}`))).To(Succeed())
	restartManager()
	start(newSquad(1))
	Eventually(current(newSquad(0, named("scripted")))).Should(HaveField("Status.Counters", HaveKeyWithValue("score", HaveField("Count", BeEquivalentTo(5000000001)))))
})
