package install_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/squadron-dev/squadron/internal/manager"
)

// expectAlike compares what the two installs of a config folder make, and returns the chart's objects.
func expectAlike(config string) objects {
	GinkgoHelper()
	charted := parse(must(render(config + "/chart")))
	kustomized := parse(must(run("kubectl", "kustomize", config+"/default")))
	delete(kustomized, "Namespace/"+home)
	Expect(slices.Sorted(maps.Keys(charted))).To(Equal(slices.Sorted(maps.Keys(kustomized))))
	for key, object := range charted {
		plain := object.DeepCopy()
		unstructured.RemoveNestedField(plain.Object, "metadata", "labels", "app.kubernetes.io/instance")
		unstructured.RemoveNestedField(plain.Object, "metadata", "labels", "app.kubernetes.io/version")
		unstructured.RemoveNestedField(plain.Object, "metadata", "annotations", "helm.sh/resource-policy")
		if len(plain.GetAnnotations()) == 0 {
			plain.SetAnnotations(nil)
		}
		Expect(plain.Object).To(BeComparableTo(kustomized[key].Object), key)
	}
	return charted
}

var _ = Describe("The chart", func() {
	BeforeEach(needHelm)

	It("installs what kustomize does", func() {
		Expect(expectAlike(config)).To(HaveKey("CustomResourceDefinition/squads.carrier.ocgi.dev"))
	})

	It("has the sidecar's image that the manager defaults to", func() {
		Expect(render(chart)).To(ContainSubstring("--sidecar-image=" + manager.DefaultSidecarImage + "\n"))
	})

	It("picks up a new policy, as kustomize does, and keeps it on uninstall", func() {
		copied := copyOf(config)
		feed := filepath.Join(copied, "..", "hack", "feed-installs.sh")
		for path, text := range map[string]string{
			feed: string(must(os.ReadFile("../../hack/feed-installs.sh"))),
			filepath.Join(copied, "policy", "new.yaml"): `# Two objects.
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: new}
spec: {validations: [{expression: "true", message: "{{ not a template }} --- nor a separator"}]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: new}
spec: {policyName: new}
`,
		} {
			Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
			Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
		}
		must(run("sh", feed))

		kept := HaveField("GetAnnotations()", HaveKeyWithValue("helm.sh/resource-policy", "keep"))
		Expect(expectAlike(copied)).To(And(
			HaveKeyWithValue("ValidatingAdmissionPolicy/new", kept), HaveKeyWithValue("ValidatingAdmissionPolicyBinding/new", kept)))
	})

	It("carries each value to the manager", func() {
		deployment := as[appsv1.Deployment](parse(must(render(chart, "--values", "testdata/values.yaml")))["Deployment/squadron-manager"])
		Expect(deployment.Spec.Replicas).To(HaveValue(BeEquivalentTo(3)))
		pod := deployment.Spec.Template
		Expect(pod.Labels).To(Equal(map[string]string{"team": "online", "app.kubernetes.io/name": "squadron", "app.kubernetes.io/component": "manager"}))
		Expect(pod.Annotations).To(Equal(map[string]string{"note": "a: b\n{{ c }}"}))
		Expect(pod.Spec).To(And(
			HaveField("ImagePullSecrets", ConsistOf(HaveField("Name", "pull"))),
			HaveField("NodeSelector", HaveKeyWithValue("pool", "system")),
			HaveField("Tolerations", ConsistOf(HaveField("Key", "system"))),
			HaveField("Affinity.NodeAffinity", Not(BeNil())),
			HaveField("Affinity.PodAntiAffinity", BeNil()),
			HaveField("PriorityClassName", "high"),
			HaveField("Containers", ConsistOf(And(
				HaveField("Image", "games.example:5000/studio/squadron-manager:1.10"),
				HaveField("ImagePullPolicy", BeEquivalentTo("Always")),
				HaveField("Resources.Limits", HaveKey(BeEquivalentTo("memory"))),
				HaveField("Args", ConsistOf("--min-port=7000", "--max-port=8000", "--zap-log-level=debug", "--watch-namespaces=123,no",
					"--sidecar-image=games.example:5000/studio/squadron-sidecar:1.10", "--sidecar-pull-policy=Always", "--sidecar-pull-secrets=pull")),
			))),
		))
	})

	It("installs monitoring on request, with the files as they are", func() {
		all := parse(must(render(chart, "--set=monitoring.serviceMonitor.enabled=true,monitoring.alerts.enabled=true,monitoring.dashboard.enabled=true",
			"--set=monitoring.serviceMonitor.labels.release=mine,monitoring.alerts.labels.release=mine,monitoring.serviceMonitor.interval=15s")))
		service, pod := as[corev1.Service](all["Service/squadron-metrics"]), as[appsv1.Deployment](all["Deployment/squadron-manager"]).Spec.Template
		Expect(service.Spec.Selector).To(Equal(pod.Labels))
		Expect(pod.Spec.Containers[0].Ports).To(ContainElement(HaveField("Name", service.Spec.Ports[0].TargetPort.StrVal)))

		monitor, rules := all["ServiceMonitor/squadron"], all["PrometheusRule/squadron"]
		Expect([]*unstructured.Unstructured{monitor, rules}).To(HaveEach(HaveField("GetLabels()", HaveKeyWithValue("release", "mine"))))
		Expect(monitor.Object["spec"]).To(HaveKeyWithValue("endpoints", ConsistOf(
			map[string]any{"port": service.Spec.Ports[0].Name, "interval": "15s", "honorLabels": true})))
		wanted, _, _ := unstructured.NestedStringMap(monitor.Object, "spec", "selector", "matchLabels")
		Expect(labels.SelectorFromSet(wanted).Matches(labels.Set(service.Labels))).To(BeTrue())
		Expect(labels.SelectorFromSet(wanted).Matches(labels.Set(all["Service/squadron-allocator"].GetLabels()))).To(BeFalse())

		Expect(json.Marshal(rules.Object["spec"])).To(MatchYAML(must(os.ReadFile(chart + "/monitoring/alerts.yaml"))))
		dashboard := as[corev1.ConfigMap](all["ConfigMap/squadron-dashboard"])
		Expect(dashboard.Labels).To(HaveKeyWithValue("grafana_dashboard", "1"))
		Expect(dashboard.Data["squadron.json"]).To(MatchJSON(must(os.ReadFile(chart + "/monitoring/dashboard.json"))))
	})

	It("accepts a cloud's name for the oldest Kubernetes", func() {
		Expect(render(chart, "--kube-version", "v1.33.0-eks-4096722")).To(ContainSubstring("kind: Deployment"))
	})

	DescribeTable("refuses, naming the cause,", func(flag, cause string) {
		Expect(render(chart, flag)).Error().To(MatchError(MatchRegexp(`(?s)Error: .*` + cause)))
	},
		Entry("an old Kubernetes", "--kube-version=1.32.9", "1.33.0"),
		Entry("a misspelt value", "--set=replica=3", "replica"),
		Entry("a misspelt inner value", "--set=image.repository=x", "repository"),
		Entry("a wrong type", "--set=replicas=two", "replicas"),
		Entry("a registry with a scheme", "--set=image.registry=https://games.example", "registry"),
		Entry("an impossible namespace", "--set=watchNamespaces={Games}", "watchNamespaces"),
		Entry("an impossible port", "--set=hostPorts.max=70000", "hostPorts"),
		Entry("names beside a given certificate", "--set=allocator.tlsSecret=mine,allocator.names={games.example}", "allocator.names"),
		Entry("an interval with no unit", "--set-string=monitoring.serviceMonitor.interval=30", "interval"),
		Entry("two client CAs", "--set=allocator.clientCASecret=mine,allocator.trustClusterCA=true", "not both"),
		Entry("ports in the wrong order", "--set=hostPorts.min=30000", "hostPorts.min must not be above"),
	)
})
