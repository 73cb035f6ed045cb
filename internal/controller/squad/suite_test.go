package squad

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestSquad(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Squad")
}

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

func ago(span time.Duration) *metav1.Time { return new(metav1.NewTime(now.Add(-span))) }

func amount(text string) *intstr.IntOrString { return new(intstr.Parse(text)) }

func template(revision int) v1alpha1.GameServerTemplateSpec {
	var t v1alpha1.GameServerTemplateSpec
	t.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: fmt.Sprint("game:", revision)}}
	return t
}

// counts are a set's spec.replicas, and what it has reported.
type counts struct{ wants, has, serving, draining int32 }

func whole(n int32) counts { return counts{wants: n, has: n, serving: n} }

// rollingOut is a Squad whose sets, v1 upward, have these counts. The last is being rolled out, and v1 is
// the last good one.
func rollingOut(replicas int32, strategy v1alpha1.SquadStrategy, sets ...counts) Observation {
	seen := Observation{Now: now, Squad: &v1alpha1.Squad{
		ObjectMeta: metav1.ObjectMeta{Name: "arena", UID: "arena", Generation: 1, Finalizers: []string{v1alpha1.DrainFinalizer}, Annotations: map[string]string{
			v1alpha1.RevisionAnnotation: strconv.Itoa(len(sets)),
		}},
		Spec: v1alpha1.SquadSpec{Replicas: replicas, Strategy: strategy, Template: template(len(sets))},
	}}
	for i, c := range sets {
		name := fmt.Sprint("v", i+1)
		seen.Sets = append(seen.Sets, &v1alpha1.GameServerSet{
			ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name), Annotations: map[string]string{v1alpha1.RevisionAnnotation: name[1:]}},
			Spec:       v1alpha1.GameServerSetSpec{Replicas: c.wants, Template: template(i + 1)},
			Status: v1alpha1.GameServerSetStatus{Replicas: c.has, Tally: v1alpha1.Tally{
				ServingReplicas: c.serving, AvailableReplicas: c.serving, DrainingReplicas: c.draining,
			}},
		})
		seen.Squad.Status.Rollout.Set = name
	}
	if len(sets) > 1 {
		seen.Squad.Status.Rollout.Fallback = "v1"
	}
	return seen
}

// planned is a set as the steps leave it.
func planned(set *v1alpha1.GameServerSet, steps Steps) *v1alpha1.GameServerSet {
	for _, change := range steps.Sets {
		if change.After.Name == set.Name {
			return change.After
		}
	}
	return set
}

func sizes(seen Observation) (sizes []int32) {
	steps := Plan(seen)
	for _, set := range seen.Sets {
		sizes = append(sizes, planned(set, steps).Spec.Replicas)
	}
	return sizes
}

// stored is the observation after the plan's status has been written.
func stored(seen Observation) Observation {
	squad := seen.Squad.DeepCopy()
	squad.Status = Plan(seen).Status
	seen.Squad = squad
	return seen
}

func reason(seen Observation, name v1alpha1.SquadConditionType) string {
	steps := Plan(seen)
	if c := steps.Status.Condition(name); c != nil {
		return c.Reason
	}
	return ""
}

func rolling(surge, unavailable string) v1alpha1.SquadStrategy {
	return v1alpha1.SquadStrategy{RollingUpdate: &v1alpha1.RollingUpdateSquad{MaxSurge: amount(surge), MaxUnavailable: amount(unavailable)}}
}

func canary(kind v1alpha1.GameServerStrategyType, threshold string, steps ...v1alpha1.RolloutStep) v1alpha1.SquadStrategy {
	return v1alpha1.SquadStrategy{
		Type:         v1alpha1.CanaryUpdateSquadStrategyType,
		CanaryUpdate: &v1alpha1.CanaryUpdateSquad{Type: kind, Threshold: amount(threshold), Steps: steps},
	}
}

func inPlace(threshold string) v1alpha1.SquadStrategy {
	return v1alpha1.SquadStrategy{Type: v1alpha1.InplaceUpdateSquadStrategyType, InplaceUpdate: &v1alpha1.InplaceUpdateSquad{Threshold: amount(threshold)}}
}

var (
	byDefault = v1alpha1.SquadStrategy{}
	recreate  = v1alpha1.SquadStrategy{Type: v1alpha1.RecreateSquadStrategyType}
)
