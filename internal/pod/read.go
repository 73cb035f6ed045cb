package pod

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Cause says why a Pod is not ready, or why it is over.
type Cause struct{ Reason, Message string }

// ProcessID identifies the container's process, if one is running.
func ProcessID(container *corev1.ContainerStatus) string {
	if container.State.Running == nil {
		return ""
	}
	return cmp.Or(container.ContainerID, fmt.Sprint("restart-", container.RestartCount))
}

// LastExit is how the container's latest finished process ended, or nil.
func LastExit(container *corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(container.State.Terminated, container.LastTerminationState.Terminated)
}

// ExitCause words an exit.
func ExitCause(name string, exit *corev1.ContainerStateTerminated) Cause {
	reason := cmp.Or(exit.Reason, "Exited")
	return Cause{reason, fmt.Sprintf("container %s exited with code %d (%s)", name, exit.ExitCode, reason)}
}

// IsReady reports whether the Pod's own Ready condition is True.
func IsReady(pod *corev1.Pod) bool {
	return condition(pod, corev1.PodReady).Status == corev1.ConditionTrue
}

// Trouble is what a person should know about a Pod that is not ready. It is empty for one that is
// only starting.
func Trouble(pod *corev1.Pod) Cause {
	if c := condition(pod, corev1.PodScheduled); pod.Spec.NodeName == "" && c.Status == corev1.ConditionFalse {
		return Cause{c.Reason, cmp.Or(c.Message, c.Reason)}
	}
	for container := range allStatuses(pod) {
		if cause := containerTrouble(container); cause.Reason != "" {
			return cause
		}
	}
	return Cause{}
}

func containerTrouble(container *corev1.ContainerStatus) Cause {
	waiting, exit := cmp.Or(container.State.Waiting, &corev1.ContainerStateWaiting{}), LastExit(container)
	crashed := exit != nil && exit.ExitCode != 0
	backingOff := waiting.Reason == "CrashLoopBackOff"
	switch {
	case container.RestartCount >= 2 && crashed && (backingOff || container.State.Terminated != nil):
		return Cause{v1alpha1.ReasonCrashLoop, ExitCause(container.Name, exit).Message + ", and keeps crashing"}
	case container.RestartCount >= 2 && exit == nil && backingOff:
		return Cause{v1alpha1.ReasonCrashLoop, "container " + container.Name + " keeps crashing"}
	case exit != nil && (backingOff || crashed && container.State.Terminated != nil):
		return ExitCause(container.Name, exit)
	// The kubelet alternates between these two, which would cost a write each time.
	case waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff":
		return Cause{"ImagePullBackOff", fmt.Sprintf("container %s cannot pull image %s (ImagePullBackOff)", container.Name, container.Image)}
	case waiting.Reason != "" && waiting.Reason != "ContainerCreating" && waiting.Reason != "PodInitializing":
		return Cause{waiting.Reason, fmt.Sprintf("container %s cannot start (%s): %s", container.Name, waiting.Reason, waiting.Message)}
	}
	return Cause{}
}

// Unreadiness is the Pod's own account of why it is not ready.
func Unreadiness(pod *corev1.Pod) Cause {
	c := condition(pod, corev1.PodReady)
	return Cause{cmp.Or(c.Reason, "PodNotReady"), cmp.Or(c.Message, "the Pod is not ready")}
}

func condition(pod *corev1.Pod, name corev1.PodConditionType) corev1.PodCondition {
	for _, c := range pod.Status.Conditions {
		if c.Type == name {
			return c
		}
	}
	return corev1.PodCondition{}
}
