package importer_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/internal/importer"
)

func TestImporter(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Importer")
}

func try(text string) (importer.Result, error) {
	return importer.Import(importer.Source{Name: "in", Reader: strings.NewReader(text)})
}

func imported(text string) importer.Result {
	GinkgoHelper()
	result, err := try(text)
	Expect(err).NotTo(HaveOccurred())
	return result
}

// part is the JSON at a dotted path in one of the manifests.
func part(result importer.Result, index int, path string) []byte {
	GinkgoHelper()
	manifest, err := importer.Manifest(result.Objects[index])
	Expect(err).NotTo(HaveOccurred())
	value, _, err := unstructured.NestedFieldNoCopy(manifest.Object, strings.Split(path, ".")...)
	Expect(err).NotTo(HaveOccurred())
	text, err := json.Marshal(value)
	Expect(err).NotTo(HaveOccurred())
	return text
}

// server, pod, fleet and autoscaler put fields into a small manifest.
func server(spec string) string { return pod(spec, "", "") }

func pod(spec, metadata, podSpec string) string {
	return fmt.Sprintf("apiVersion: agones.dev/v1\nkind: GameServer\nmetadata: {name: s}\nspec: {template: {metadata: {%s}, spec: {containers: [{name: g, image: g}], %s}}, %s}\n", metadata, podSpec, spec)
}

func fleet(spec string) string {
	return "apiVersion: agones.dev/v1\nkind: Fleet\nmetadata: {name: f}\nspec: {template: {spec: {template: {spec: {containers: [{name: g, image: g}]}}}}, " + spec + "}\n"
}

func autoscaler(policy string) string {
	return "apiVersion: autoscaling.agones.dev/v1\nkind: FleetAutoscaler\nmetadata: {name: a}\nspec: {fleetName: f, policy: {" + policy + "}}\n"
}

const (
	buffer      = "type: Buffer, buffer: {bufferSize: 2, minReplicas: 3, maxReplicas: 9}"
	safeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"
)

var _ = DescribeTable("An import keeps the meaning of", func(input, path, wanted string, notes ...string) {
	result := imported(input)
	Expect(part(result, 0, path)).To(MatchYAML(wanted))
	Expect(result.Notes).To(HaveLen(len(notes)))
	for i, note := range notes {
		Expect(result.Notes[i]).To(ContainSubstring(note))
	}
},
	Entry("a server's defaults", server("container: wrong, ports: [{containerPort: 7}]"), "spec", `{
		health: {}, readinessGates: [carrier.ocgi.dev/ready], ports: [{containerPort: 7, portPolicy: Dynamic}],
		template: {spec: {containers: [{name: g, image: g}], restartPolicy: Never}}}`),
	Entry("health that is off", server("health: {disabled: true}"), "spec.health", "disabled: true"),
	Entry("a restart policy", pod("", "", "restartPolicy: Always"), "spec.template.spec.restartPolicy", "Always"),
	Entry("Passthrough", server("ports: [{portPolicy: Passthrough}]"), "spec.ports", "[{portPolicy: Dynamic}]"),
	Entry("None", server("ports: [{portPolicy: None, containerPort: 7, hostPort: 8}]"), "spec.ports", "[{portPolicy: LoadBalancer, containerPort: 7}]", "None becomes", "hostPort: 8"),
	Entry("a named range", server("ports: [{containerPort: 7, range: wide}]"), "spec.ports", "[{portPolicy: Dynamic, containerPort: 7}]", `range: "wide"`),
	Entry("capacities", server("counters: {a: null, b: {capacity: 0}, c: {capacity: 9223372036854775807}}"), "spec.counters",
		"{a: {count: 0, capacity: 1000}, b: {count: 0, capacity: 0}, c: {count: 0, capacity: 9223372036854775807}}"),
	Entry("lists", server("lists: {a: {values: [x]}}"), "spec.lists", "a: {capacity: 1000, values: [x]}"),
	Entry("eviction Always", server("eviction: {safe: Always}"), "spec.evictionPolicy", "Allow"),
	Entry("eviction OnUpgrade", server("eviction: {safe: OnUpgrade}"), "spec.template.metadata.annotations", safeToEvict+`: "false"`),
	Entry("the eviction annotation", pod("", "annotations: {"+safeToEvict+": 'true'}", ""), "spec.evictionPolicy", "Allow"),
	Entry("the eviction label", pod("eviction: {safe: Always}", "labels: {agones.dev/safe-to-evict: 'false'}", ""), "spec.evictionPolicy", "null"),
	Entry("Agones' account", pod("", "", "serviceAccountName: agones-sdk"), "spec.template.spec.serviceAccountName", "null", "gives way to carrier-sdk"),
	Entry("another account", pod("", "", "serviceAccountName: mine"), "spec.template.spec.serviceAccountName", "mine", "bind the ClusterRole"),
	Entry("a selector of Agones' Pods", pod("", "", "topologySpreadConstraints: [{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {agones.dev/role: gameserver}}}]"),
		"spec.template.spec.topologySpreadConstraints", "[{maxSkew: 1, topologyKey: z, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {carrier.ocgi.dev/role: gameserver}}}]", "agones.dev/role"),
	Entry("the downward API", pod("", "", `volumes: [{name: v, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: "metadata.labels['agones.dev/gameserver']"}}]}}]`),
		"spec.template.spec.volumes", `[{name: v, downwardAPI: {items: [{path: p, fieldRef: {fieldPath: "metadata.labels['carrier.ocgi.dev/gameserver']"}}]}}]`, "agones.dev/gameserver"),
	Entry("all but unknown fields", pod("helth: {}", "", "hostNetwrk: true"), "spec.health", "{}", `"spec.helth"`, `"spec.template.spec.hostNetwrk"`),
	Entry("a Windows Pod, as far as it can", pod("", "", "os: {name: windows}"), "spec.template.spec.os", "name: windows", "does not run on Windows"),
	Entry("a Pod for Windows nodes, as far as it can", pod("", "", "nodeSelector: {kubernetes.io/os: windows}"), "spec.health", "{}", "does not run on Windows"),
	Entry("a webhook on loopback, as far as it can", autoscaler("type: Webhook, webhook: {url: 'http://localhost:8000/scale'}"), "spec.maxReplicas", "100000", "loopback", "no bound"),
	Entry("Distributed", fleet("scheduling: Distributed"), "spec.scheduling", "Default"),
	Entry("Recreate", fleet("strategy: {type: Recreate}"), "spec.strategy", "{type: RollingUpdate, rollingUpdate: {maxSurge: 0, maxUnavailable: 100%}}", "Recreate becomes"),
	Entry("priorities", fleet("priorities: [{type: List, key: p, order: Descending}]"), "spec.priorities", "[{type: List, key: p, order: Descending}]"),
	Entry("overflow", fleet("allocationOverflow: {labels: {old: ''}}"), "spec.allocationOverflow", "labels: {old: ''}"),
	Entry("a buffer", autoscaler(buffer), "spec", "{squadName: f, minReplicas: 3, maxReplicas: 9, scaleInDelaySeconds: 30, policies: [{name: buffer, buffer: {size: 2}}]}"),
	Entry("a list's capacity", autoscaler("type: List, list: {key: p, bufferSize: 10%, minCapacity: 5, maxCapacity: 50}"), "spec",
		"{squadName: f, minReplicas: 1, maxReplicas: 50, scaleInDelaySeconds: 30, policies: [{name: list, list: {key: p, size: 10%, minCapacity: 5, maxCapacity: 50}}]}"),
	Entry("a chain", autoscaler("type: Chain, chain: [{id: ask first, type: Webhook, webhook: {service: {name: s, path: scale}}}, {"+buffer+"}]"), "spec.policies", `[
		{name: ask-first, exclusive: true, webhook: {periodSeconds: 30, service: {name: s, namespace: default, path: /scale}}},
		{name: buffer, buffer: {size: 2}, minReplicas: 3, maxReplicas: 9}]`, "no bound", "is named ask-first"),
	Entry("a schedule without a duration, or its Fleet", autoscaler(`type: Schedule, schedule: {between: {end: "2100-01-01T01:00:00+01:00"}, activePeriod: {startCron: "0 1 * * *"}, policy: {`+buffer+"}}"), "spec.policies", `[
		{name: buffer, exclusive: true, buffer: {size: 2}, minReplicas: 3, maxReplicas: 9, schedule: {end: "2100-01-01T00:00:00Z"}},
		{name: otherwise, buffer: {size: 1}}]`, "throughout", "one server spare"),
	Entry("a key that overrides a merge, and text that looks like a date", pod("", "labels: &l {a: 2024-01-01, b: x}, annotations: {<<: *l, b: z}", ""), "spec.template.metadata.annotations", `{a: "2024-01-01", b: z}`),
)

var _ = DescribeTable("An import refuses", func(input, cause string) {
	result, err := try(fleet("") + "---\n" + input)
	Expect(err).To(MatchError(ContainSubstring(cause)))
	Expect(result.Objects).To(BeEmpty())
},
	Entry("Wasm", autoscaler("type: Wasm, wasm: {function: scale}"), "FleetAutoscaler a: spec.policy.wasm: Squadron runs no Wasm"),
	Entry("a policy without its block", autoscaler("type: Counter"), `type "Counter" must be`),
	Entry("a buffer without a maximum", autoscaler("type: Buffer, buffer: {bufferSize: 1}"), "maxReplicas: it is required"),
	Entry("a buffer of 100%", autoscaler("type: Buffer, buffer: {bufferSize: 100%, maxReplicas: 1}"), "bufferSize"),
	Entry("a development server", strings.Replace(server(""), "name: s", "name: s, annotations: {agones.dev/dev-address: 192.0.2.1}", 1), "dev-address"),
	Entry("a Dynamic port with no number", server("ports: [{name: a}]"), "spec.ports[0].containerPort"),
	Entry("a misspelt value", server("eviction: {safe: never}"), `"never" is none of`),
	Entry("a value of the wrong type", fleet("replicas: many"), "spec.replicas: found string, where a whole number"),
	Entry("a name that no object can have", strings.Replace(fleet(""), "name: f", "name: My Fleet", 1), "metadata.name"),
	Entry("a misspelt kind", strings.Replace(fleet(""), "Fleet", "fleet", 1), "no such kind"),
	Entry("documents with no line between them", fleet("")+fleet(""), `line 10: mapping key "apiVersion" already defined`),
	Entry("what is no object", "hello", `document 2: "hello" is not a Kubernetes object`),
	Entry("too much", strings.Repeat(" ", importer.MaxBytes), "larger than 16 MiB"),
)

var _ = Describe("An import", func() {
	It("takes what kubectl gets from a cluster", func() {
		text, err := os.ReadFile("testdata/live.yaml")
		Expect(err).NotTo(HaveOccurred())
		result := imported(string(text))
		Expect(result.Objects).To(HaveLen(3))
		Expect(part(result, 0, "metadata")).To(MatchYAML("{name: harbor, namespace: games, labels: {team: blue}}"))
		Expect(part(result, 0, "spec.template.spec.container")).To(MatchYAML("game"))
		Expect(part(result, 0, "spec.template.spec.template.spec.volumes")).To(MatchYAML("[{name: scratch, emptyDir: {}}]"))
		Expect(part(result, 1, "metadata")).To(MatchYAML("{name: lobby-4f9zt, namespace: games}"))
		Expect(part(result, 1, "spec.ports")).To(MatchYAML(`[{name: chat, portPolicy: Dynamic, container: lobby, containerPort: 7000, protocol: TCPUDP},
			{name: query, portPolicy: Dynamic, container: lobby, protocol: UDP}]`))
		Expect(part(result, 2, "spec.policies")).To(MatchYAML(`[{name: buffer, exclusive: true, buffer: {size: 20%}, minReplicas: 10, maxReplicas: 40,
			schedule: {cron: "0 0 * * *", durationSeconds: 5400}}, {name: otherwise, replicas: 7}]`))
		Expect(result.Notes).To(ContainElement(ContainSubstring("harbor-x7k2p-9qv4d: left out")))
	})

	It("names other kinds, and fails if there is nothing else", func() {
		result, err := try("{apiVersion: v1, kind: ConfigMap, metadata: {name: maps}}")
		Expect(result.Notes).To(ConsistOf(ContainSubstring("ConfigMap maps: left out")))
		Expect(err).To(MatchError(ContainSubstring("no Fleet")))
	})

	It("gives the same however the file was saved", func() {
		plain := fleet("replicas: 2") + "---\n" + autoscaler(buffer)
		one, _ := yaml.YAMLToJSON([]byte(fleet("replicas: 2")))
		two, _ := yaml.YAMLToJSON([]byte(autoscaler(buffer)))
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
		for form, text := range map[string]string{
			"CRLF and a BOM":    "\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"),
			"UTF-16":            wide,
			"empty documents":   "# fleet\n---\n---  # here\n" + plain + "...\n---\n# the end\n",
			"a stream of JSON":  fmt.Sprintf("\ufeff%s\n%s", one, two),
			"JSON as documents": fmt.Sprintf("%s\n---\n%s", one, two),
			"an array":          fmt.Sprintf(" [%s, %s]", one, two),
			"a typed list":      fmt.Sprintf(`{"apiVersion":"agones.dev/v1","kind":"FleetList","items":[%s]} %s`, bytes.Replace(one, []byte(`"kind":"Fleet",`), nil, 1), two),
		} {
			Expect(imported(text)).To(Equal(imported(plain)), form)
		}
	})
})
