// Package metrics describes the fleets to Prometheus. docs/operations.md lists what it serves.
//
// Every manager counts the requests that it answers. Only the leader speaks of what is in the cluster,
// so a sum over the managers counts nothing twice.
package metrics

import (
	"context"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/index"
)

// Metrics are one manager's. They are served only between Start and its end.
type Metrics struct {
	// Waiting reports how many callers wait for a server. Set it before the start.
	Waiting func() int

	elected   <-chan struct{}
	hostPorts v1alpha1.PortRange
	filled    []toolscache.DoneChecker

	squads      mirror[*v1alpha1.Squad]
	servers     mirror[*v1alpha1.GameServer]
	autoscalers mirror[*v1alpha1.SquadAutoscaler]
	pods        mirror[*corev1.Pod]

	counters
}

// New returns the metrics of a manager that leads once elected is closed.
func New(elected <-chan struct{}, hostPorts v1alpha1.PortRange) *Metrics {
	m := &Metrics{Waiting: func() int { return 0 }, elected: elected, hostPorts: hostPorts, counters: newCounters()}
	m.squads.added, m.squads.removed = m.open, m.close
	m.servers.changed, m.autoscalers.changed = m.serverChanged, m.autoscalerChanged
	return m
}

// Follow has the metrics kept up to date with a cache.
func (m *Metrics) Follow(ctx context.Context, informers cache.Informers) error {
	return errors.Join(
		follow(ctx, m, informers, &v1alpha1.Squad{}, &m.squads),
		follow(ctx, m, informers, &v1alpha1.GameServer{}, &m.servers),
		follow(ctx, m, informers, &v1alpha1.SquadAutoscaler{}, &m.autoscalers),
		follow(ctx, m, informers, &corev1.Pod{}, &m.pods),
	)
}

func follow[T client.Object](ctx context.Context, m *Metrics, informers cache.Informers, kind T, into *mirror[T]) error {
	filled, err := index.Follow(ctx, informers, kind, into.put, into.remove)
	m.filled = append(m.filled, filled)
	return err
}

// NeedLeaderElection has a standby serve metrics too.
func (*Metrics) NeedLeaderElection() bool { return false }

// Start waits for the cache, so that no scrape sees a part of a fleet.
func (m *Metrics) Start(ctx context.Context) error {
	if !toolscache.WaitFor(ctx, "", m.filled...) {
		return nil
	}
	if err := ctrlmetrics.Registry.Register(m); err != nil {
		return fmt.Errorf("registering metrics: %w", err)
	}
	defer ctrlmetrics.Registry.Unregister(m)
	<-ctx.Done()
	return nil
}

// Describe implements prometheus.Collector.
func (m *Metrics) Describe(out chan<- *prometheus.Desc) {
	for _, g := range gauges {
		out <- g
	}
	for _, c := range m.collectors() {
		c.Describe(out)
	}
}

// Collect implements prometheus.Collector.
func (m *Metrics) Collect(out chan<- prometheus.Metric) {
	for _, c := range m.collectors() {
		c.Collect(out)
	}
	s, leads := scrape(out), m.leads()
	s.flag(leader, leads)
	s.gauge(waitingCallers, float64(m.Waiting()))
	if !leads {
		return
	}
	squads := m.squads.snapshot()
	s.fleets(squads, m.servers.values())
	s.autoscalers(squads, m.autoscalers.values())
	s.hostPorts(m.hostPorts, m.pods.values())
}

func (m *Metrics) leads() bool {
	select {
	case <-m.elected:
		return true
	default:
		return false
	}
}
