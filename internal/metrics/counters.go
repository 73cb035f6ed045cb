package metrics

import (
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"google.golang.org/grpc/codes"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// counters record what happens between scrapes. A series names a Squad only while that exists, so no
// caller can add one.
type counters struct {
	timeToReady, allocationTime *prometheus.HistogramVec

	failures, allocations, scalings, probes *prometheus.CounterVec
}

// The values of labels.
const (
	up, down         = "up", "down"
	answered, failed = "answered", "failed"
)

func newCounters() counters {
	counter := func(name, help string, labels []string) *prometheus.CounterVec {
		return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	histogram := func(name, help string, labels []string, buckets ...float64) *prometheus.HistogramVec {
		return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: buckets}, labels)
	}
	c := counters{
		timeToReady: histogram("squadron_server_time_to_ready_seconds", "Time from a server's creation until it was first ready.",
			bySquad(), 1, 2, 5, 10, 20, 30, 60, 120, 300, 600),
		allocationTime: histogram("squadron_allocation_duration_seconds", "Time taken to answer valid allocation requests, by whether they asked to wait.",
			[]string{"wait"}, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600),
		failures:    counter("squadron_server_failures_total", "Servers that became Failed.", bySquad()),
		allocations: counter("squadron_allocation_requests_total", "Allocation requests, by the gRPC code of the answer.", bySquad("code")),
		scalings:    counter("squadron_autoscaler_decisions_total", "Changes of the size that an autoscaler decided.", bySquad("direction")),
		probes:      counter("squadron_probe_calls_total", "Calls that the manager made to gate hooks.", []string{"type", "result"}),
	}
	c.open(client.ObjectKey{})
	c.allocationTime.WithLabelValues("false")
	c.allocationTime.WithLabelValues("true")
	for _, kind := range []string{v1alpha1.ReadinessWebhook, v1alpha1.ConstraintWebhook, v1alpha1.DeletableWebhook} {
		c.probes.WithLabelValues(kind, answered)
		c.probes.WithLabelValues(kind, failed)
	}
	return c
}

func (c *counters) collectors() []prometheus.Collector {
	return []prometheus.Collector{c.timeToReady, c.allocationTime, c.failures, c.allocations, c.scalings, c.probes}
}

// open starts a Squad's series at zero. Prometheus would otherwise miss their first increase.
func (c *counters) open(squad client.ObjectKey) {
	for _, code := range []codes.Code{codes.OK, codes.ResourceExhausted, codes.Internal, codes.Unavailable} {
		c.allocations.WithLabelValues(squad.Namespace, squad.Name, code.String())
	}
	if squad.Name == "" {
		return
	}
	c.timeToReady.WithLabelValues(squad.Namespace, squad.Name)
	c.failures.WithLabelValues(squad.Namespace, squad.Name)
	c.scalings.WithLabelValues(squad.Namespace, squad.Name, up)
	c.scalings.WithLabelValues(squad.Namespace, squad.Name, down)
}

// close names each series that a Squad can have. A search for them would go through those of all Squads.
func (c *counters) close(squad client.ObjectKey) {
	for code := codes.OK; code <= codes.Unauthenticated; code++ {
		c.allocations.DeleteLabelValues(squad.Namespace, squad.Name, code.String())
	}
	c.timeToReady.DeleteLabelValues(squad.Namespace, squad.Name)
	c.failures.DeleteLabelValues(squad.Namespace, squad.Name)
	c.scalings.DeleteLabelValues(squad.Namespace, squad.Name, up)
	c.scalings.DeleteLabelValues(squad.Namespace, squad.Name, down)
}

// Answered counts an allocation request, under the Squad if there is one of that name.
func (m *Metrics) Answered(squad client.ObjectKey, code codes.Code) {
	if !m.squads.whileHeld(squad, func() { m.allocations.WithLabelValues(squad.Namespace, squad.Name, code.String()).Inc() }) {
		m.allocations.WithLabelValues("", "", code.String()).Inc()
	}
}

// Took records how long a valid allocation request took.
func (m *Metrics) Took(span time.Duration, askedToWait bool) {
	m.allocationTime.WithLabelValues(strconv.FormatBool(askedToWait)).Observe(span.Seconds())
}

// Probed counts a call to a hook of a type.
func (m *Metrics) Probed(kind string, err error) {
	result := answered
	if err != nil {
		result = failed
	}
	m.probes.WithLabelValues(kind, result).Inc()
}

func (m *Metrics) serverChanged(was, is *v1alpha1.GameServer) {
	if !m.leads() {
		return
	}
	squad := squadOf(is)
	if is.Status.State == v1alpha1.GameServerFailed && !was.HasEnded() {
		m.squads.whileHeld(squad, func() { m.failures.WithLabelValues(squad.Namespace, squad.Name).Inc() })
	}
	// A restart or an in-place update removes Ready, and its return then says nothing of a start.
	ready := is.Status.Condition(v1alpha1.GameServerReady)
	if ready != nil && was.Status.Condition(v1alpha1.GameServerReady) == nil && !was.IsUpdating() &&
		is.Status.LastRestart == nil && is.Annotations[v1alpha1.InplaceUpdatedAnnotation] == "" {
		took := max(ready.LastTransitionTime.Sub(is.CreationTimestamp.Time), 0)
		m.squads.whileHeld(squad, func() { m.timeToReady.WithLabelValues(squad.Namespace, squad.Name).Observe(took.Seconds()) })
	}
}

func (m *Metrics) autoscalerChanged(was, is *v1alpha1.SquadAutoscaler) {
	from, to := was.Status.DesiredReplicas, is.Status.DesiredReplicas
	if !m.leads() || from == nil || to == nil || *from == *to {
		return
	}
	squad, direction := client.ObjectKey{Namespace: is.Namespace, Name: is.Spec.SquadName}, up
	if *to < *from {
		direction = down
	}
	m.squads.whileHeld(squad, func() { m.scalings.WithLabelValues(squad.Namespace, squad.Name, direction).Inc() })
}

func squadOf(server *v1alpha1.GameServer) client.ObjectKey {
	return client.ObjectKey{Namespace: server.Namespace, Name: server.Labels[v1alpha1.SquadLabel]}
}
