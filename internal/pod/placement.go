package pod

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// place asks the scheduler to put the Pod with other servers, or away from them.
func place(spec *corev1.PodSpec, strategy v1alpha1.SchedulingStrategy) {
	if strategy == v1alpha1.Default {
		return
	}
	term := corev1.WeightedPodAffinityTerm{Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{
		TopologyKey: corev1.LabelHostname,
		LabelSelector: &metav1.LabelSelector{
			MatchLabels:      map[string]string{v1alpha1.RoleLabel: v1alpha1.RoleGameServer},
			MatchExpressions: []metav1.LabelSelectorRequirement{lacking(softSpreadLabel)},
		},
	}}
	spec.Affinity = cmp.Or(spec.Affinity, &corev1.Affinity{})
	var terms *[]corev1.WeightedPodAffinityTerm
	if strategy == v1alpha1.LeastAllocated {
		spec.Affinity.PodAntiAffinity = cmp.Or(spec.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
		terms = &spec.Affinity.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	} else {
		spec.Affinity.PodAffinity = cmp.Or(spec.Affinity.PodAffinity, &corev1.PodAffinity{})
		terms = &spec.Affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	}
	*terms = append(*terms, term)
}

// tolerateLostNode stops Kubernetes from evicting the Pod five minutes after its node falls silent:
// the players may still be connected. A template's own toleration is a limit that the user set.
func tolerateLostNode(spec *corev1.PodSpec) {
	for _, key := range []string{corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable} {
		if !slices.ContainsFunc(spec.Tolerations, func(t corev1.Toleration) bool {
			return (t.Key == key || t.Key == "") && (t.Effect == corev1.TaintEffectNoExecute || t.Effect == "")
		}) {
			spec.Tolerations = append(spec.Tolerations,
				corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoExecute})
		}
	}
}
