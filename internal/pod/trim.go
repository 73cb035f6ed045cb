package pod

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Trim cuts a Pod down to what the reconcilers read, before it is cached. A trimmed Pod can be
// patched, but must never be written back whole.
func Trim(pod *corev1.Pod) {
	record := pod.Annotations[recordAnnotation]
	labels := map[string]string{}
	for _, key := range []string{v1alpha1.RoleLabel, v1alpha1.SquadLabel, v1alpha1.GameServerSetLabel, v1alpha1.TemplateHashLabel, v1alpha1.BudgetLabel} {
		labels[key] = pod.Labels[key]
	}
	pod.ObjectMeta = metav1.ObjectMeta{
		Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion,
		CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp,
		OwnerReferences: pod.OwnerReferences, Labels: labels, Annotations: map[string]string{recordAnnotation: record},
	}
	pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, RestartPolicy: pod.Spec.RestartPolicy}
	pod.Status.Conditions = slices.Clone(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type != corev1.PodReady && c.Type != corev1.PodResizePending &&
			(c.Type != corev1.PodScheduled || c.Status == corev1.ConditionTrue)
	}))
	resized := strings.Contains(record, `"resized":true`)
	for container := range allStatuses(pod) {
		container.ImageID, container.VolumeMounts, container.User, container.AllocatedResources = "", nil, nil, nil
		if !resized {
			container.Resources = nil
		}
	}
}
