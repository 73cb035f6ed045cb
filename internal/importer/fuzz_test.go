package importer_test

import (
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/importer"
)

func FuzzImport(f *testing.F) {
	for _, seed := range []string{
		fleet("replicas: 2, strategy: {type: Recreate}") + "---\n" + autoscaler(buffer),
		server("ports: [{name: a-tcp, protocol: TCP, hostPort: 1, containerPort: 2}, {name: a-udp, protocol: UDP, hostPort: 1, containerPort: 2}], eviction: {safe: Always}"),
		autoscaler(`type: Chain, chain: [{id: a, type: Schedule, schedule: {activePeriod: {startCron: "@daily", duration: 1h}, policy: {type: List, list: {key: a, bufferSize: 5%, maxCapacity: 9}}}}]`),
		`{"apiVersion":"v1","kind":"List","items":[null,[]]}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		result, err := try(text)
		if err != nil {
			g.Expect(result.Objects).To(BeEmpty(), "half of a deployment is not safe to apply")
			return
		}
		g.Expect(result.Objects).NotTo(BeEmpty())
		for _, object := range result.Objects {
			manifest, err := importer.Manifest(object)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(manifest.GetAPIVersion()).To(Equal(v1alpha1.SchemeGroupVersion.String()))
			g.Expect(manifest.GetName() + manifest.GetGenerateName()).NotTo(BeEmpty())
			printed, err := json.Marshal(manifest)
			g.Expect(err).NotTo(HaveOccurred())
			again := object.DeepCopyObject()
			g.Expect(json.Unmarshal(printed, again)).To(Succeed())
			g.Expect(equality.Semantic.DeepDerivative(again, object)).To(BeTrue(), "what is printed must read back as what was made: %s", printed)
		}
	})
}
