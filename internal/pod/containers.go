package pod

import (
	"iter"

	corev1 "k8s.io/api/core/v1"
)

// allContainers yields a Pod's init containers, and then the others.
func allContainers(spec *corev1.PodSpec) iter.Seq[*corev1.Container] {
	return pointers(spec.InitContainers, spec.Containers)
}

func allStatuses(pod *corev1.Pod) iter.Seq[*corev1.ContainerStatus] {
	return pointers(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

func pointers[T any](lists ...[]T) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, list := range lists {
			for i := range list {
				if !yield(&list[i]) {
					return
				}
			}
		}
	}
}

// named returns the container of that name that runs for the Pod's whole life, or nil.
func named(spec *corev1.PodSpec, name string) *corev1.Container {
	for container := range pointers(spec.Containers) {
		if container.Name == name {
			return container
		}
	}
	for container := range pointers(spec.InitContainers) {
		if container.Name == name && container.RestartPolicy != nil && *container.RestartPolicy == corev1.ContainerRestartPolicyAlways {
			return container
		}
	}
	return nil
}

// Container is the status of the named container. It is empty until the kubelet has reported one.
func Container(pod *corev1.Pod, name string) *corev1.ContainerStatus {
	for status := range allStatuses(pod) {
		if status.Name == name {
			return status
		}
	}
	return &corev1.ContainerStatus{Name: name}
}
