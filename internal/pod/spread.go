package pod

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// softSpreadLabel marks a Pod with a ScheduleAnyway constraint, which any preference for or against
// other servers would outscore. The scheduler also weighs the preferences of the Pods already on a
// node, so those must be able to leave such a Pod out.
const softSpreadLabel = v1alpha1.KeyPrefix + "soft-spread"

// spread completes the Pod's topology spread constraints.
func spread(pod *corev1.Pod) {
	for i, c := range pod.Spec.TopologySpreadConstraints {
		pod.Spec.TopologySpreadConstraints[i] = withSelector(c, pod.Labels)
		if c.WhenUnsatisfiable == corev1.ScheduleAnyway {
			pod.Labels[softSpreadLabel] = "true"
		}
	}
}

// withSelector gives a constraint that would count no Pod the selector of the Pod's fleet.
func withSelector(c corev1.TopologySpreadConstraint, own map[string]string) corev1.TopologySpreadConstraint {
	if given := c.LabelSelector; given != nil && len(given.MatchLabels)+len(given.MatchExpressions)+len(c.MatchLabelKeys) > 0 {
		return c
	}
	selector := &metav1.LabelSelector{}
	switch squad, set := own[v1alpha1.SquadLabel], own[v1alpha1.GameServerSetLabel]; {
	case squad != "":
		selector.MatchLabels = map[string]string{v1alpha1.SquadLabel: squad}
	case set != "":
		selector.MatchLabels = map[string]string{v1alpha1.GameServerSetLabel: set}
	default:
		// Servers without a set are spread among themselves: where the fleets lie is not their concern.
		selector.MatchLabels = map[string]string{v1alpha1.RoleLabel: v1alpha1.RoleGameServer}
		selector.MatchExpressions = []metav1.LabelSelectorRequirement{lacking(v1alpha1.GameServerSetLabel)}
	}
	// The API server refuses a key that is in both.
	c.LabelSelector, c.MatchLabelKeys = selector, slices.DeleteFunc(slices.Clone(c.MatchLabelKeys), func(key string) bool {
		return selector.MatchLabels[key] != "" || len(selector.MatchExpressions) > 0 && key == v1alpha1.GameServerSetLabel
	})
	return c
}

func lacking(key string) metav1.LabelSelectorRequirement {
	return metav1.LabelSelectorRequirement{Key: key, Operator: metav1.LabelSelectorOpDoesNotExist}
}

// Counts reports whether a constraint of one server's Pod counts the Pod of another, or its own.
func Counts(c corev1.TopologySpreadConstraint, of, other *v1alpha1.GameServer) bool {
	own, theirs := meta(of).Labels, labels.Set(meta(other).Labels)
	c = withSelector(c, own)
	maps.DeleteFunc(own, func(key, _ string) bool { return !slices.Contains(c.MatchLabelKeys, key) })
	selector, err := metav1.LabelSelectorAsSelector(c.LabelSelector)
	return err == nil && selector.Matches(theirs) && labels.SelectorFromValidatedSet(own).Matches(theirs)
}
