package localcluster

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// report writes the sandbox's state into the Pod's status.
func (b *sandbox) report(pod *corev1.Pod) {
	status := &pod.Status
	status.Phase, status.ObservedGeneration = b.phase(), pod.Generation
	status.StartTime = cmp.Or(status.StartTime, new(now()))
	status.HostIP, status.HostIPs = Loopback, []corev1.HostIP{{IP: Loopback}}
	status.PodIP, status.PodIPs = Loopback, []corev1.PodIP{{IP: Loopback}}
	status.InitContainerStatuses, status.ContainerStatuses = statuses(b.inits), statuses(b.mains)
	for i, c := range b.inits {
		if !c.sidecar {
			status.InitContainerStatuses[i].Ready = c.hasSucceeded()
		}
	}

	setCondition(pod, corev1.PodScheduled, true, "", "")
	setCondition(pod, corev1.PodReadyToStartContainers, !isTerminal(pod), "", "")
	if every(b.inits, (*container).letsNextStart) {
		setCondition(pod, corev1.PodInitialized, true, "", "")
	} else {
		setCondition(pod, corev1.PodInitialized, false, "ContainersNotInitialized", "")
	}
	b.reportReadiness(pod)
	b.reportResize(pod)
	if b.evicted.Load() && isTerminal(pod) {
		status.Phase, status.Reason, status.Message = corev1.PodFailed, "Evicted", "The node was low on resource: memory."
		setCondition(pod, corev1.DisruptionTarget, true, corev1.PodReasonTerminationByKubelet, status.Message)
	}
}

func (b *sandbox) phase() corev1.PodPhase {
	ended := !b.endingSince.IsZero() && !slices.ContainsFunc(b.all(), (*container).isAlive)
	switch {
	case ended && every(b.mains, (*container).hasSucceeded):
		return corev1.PodSucceeded
	case ended:
		return corev1.PodFailed
	case every(b.mains, (*container).hasRun):
		return corev1.PodRunning
	default:
		return corev1.PodPending
	}
}

func statuses(containers []*container) (list []corev1.ContainerStatus) {
	for _, c := range containers {
		status := c.status
		if c.hasRun() {
			status.Resources, status.AllocatedResources = &c.spec.Resources, c.spec.Resources.Requests
		}
		// The client decodes the server's answer into whatever the Pod points to.
		list = append(list, *status.DeepCopy())
	}
	return list
}

func (b *sandbox) reportReadiness(pod *corev1.Pod) {
	var unready []string
	for _, c := range b.all() {
		if !c.status.Ready && (c.sidecar || slices.Contains(b.mains, c)) {
			unready = append(unready, c.status.Name)
		}
	}
	var reason, message string
	switch {
	case pod.Status.Phase == corev1.PodSucceeded:
		reason = "PodCompleted"
	case pod.Status.Phase == corev1.PodFailed:
		reason = "PodFailed"
	case len(unready) > 0:
		reason, message = "ContainersNotReady", fmt.Sprintf("containers with unready status: %v", unready)
	}
	setCondition(pod, corev1.ContainersReady, reason == "", reason, message)

	for _, gate := range pod.Spec.ReadinessGates {
		if c := condition(pod, gate.ConditionType); reason == "" && (c == nil || c.Status != corev1.ConditionTrue) {
			reason, message = "ReadinessGatesNotReady", fmt.Sprintf("the readiness gate %q is not True", gate.ConditionType)
		}
	}
	setCondition(pod, corev1.PodReady, reason == "", reason, message)
}

func (b *sandbox) reportResize(pod *corev1.Pod) {
	for _, c := range b.all() {
		if c.infeasible != nil {
			setCondition(pod, corev1.PodResizePending, true, corev1.PodReasonInfeasible, c.infeasible.Error())
			return
		}
	}
	pod.Status.Conditions = slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == corev1.PodResizePending })
}

func condition(pod *corev1.Pod, name corev1.PodConditionType) *corev1.PodCondition {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == name }); i >= 0 {
		return &pod.Status.Conditions[i]
	}
	return nil
}

func setCondition(pod *corev1.Pod, name corev1.PodConditionType, holds bool, reason, message string) (changed bool) {
	if condition(pod, name) == nil {
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: name})
	}
	c := condition(pod, name)
	before, status := *c, corev1.ConditionFalse
	if holds {
		status = corev1.ConditionTrue
	}
	if c.Status != status {
		c.Status, c.LastTransitionTime = status, now()
	}
	c.Reason, c.Message, c.ObservedGeneration = reason, message, pod.Generation
	return *c != before
}
