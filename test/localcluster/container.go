package localcluster

import (
	"crypto/rand"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// As on a real node the first restart is immediate, but the later waits are much shorter.
const (
	firstBackOff  = 500 * time.Millisecond
	maxBackOff    = 15 * time.Second
	forgivenAfter = 30 * time.Second
)

// container is one of a Pod's containers, through all its restarts.
type container struct {
	runtime Runtime
	wake    func()
	policy  corev1.RestartPolicy
	sidecar bool

	status corev1.ContainerStatus
	// spec is that of the latest attempt to start, with any resize since.
	spec       *corev1.Container
	task       Task
	pullErr    error
	infeasible error

	// killer is set while the task has been asked to exit.
	killer  *time.Timer
	backOff time.Duration
	retryAt time.Time
}

func newContainer(spec *corev1.Container, policy corev1.RestartPolicy, runtime Runtime, wake func()) *container {
	c := &container{runtime: runtime, wake: wake, policy: policy, spec: spec}
	c.status = corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, Started: new(false)}
	c.wait("PodInitializing", "")
	return c
}

// run keeps the container running as its spec and its restart policy say.
func (c *container) run(pod *corev1.Pod, spec *corev1.Container) {
	// A container that is stopped for a change gets one start, whatever its policy.
	replacing := c.killer != nil
	c.observe()
	if c.isAlive() {
		if !replacing && c.follow(spec) {
			c.stop(time.Now().Add(gracePeriod(pod)))
			replacing = true
		}
		if c.isAlive() {
			return
		}
	}
	if replacing || spec.Image != c.spec.Image {
		c.backOff, c.retryAt = 0, time.Time{}
	}
	switch {
	case c.isFinished() && !replacing:
	case !time.Now().Before(c.retryAt):
		c.start(pod, spec)
	case c.pullErr != nil:
		c.wait("ImagePullBackOff", fmt.Sprintf("Back-off pulling image %q: %v", spec.Image, c.pullErr))
	default:
		c.wait("CrashLoopBackOff", fmt.Sprintf("back-off restarting failed container=%s pod=%s", spec.Name, pod.Name))
	}
}

// follow applies what can change in a running container, and reports whether it must restart for the rest.
func (c *container) follow(spec *corev1.Container) (restart bool) {
	restart, c.infeasible = spec.Image != c.spec.Image, nil
	had, wants := c.spec.Resources, spec.Resources
	if restart || equality.Semantic.DeepEqual(had, wants) {
		return restart
	}
	if c.infeasible = c.task.Resize(wants); c.infeasible != nil {
		return false
	}
	c.spec = spec.DeepCopy()
	return slices.ContainsFunc(spec.ResizePolicy, func(p corev1.ContainerResizePolicy) bool {
		name := p.ResourceName
		return p.RestartPolicy == corev1.RestartContainer &&
			(!had.Requests[name].Equal(wants.Requests[name]) || !had.Limits[name].Equal(wants.Limits[name]))
	})
}

func (c *container) start(pod *corev1.Pod, spec *corev1.Container) {
	had := c.spec.Resources
	c.spec = spec.DeepCopy()
	task, err := c.runtime.Start(pod, c.spec, c.wake)
	if c.pullErr = err; err != nil {
		c.spec.Resources = had
		if !c.isFinished() {
			c.wait("ErrImagePull", err.Error())
			c.backOff = max(c.backOff, firstBackOff)
			c.delayRetry()
		}
		return
	}
	// A restart is no way round a resize that does not fit.
	if !equality.Semantic.DeepEqual(had, spec.Resources) {
		if c.infeasible = task.Resize(spec.Resources); c.infeasible != nil {
			c.spec.Resources = had
		}
	}
	c.task = task
	c.wait("ContainerCreating", "")
	c.observe()
}

// stop asks the task to exit, and kills it at the deadline.
func (c *container) stop(deadline time.Time) {
	if !c.isAlive() {
		return
	}
	if c.killer == nil {
		c.task.Terminate()
		c.killer = time.AfterFunc(time.Until(deadline), c.task.Kill)
	} else {
		c.killer.Reset(time.Until(deadline))
	}
	c.observe()
}

// observe copies the task's state into the status.
func (c *container) observe() {
	if !c.isAlive() {
		return
	}
	state, status := c.task.State(), &c.status
	if state.Creating {
		return
	}
	if status.State.Running == nil {
		if c.hasRun() {
			status.RestartCount++
		}
		status.ContainerID, status.Image, status.ImageID = "simulated://"+rand.Text(), c.spec.Image, "simulated://"+c.spec.Image
		status.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: now()}}
	}
	status.Ready, status.Started = !state.Exited && !state.NotReady, new(!state.Exited)
	if !state.Exited {
		return
	}

	end := &corev1.ContainerStateTerminated{
		ExitCode: state.ExitCode, Reason: "Completed", ContainerID: status.ContainerID,
		StartedAt: status.State.Running.StartedAt, FinishedAt: now(),
	}
	if end.ExitCode != 0 {
		end.Reason = "Error"
	}
	if c.killer != nil {
		c.killer.Stop()
	}
	if time.Since(end.StartedAt.Time) > forgivenAfter {
		c.backOff = 0
	}
	status.State, c.task, c.killer = corev1.ContainerState{Terminated: end}, nil, nil
	c.delayRetry()
}

func (c *container) delayRetry() {
	c.retryAt = time.Now().Add(c.backOff)
	time.AfterFunc(c.backOff, c.wake)
	c.backOff = min(max(2*c.backOff, firstBackOff), maxBackOff)
}

func (c *container) wait(reason, message string) {
	if c.status.State.Terminated != nil {
		c.status.LastTerminationState = c.status.State
	}
	c.status.State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

// settle gives a container that was waiting when its Pod ended a final state.
func (c *container) settle() {
	switch {
	case c.status.State.Waiting == nil:
	case c.hasRun():
		c.status.State, c.status.LastTerminationState = c.status.LastTerminationState, corev1.ContainerState{}
	default:
		c.status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: exitKilled, Reason: "ContainerStatusUnknown"}}
	}
}

func (c *container) isAlive() bool { return c.task != nil }

func (c *container) hasRun() bool { return c.status.ContainerID != "" }

func (c *container) hasSucceeded() bool {
	return c.status.State.Terminated != nil && c.status.State.Terminated.ExitCode == 0
}

// isFinished reports whether the container has exited and its policy does not restart it.
func (c *container) isFinished() bool {
	return c.status.State.Terminated != nil &&
		(c.policy == corev1.RestartPolicyNever || c.policy == corev1.RestartPolicyOnFailure && c.hasSucceeded())
}

// letsNextStart reports whether an init container has done its part.
func (c *container) letsNextStart() bool {
	return c.sidecar && c.hasRun() || c.hasSucceeded()
}

// now is as coarse as the API server stores it, so that an unchanged status compares equal.
func now() metav1.Time { return metav1.Now().Rfc3339Copy() }
