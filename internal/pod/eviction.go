package pod

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// InBudget is the value of v1alpha1.BudgetLabel.
const InBudget = "true"

// SafeToEvictAnnotation lets Cluster Autoscaler remove a Pod's node. Without it, a Pod whose controller is
// a custom resource holds its node for ever.
const SafeToEvictAnnotation = "cluster-autoscaler.kubernetes.io/safe-to-evict"

// guard puts a new Pod under the disruption budget, or else lets node autoscalers have it.
func guard(pod *corev1.Pod, spec *v1alpha1.GameServerSpec) {
	if spec.BlocksEviction() {
		pod.Labels[v1alpha1.BudgetLabel] = InBudget
	} else if _, chosen := pod.Annotations[SafeToEvictAnnotation]; !chosen {
		pod.Annotations[SafeToEvictAnnotation] = "true"
	}
}

// IsInBudget reports whether the disruption budget covers a Pod.
func IsInBudget(pod *corev1.Pod) bool { return pod.Labels[v1alpha1.BudgetLabel] == InBudget }
