package integration_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/rig"
)

var _ = Describe("kubectl", func() {
	// row reads the first row of a table, by heading.
	row := func(kind string) map[string]string {
		GinkgoHelper()
		lines := strings.Split(kubectl("get", kind), "\n")
		cells := map[string]string{}
		for _, at := range regexp.MustCompile(`\S+ *`).FindAllStringIndex(lines[0], -1) {
			cells[strings.TrimSpace(lines[0][at[0]:at[1]])], _, _ = strings.Cut(lines[1][at[0]:], " ")
		}
		return cells
	}

	It("applies the CRDs from the client's side", func() {
		Expect(strings.Count(kubectl("apply", "--dry-run=server", "--filename=config/crd/bases"), "configured")).To(BeNumerically(">=", 4))
	})

	It("scales, waits and lists as it does for a Deployment", func() {
		apply(newSquad(1, gated, dynamicPort))
		kubectl("wait", "--for=condition=Ready", "--timeout=90s", "sqd/"+squadName)
		kubectl("scale", "sqd/"+squadName, "--current-replicas=1", "--replicas=3")
		kubectl("wait", "--for=condition=Ready", "--timeout=90s", "sqd/"+squadName)
		Expect(fleet()).To(Equal(builds{v1: 3}), "wait must not be content with the status from before the scale")
		kubectl("wait", "--for=condition=Ready", "--timeout=90s", "gss,gs", "--all")
		Expect(kubectl("get", "sqd/"+squadName, "--subresource=scale", "--output=jsonpath={.status}")).
			To(MatchJSON(`{"replicas":3,"selector":"carrier.ocgi.dev/squad=arena"}`))

		counts := And(HaveKeyWithValue("SCHEDULING", "MostAllocated"), HaveKeyWithValue("DESIRED", "3"),
			HaveKeyWithValue("CURRENT", "3"), HaveKeyWithValue("READY", "3"), HaveKey("AGE"))
		Expect(row("sqd")).To(And(counts, HaveKeyWithValue("UP-TO-DATE", "3")))
		Expect(row("gsset")).To(And(counts, HaveKeyWithValue("REVISION", "1")))
		server := servers()[0]
		Expect(row("gs")).To(And(HaveKeyWithValue("STATE", "Running"), HaveKeyWithValue("READY", "True"),
			HaveKeyWithValue("ADDRESS", ingressOf(server)[0].IP), HaveKeyWithValue("PORT", fmt.Sprint(externalPort(server))),
			HaveKeyWithValue("NODE", server.Status.NodeName)))
		Expect(strings.Fields(kubectl("get", "sqd,gss,gs,wc", "--output=name"))).To(HaveLen(5))
	})

	DescribeTable("explains", func(field, words string) {
		Expect(kubectl("explain", field)).To(ContainSubstring(words))
	},
		Entry(nil, "squad.spec.strategy.canaryUpdate", "createFirst"),
		Entry(nil, "gss.spec.template.spec.ports.portPolicy", "how players reach"),
		Entry(nil, "gs.spec.template.spec.containers", "image"),
		Entry(nil, "wc.webhooks.requestPolicy", "Once"),
	)
})

var _ = Describe("Manifests that run", func() {
	// run applies manifests in the spec's namespace, with a mock that says yes in place of each hook.
	run := func(paths ...string) {
		GinkgoHelper()
		mock := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"response":{"allowed":true}}`) // the caller may have gone
		}))
		DeferCleanup(mock.Close)
		DeferCleanup(rig.Empty, cluster, namespace) // first, so that nothing calls the mock's port once it is free
		documents := regexp.MustCompile(`(?m)^---.*$`).Split(strings.Join(each(paths, readFile), "\n---\n"), -1)
		text := strings.Join(each(documents, leaveHooksToManager), "\n---\n")
		text = regexp.MustCompile(`https?://[^/\s"]+`).ReplaceAllLiteralString(text, mock.URL)
		applyText(strings.ReplaceAll(text, "namespace: default", "namespace: "+namespace))

		Eventually(func(g Gomega) {
			for _, server := range servers() {
				if server.Status.IsTrue(v1alpha1.GameServerPodReady) && server.UnmetReadinessGate() == v1alpha1.SDKReadyGate {
					say(server, v1alpha1.SDKReadyGate, true)
				}
			}
			g.Expect(servers()).To(HaveEach(beReady()))
			for _, squad := range pointers(list(&v1alpha1.SquadList{}).Items) {
				g.Expect(squad).To(And(beReady(), count("ReadyReplicas", int(squad.Spec.Replicas))))
			}
		}).Should(Succeed())
	}

	It("include the project's samples", func() {
		dir := filepath.Join(cluster.Root, "config", "samples")
		var kustomization struct {
			APIVersion, Kind string
			Resources        []string
		}
		overlay(&kustomization, readFile(filepath.Join(dir, "kustomization.yaml")))
		run(each(kustomization.Resources, func(name string) string { return filepath.Join(dir, name) })...)
	})

	dir := filepath.Join("..", "..", "..", "shared", "samples", "carrier")
	index, err := os.ReadFile(filepath.Join(dir, "index.tsv"))
	if err != nil {
		It("include those published for Carrier", func() { Skip("the published samples are not here") })
	}
	// The index lists each set of hooks before the server that needs it.
	var hooks []string
	for line := range strings.Lines(string(index)) {
		cells := strings.Split(line, "\t")
		switch path := filepath.Join(dir, cells[0]); {
		case len(cells) < 4 || cells[3] != "valid":
		case strings.Contains(cells[0], "webhookconfig"):
			hooks = append(hooks, path)
		default:
			paths := append([]string{path}, hooks...)
			It("include Carrier's "+cells[0], func() { run(paths...) })
		}
	}
})

// leaveHooksToManager takes the sidecar from a manifest that has hooks: the mock is on loopback, and no
// sidecar runs here to call it.
func leaveHooksToManager(document string) string {
	GinkgoHelper()
	if !strings.Contains(document, v1alpha1.WebhookConfigAnnotation) {
		return document
	}
	object := &unstructured.Unstructured{}
	overlay(&object.Object, document)
	path := []string{"spec", "template", "spec", "sdkServer", "disabled"}
	if object.GetKind() == v1alpha1.GameServerKind {
		path = path[2:]
	}
	Expect(unstructured.SetNestedField(object.Object, true, path...)).To(Succeed())
	text, err := yaml.Marshal(object.Object)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func readFile(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}
