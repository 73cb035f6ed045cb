package localcluster

import corev1 "k8s.io/api/core/v1"

// Runtime runs containers.
type Runtime interface {
	// Start starts one of the Pod's containers, and calls changed whenever its State may have changed.
	// An error is reported as a failed pull.
	Start(pod *corev1.Pod, spec *corev1.Container, changed func()) (Task, error)
}

// Task is one run of a container.
type Task interface {
	State() TaskState
	// Terminate asks the task to exit.
	Terminate()
	// Kill ends the task before it returns.
	Kill()
	// Resize gives the task new resources. An error means that the resize is infeasible.
	Resize(corev1.ResourceRequirements) error
}

// TaskState is how a task is doing. The zero value is running and ready.
type TaskState struct {
	Creating bool
	NotReady bool
	Exited   bool
	ExitCode int32
}

// exitKilled is the exit code after SIGKILL.
const exitKilled = 137
