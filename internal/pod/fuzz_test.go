package pod_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
)

// Whoever may edit a Pod can write its record, which feeds the pool that all namespaces share.
func FuzzRecord(f *testing.F) {
	server := &v1alpha1.GameServer{}
	server.Spec.Ports = []v1alpha1.GameServerPort{{PortPolicy: v1alpha1.Dynamic}}
	server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: "game"}}
	const key = v1alpha1.KeyPrefix + "applied"
	built := pod.Build(server, []ports.Mapping{{Host: 100, Len: 1}})
	f.Add(built.Annotations[key])
	f.Add(strings.Replace(built.Annotations[key], `"server"`, `"other"`, 1))
	f.Add(`{"ports":[{"i":9,"host":-2147483648,"n":2147483647},{"i":-7,"host":2147483647,"n":9}],"containers":[{"name":"server"}]}`)
	f.Add(`{"ports":[` + strings.Repeat(`{"host":100,"n":10},`, 999) + `{}]}`)
	f.Fuzz(func(t *testing.T, record string) {
		g, edited := NewWithT(t), built.DeepCopy()
		edited.Annotations[key] = record
		pool, err := ports.NewPool(v1alpha1.PortRange{MinPort: 100, MaxPort: 109})
		g.Expect(err).NotTo(HaveOccurred())
		neighbour := types.NamespacedName{Name: "neighbour"}
		pool.Hold(neighbour, []ports.Mapping{{Host: 100, Len: 10}})
		pool.Hold(types.NamespacedName{}, pod.Mappings(edited))
		g.Expect(pool.Rivals(neighbour)).To(And(BeNumerically(">=", 0), BeNumerically("<=", 128*10)))
		pool.Hold(types.NamespacedName{}, nil)
		g.Expect(pool.Rivals(neighbour)).To(BeZero())
		g.Expect(func() {
			ports.Publish(nil, &server.Spec, pod.Mappings(edited), "node")
			pod.Compare(server, edited)
			pod.Applying(server, edited)
		}).NotTo(Panic())
	})
}
