package metrics

import (
	"github.com/prometheus/client_golang/prometheus"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// gauges has each of those below.
var gauges []*prometheus.Desc

var (
	leader         = gauge("squadron_leader", "Whether this manager leads.", nil)
	waitingCallers = gauge("squadron_allocation_waiting_callers", "Callers who wait for a server on this manager.", nil)

	serversByState = gauge("squadron_servers", "Servers, by what they are doing.", bySquad("state"))
	probeFailing   = gauge("squadron_probe_failing_servers", "Servers that have the condition ProbeFailure.", bySquad())
	oldestDrain    = gauge("squadron_oldest_drain_seconds", "The longest that a protected server has been out of service.", bySquad())

	desiredServers  = gauge("squadron_squad_desired_servers", "The Squad's spec.replicas.", bySquad())
	squadCondition  = gauge("squadron_squad_condition", "Whether a condition of the Squad is True.", bySquad("condition"))
	rolloutState    = gauge("squadron_rollout_state", "1 for the state of the Squad's latest rollout, and 0 for the others.", bySquad("state"))
	rolloutProgress = gauge("squadron_rollout_progress_ratio", "The share of the Squad's servers that have its current template.", bySquad())

	autoscalerDesired   = gauge("squadron_autoscaler_desired_servers", "The size that the autoscaler decided.", bySquad("autoscaler"))
	autoscalerMax       = gauge("squadron_autoscaler_max_servers", "The autoscaler's maxReplicas.", bySquad("autoscaler"))
	autoscalerPolicy    = gauge("squadron_autoscaler_policy_servers", "The size that a policy asks for.", bySquad("autoscaler", "policy"))
	autoscalerCondition = gauge("squadron_autoscaler_condition", "Whether a condition of the autoscaler is True.", bySquad("autoscaler", "condition"))

	portsInRange = gauge("squadron_host_ports_per_node", "The size of the dynamic range of host ports.", nil)
	portsInUse   = gauge("squadron_host_ports_in_use", "Ports of the dynamic range that Pods hold, over all nodes.", nil)
	portsFullest = gauge("squadron_host_ports_fullest_node", "Ports of the dynamic range that Pods hold on the node that has the most.", nil)
)

func gauge(name, help string, labels []string) *prometheus.Desc {
	desc := prometheus.NewDesc(name, help, labels, nil)
	gauges = append(gauges, desc)
	return desc
}

func bySquad(more ...string) []string { return append([]string{"namespace", "squad"}, more...) }

// A scrape takes the gauges' values.
type scrape chan<- prometheus.Metric

func (s scrape) gauge(desc *prometheus.Desc, value float64, labels ...string) {
	s <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

func (s scrape) flag(desc *prometheus.Desc, holds bool, labels ...string) {
	value := 0.0
	if holds {
		value = 1
	}
	s.gauge(desc, value, labels...)
}

func (s scrape) autoscalers(squads map[client.ObjectKey]*v1alpha1.Squad, autoscalers []*v1alpha1.SquadAutoscaler) {
	for _, a := range autoscalers {
		squad := a.Spec.SquadName
		if squads[client.ObjectKey{Namespace: a.Namespace, Name: squad}] == nil {
			continue
		}
		s.gauge(autoscalerMax, float64(a.Spec.MaxReplicas), a.Namespace, squad, a.Name)
		if desired := a.Status.DesiredReplicas; desired != nil {
			s.gauge(autoscalerDesired, float64(*desired), a.Namespace, squad, a.Name)
		}
		// The schema lets a status repeat a name, and a repeated series would fail the whole scrape.
		asked := map[string]int32{}
		for _, policy := range a.Status.Policies {
			if policy.Replicas != nil {
				asked[policy.Name] = *policy.Replicas
			}
		}
		for policy, replicas := range asked {
			s.gauge(autoscalerPolicy, float64(replicas), a.Namespace, squad, a.Name, policy)
		}
		for _, name := range []string{v1alpha1.AutoscalerReady, v1alpha1.AutoscalerLimited} {
			s.flag(autoscalerCondition, meta.IsStatusConditionTrue(a.Status.Conditions, name), a.Namespace, squad, a.Name, name)
		}
	}
}

// hostPorts reports the fullest node, since a number can serve once on each and the range limits only that.
func (s scrape) hostPorts(within v1alpha1.PortRange, pods []*corev1.Pod) {
	var total, fullest int
	byNode := map[string]int{}
	for _, p := range pods {
		held := 0
		for _, m := range pod.Mappings(p) {
			held += int(max(min(m.Host+m.Len-1, within.MaxPort)-max(m.Host, within.MinPort)+1, 0))
		}
		total += held
		if node := p.Spec.NodeName; node != "" {
			byNode[node] += held
			fullest = max(fullest, byNode[node])
		}
	}
	s.gauge(portsInRange, float64(within.Len()))
	s.gauge(portsInUse, float64(total))
	s.gauge(portsFullest, float64(fullest))
}
