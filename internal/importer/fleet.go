package importer

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

type fleetSpec struct {
	Replicas           int32                        `json:"replicas"`
	Scheduling         string                       `json:"scheduling"`
	Strategy           fleetStrategy                `json:"strategy"`
	AllocationOverflow *v1alpha1.AllocationOverflow `json:"allocationOverflow"`
	Priorities         []v1alpha1.Priority          `json:"priorities"`
	Template           struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     serverSpec        `json:"spec"`
	} `json:"template"`
}

type fleetStrategy struct {
	Type          string                       `json:"type"`
	RollingUpdate *v1alpha1.RollingUpdateSquad `json:"rollingUpdate"`
}

func (c *conversion) squad(in *manifest[fleetSpec]) *v1alpha1.Squad {
	spec := &in.Spec
	if spec.Replicas < 0 || spec.Replicas > v1alpha1.MaxReplicas {
		c.fail("spec.replicas", "%d is not from 0 to %d", spec.Replicas, v1alpha1.MaxReplicas)
	}
	return &v1alpha1.Squad{
		TypeMeta: typeOf(v1alpha1.SquadKind), ObjectMeta: c.identity(in.Metadata),
		Spec: v1alpha1.SquadSpec{
			Replicas: spec.Replicas, Scheduling: c.scheduling(spec.Scheduling), Strategy: c.strategy(spec.Strategy),
			AllocationOverflow: spec.AllocationOverflow, Priorities: spec.Priorities,
			// The template's own scheduling is overridden, there as here.
			Template: v1alpha1.GameServerTemplateSpec{
				ObjectMeta: c.marks("spec.template.metadata", spec.Template.Metadata),
				Spec:       c.serverSpec("spec.template.spec", &spec.Template.Spec),
			},
		},
	}
}

func (c *conversion) scheduling(in string) v1alpha1.SchedulingStrategy {
	switch in {
	case "":
	case "Packed":
		return v1alpha1.MostAllocated
	case "Distributed":
		// Agones leaves these to the scheduler, where LeastAllocated would add an anti-affinity.
		return v1alpha1.Default
	default:
		c.fail("spec.scheduling", "%q is neither Packed nor Distributed", in)
	}
	return ""
}

func (c *conversion) strategy(in fleetStrategy) v1alpha1.SquadStrategy {
	switch in.Type {
	case "", "RollingUpdate":
	case "Recreate":
		c.note("spec.strategy", "Recreate becomes a RollingUpdate with maxSurge 0 and maxUnavailable 100%%, which does the same; Squadron's Recreate would start no server until the last old match had ended")
		in.RollingUpdate = &v1alpha1.RollingUpdateSquad{MaxSurge: new(intstr.FromInt32(0)), MaxUnavailable: new(intstr.FromString("100%"))}
	default:
		c.fail("spec.strategy.type", "%q is neither RollingUpdate nor Recreate", in.Type)
	}
	if in.RollingUpdate == nil {
		return v1alpha1.SquadStrategy{}
	}
	return v1alpha1.SquadStrategy{Type: v1alpha1.RollingUpdateSquadStrategyType, RollingUpdate: in.RollingUpdate}
}
