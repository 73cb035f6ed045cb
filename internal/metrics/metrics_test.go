package metrics

import (
	"errors"
	"fmt"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestMetrics(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Metrics")
}

const (
	running = `state: Running, conditions: [{type: PodReady, status: "True"}, {type: Ready, status: "True"}]`
	out     = `spec: {constraints: [{type: NotInService, effective: true}]}, `
)

// leading returns the metrics of a leader that knows the Squad games/arena.
func leading() (*Metrics, *prometheus.Registry) {
	elected := make(chan struct{})
	close(elected)
	m, registry := New(elected, v1alpha1.PortRange{MinPort: 1, MaxPort: 10}), prometheus.NewPedanticRegistry()
	registry.MustRegister(m)
	m.squads.put(&v1alpha1.Squad{ObjectMeta: metav1.ObjectMeta{Namespace: "games", Name: "arena"}})
	return m, registry
}

func server(name, fields string) *v1alpha1.GameServer {
	s := &v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Namespace: "games", Name: name, Labels: map[string]string{v1alpha1.SquadLabel: "arena"}}}
	Expect(yaml.UnmarshalStrict([]byte("{"+fields+"}"), s)).To(Succeed())
	return s
}

// nonZero has the series of a metric that are not 0, by their labels' values. A histogram gives its count.
func nonZero(registry *prometheus.Registry, name string) map[string]float64 {
	GinkgoHelper()
	families, err := registry.Gather()
	Expect(err).NotTo(HaveOccurred())
	series := map[string]float64{}
	for _, family := range families {
		for _, m := range family.Metric {
			var labels []string
			for _, label := range m.Label {
				labels = append(labels, label.GetValue())
			}
			if value := m.Gauge.GetValue() + m.Counter.GetValue() + float64(m.Histogram.GetSampleCount()); family.GetName() == name && value != 0 {
				series[fmt.Sprint(labels)] = value
			}
		}
	}
	return series
}

var _ = DescribeTable("A server is in one state", func(fields, labels string) {
	m, registry := leading()
	m.servers.put(server("a", fields))
	Expect(nonZero(registry, "squadron_servers")).To(Equal(map[string]float64{labels: 1}))
},
	EntryDescription("%[2]s"),
	Entry(nil, "status: {state: Starting}", "[games arena starting]"),
	Entry(nil, "status: {"+running+"}", "[games arena available]"),
	Entry(nil, "spec: {readinessGates: [map]}, status: {"+running+"}", "[games arena unready]"),
	Entry(nil, "status: {allocation: {state: Reserved}, "+running+"}", "[games arena reserved]"),
	Entry(nil, "status: {allocation: {state: Allocated}, "+running+"}", "[games arena allocated]"),
	Entry(nil, out+"status: {allocation: {state: Allocated}, "+running+"}", "[games arena draining]"),
	Entry(nil, "status: {templateHash: old, "+running+"}", "[games arena updating]"),
	Entry(nil, out+"status: {state: Failed}", "[games arena ended]"),
	Entry(nil, "metadata: {labels: {carrier.ocgi.dev/squad: gone}}", "[games  starting]"),
)

var _ = DescribeTable("Time to ready counts", func(fields string, times int) {
	m, registry := leading()
	m.servers.put(server("a", "status: {state: Running}"))
	m.servers.put(server("a", fields))
	m.servers.put(server("a", fields))
	Expect(nonZero(registry, "squadron_server_time_to_ready_seconds")["[games arena]"]).To(BeEquivalentTo(times))
},
	Entry("a start, once", "status: {"+running+"}", 1),
	Entry("no restart", "status: {lastRestart: {}, "+running+"}", 0),
	Entry("no in-place update", `metadata: {annotations: {carrier.ocgi.dev/inplace-updated: "true"}}, status: {`+running+"}", 0),
)

var _ = It("Time to ready does not count a server that was resized by an edit of its own", func() {
	m, registry := leading()
	m.servers.put(server("a", `status: {state: Running, conditions: [{type: PodReady, status: "False", reason: `+v1alpha1.ReasonUpdating+`}]}`))
	m.servers.put(server("a", "status: {"+running+"}"))
	Expect(nonZero(registry, "squadron_server_time_to_ready_seconds")).To(BeEmpty())
})

var _ = It("A server that outlasts its Squad brings back none of its series", func() {
	m, registry := leading()
	m.servers.put(server("a", "status: {state: Running}"))
	m.squads.remove(m.squads.values()[0])
	m.servers.put(server("a", "status: {state: Failed}"))
	families, err := registry.Gather()
	Expect(err).NotTo(HaveOccurred())
	Expect(fmt.Sprint(families)).To(And(ContainSubstring("games"), Not(ContainSubstring("arena"))))
})

var _ = It("Calls to hooks are counted by their result", func() {
	m, registry := leading()
	m.Probed(v1alpha1.ReadinessWebhook, nil)
	m.Probed(v1alpha1.DeletableWebhook, errors.New("refused"))
	Expect(nonZero(registry, "squadron_probe_calls_total")).To(Equal(map[string]float64{"[answered ReadinessWebhook]": 1, "[failed DeletableWebhook]": 1}))
})

func BenchmarkScrape(b *testing.B) {
	RegisterTestingT(b)
	m, registry := leading()
	for i := range 10_000 {
		s := server(fmt.Sprint(i), "status: {"+running+"}")
		m.servers.put(s)
		p := &corev1.Pod{ObjectMeta: s.ObjectMeta, Spec: corev1.PodSpec{NodeName: fmt.Sprint(i / 100)}}
		p.Annotations = map[string]string{v1alpha1.KeyPrefix + "applied": `{"ports":[{"i":0,"host":5,"n":1}]}`}
		m.pods.put(p)
	}
	Expect(nonZero(registry, "squadron_host_ports_fullest_node")).To(HaveKeyWithValue("[]", 100.0))
	b.ReportAllocs()
	for b.Loop() {
		_, _ = registry.Gather()
	}
}
