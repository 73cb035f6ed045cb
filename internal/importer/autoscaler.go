package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	defaultSyncSeconds = 30
	// These are the schema's limits.
	mostPeriodSeconds = 3600
	mostPolicies      = 32
)

type autoscalerSpec struct {
	FleetName string `json:"fleetName"`
	Policy    policy `json:"policy"`
	Sync      struct {
		Type          string `json:"type"`
		FixedInterval struct {
			Seconds int32 `json:"seconds"`
		} `json:"fixedInterval"`
	} `json:"sync"`
}

func (c *conversion) autoscaler(in *manifest[autoscalerSpec], sizes map[types.NamespacedName]int32) *v1alpha1.SquadAutoscaler {
	period := c.period(&in.Spec)
	out := &v1alpha1.SquadAutoscaler{
		TypeMeta: typeOf("SquadAutoscaler"), ObjectMeta: c.identity(in.Metadata),
		// Agones has no delay, but shrinks a Fleet only once a period.
		Spec: v1alpha1.SquadAutoscalerSpec{SquadName: in.Spec.FleetName, ScaleInDelaySeconds: &period},
	}
	if in.Spec.FleetName == "" {
		c.fail("spec.fleetName", "it is required")
	}
	policies := c.policies("spec.policy", &in.Spec.Policy)
	if len(policies) > 0 && !slices.ContainsFunc(policies, func(p v1alpha1.ScalingPolicy) bool { return p.Schedule == nil }) {
		size, known := sizes[types.NamespacedName{Namespace: in.Metadata.Namespace, Name: in.Spec.FleetName}]
		policies = append(policies, c.betweenWindows(size, known))
	}
	if len(policies) > mostPolicies {
		c.fail("spec.policy", "it comes to %d policies, and Squadron takes %d", len(policies), mostPolicies)
		return nil
	}
	taken := map[string]bool{}
	for i := range policies {
		p := &policies[i]
		// In a chain, the first that has an answer wins.
		p.Name, p.Exclusive = c.policyName(p.Name, taken), i < len(policies)-1
		if p.Webhook != nil {
			p.Webhook.PeriodSeconds = period
		}
		out.Spec.MaxReplicas = max(out.Spec.MaxReplicas, ceiling(p))
	}
	// A lone policy's bounds are the autoscaler's, where people look for them.
	if len(policies) == 1 {
		out.Spec.MinReplicas, policies[0].MinReplicas, policies[0].MaxReplicas = policies[0].MinReplicas, 0, nil
	}
	out.Spec.Policies = policies
	return out
}

func (c *conversion) period(in *autoscalerSpec) int32 {
	if kind := in.Sync.Type; kind != "" && kind != "FixedInterval" {
		c.fail("spec.sync.type", "%q is not FixedInterval", kind)
	}
	period := cmp.Or(in.Sync.FixedInterval.Seconds, defaultSyncSeconds)
	if period < 0 {
		c.fail("spec.sync.fixedInterval.seconds", "it must not be negative")
	}
	return c.atMost("spec.sync.fixedInterval.seconds", period, mostPeriodSeconds)
}

func (c *conversion) atMost(field string, value, limit int32) int32 {
	if value > limit {
		c.note(field, "%d becomes %d, the most that Squadron takes", value, limit)
	}
	return min(value, limit)
}

// betweenWindows stands for Agones leaving a Fleet alone. With no policy, a Squad would keep no server spare.
func (c *conversion) betweenWindows(fleetSize int32, known bool) v1alpha1.ScalingPolicy {
	const preface = "outside its schedules Agones leaves the Fleet as it is, which Squadron cannot; the added policy \"otherwise\" keeps "
	if !known || fleetSize == 0 {
		c.note("spec.policy", preface+"one server spare then, so check that it is enough")
		return v1alpha1.ScalingPolicy{Name: "otherwise", Buffer: &v1alpha1.BufferPolicy{Size: intstr.FromInt32(1)}}
	}
	c.note("spec.policy", preface+"the Fleet's %d replicas then", fleetSize)
	return v1alpha1.ScalingPolicy{Name: "otherwise", Replicas: &fleetSize}
}

// ceiling is the most servers that a policy needs room for.
func ceiling(p *v1alpha1.ScalingPolicy) int32 {
	switch capacity := cmp.Or(p.Counter, p.List); {
	case capacity != nil:
		// A server has a capacity of at least 1, so this never binds before maxCapacity does.
		return int32(min(*capacity.MaxCapacity, v1alpha1.MaxReplicas))
	case p.Webhook != nil:
		return v1alpha1.MaxReplicas
	default:
		return ptr.Deref(cmp.Or(p.MaxReplicas, p.Replicas), 1)
	}
}

var notInNames = regexp.MustCompile(`[^-A-Za-z0-9_.]+`)

// policyName is the nearest to a chain's id that the schema admits, and that is free.
func (c *conversion) policyName(id string, taken map[string]bool) string {
	const longest = 63 - len("-32")
	stem := notInNames.ReplaceAllString(id, "-")
	stem = cmp.Or(strings.Trim(stem[:min(len(stem), longest)], "-_."), "policy")
	name := stem
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s-%d", stem, n)
	}
	if taken[name] = true; name != id {
		c.note("spec.policy", "the policy %q is named %s", id, name)
	}
	return name
}
