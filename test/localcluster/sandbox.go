package localcluster

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// sandbox is a Pod's containers on its node.
type sandbox struct {
	uid types.UID
	// inits and mains are in the order of the Pod's spec.
	inits, mains []*container
	evicted      atomic.Bool
	endingSince  time.Time
	// replacedVersion is the resourceVersion over which status was last written. A cache that still
	// shows it is behind.
	replacedVersion string
}

func newSandbox(pod *corev1.Pod, runtime Runtime, wake func()) *sandbox {
	box := &sandbox{uid: pod.UID}
	for _, spec := range pod.Spec.InitContainers {
		c := newContainer(&spec, pod.Spec.RestartPolicy, runtime, wake)
		if c.sidecar = isSidecar(&spec); c.sidecar {
			c.policy = corev1.RestartPolicyAlways
		} else if c.policy == corev1.RestartPolicyAlways {
			c.policy = corev1.RestartPolicyOnFailure
		}
		box.inits = append(box.inits, c)
	}
	for _, spec := range pod.Spec.Containers {
		box.mains = append(box.mains, newContainer(&spec, pod.Spec.RestartPolicy, runtime, wake))
	}
	return box
}

func isSidecar(spec *corev1.Container) bool {
	return spec.RestartPolicy != nil && *spec.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// sync brings the containers one step closer to the Pod's spec.
func (b *sandbox) sync(pod *corev1.Pod) {
	if !b.isEnding(pod) {
		b.run(pod)
	}
	if b.isEnding(pod) {
		b.stop(pod)
	}
}

func (b *sandbox) run(pod *corev1.Pod) {
	for i, c := range b.inits {
		if c.run(pod, &pod.Spec.InitContainers[i]); !c.letsNextStart() {
			return
		}
	}
	for i, c := range b.mains {
		c.run(pod, &pod.Spec.Containers[i])
	}
}

// stop ends the containers within one grace period, the sidecars last.
func (b *sandbox) stop(pod *corev1.Pod) {
	if b.endingSince.IsZero() {
		b.endingSince = time.Now()
	}
	if b.evicted.Load() {
		b.kill()
	}
	for _, group := range [][]*container{b.mains, b.inits} {
		for _, c := range group {
			c.stop(b.endingSince.Add(gracePeriod(pod)))
		}
		if slices.ContainsFunc(group, (*container).isAlive) {
			return
		}
	}
	for _, c := range b.all() {
		c.settle()
	}
}

func (b *sandbox) kill() {
	for _, c := range b.all() {
		if c.isAlive() {
			c.task.Kill()
		}
	}
}

func (b *sandbox) isEnding(pod *corev1.Pod) bool {
	initFailed := slices.ContainsFunc(b.inits, func(c *container) bool { return c.isFinished() && !c.hasSucceeded() })
	return pod.DeletionTimestamp != nil || b.evicted.Load() || initFailed || every(b.mains, (*container).isFinished)
}

func (b *sandbox) all() []*container { return slices.Concat(b.inits, b.mains) }

func gracePeriod(pod *corev1.Pod) time.Duration {
	return time.Duration(*cmp.Or(pod.DeletionGracePeriodSeconds, pod.Spec.TerminationGracePeriodSeconds)) * time.Second
}

func every(containers []*container, holds func(*container) bool) bool {
	return !slices.ContainsFunc(containers, func(c *container) bool { return !holds(c) })
}
