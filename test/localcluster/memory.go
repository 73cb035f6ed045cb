package localcluster

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Behavior is how an in-memory container acts. The zero value starts at once, is ready, and exits
// with 0 as soon as it is asked to.
type Behavior struct {
	// PullFails keeps the container from starting.
	PullFails bool
	// StartDelay is the time spent in ContainerCreating.
	StartDelay time.Duration
	// NotReady keeps the running container from being ready.
	NotReady bool
	// Crashes makes the container exit with 1 each time that it has run for CrashAfter.
	Crashes    bool
	CrashAfter time.Duration
	// Linger is how long the container takes to exit when asked. The grace period still applies.
	Linger time.Duration
	// ResizeInfeasible refuses any change of resources.
	ResizeInfeasible bool
}

// Memory is a Runtime whose containers exist only as status. A change of Behavior applies at once to
// containers that have started, so a test can hold a Pod with a long delay and then let it go.
// The zero value is ready to use.
type Memory struct {
	mu      sync.Mutex
	byImage map[string]Behavior
	byPod   map[client.ObjectKey]Behavior
	tasks   map[*memoryTask]bool
}

// SetImage sets the behavior of all containers with this image.
func (m *Memory) SetImage(image string, behavior Behavior) {
	m.change(func() { m.byImage[image] = behavior })
}

// SetPod sets the behavior of a Pod's containers, other than its init containers and sidecars, and
// outranks SetImage. The Pod need not exist yet.
func (m *Memory) SetPod(pod client.ObjectKey, behavior Behavior) {
	m.change(func() { m.byPod[pod] = behavior })
}

// Exit makes a container exit with this code. It fails if the container is not running.
func (m *Memory) Exit(pod client.ObjectKey, container string, code int32) error {
	err := fmt.Errorf("container %q of Pod %s is not running", container, pod)
	m.change(func() {
		for t := range m.tasks {
			if t.pod == pod && t.name == container {
				t.exit(code)
				err = nil
			}
		}
	})
	return err
}

func (m *Memory) lock() {
	m.mu.Lock()
	if m.tasks == nil {
		m.byImage, m.byPod, m.tasks = map[string]Behavior{}, map[client.ObjectKey]Behavior{}, map[*memoryTask]bool{}
	}
}

func (m *Memory) change(edit func()) {
	m.lock()
	defer m.mu.Unlock()
	edit()
	for t := range m.tasks {
		if behavior := t.wantedBehavior(); behavior != t.behavior {
			t.behavior = behavior
			t.changed()
		}
	}
}

// Start implements Runtime.
func (m *Memory) Start(pod *corev1.Pod, spec *corev1.Container, changed func()) (Task, error) {
	m.lock()
	defer m.mu.Unlock()
	t := &memoryTask{
		memory: m, changed: changed, createdAt: time.Now(),
		pod: client.ObjectKeyFromObject(pod), name: spec.Name, image: spec.Image,
		init: slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == spec.Name }),
	}
	t.completes = t.init && !isSidecar(spec)
	if t.behavior = t.wantedBehavior(); t.behavior.PullFails {
		return nil, fmt.Errorf("failed to pull image %q: not found", spec.Image)
	}
	m.tasks[t] = true
	return t, nil
}

// memoryTask is guarded by its Memory's lock.
type memoryTask struct {
	memory          *Memory
	changed         func()
	pod             client.ObjectKey
	name, image     string
	init, completes bool

	behavior                           Behavior
	createdAt, startedAt, terminatedAt time.Time
	alarm                              *time.Timer
	end                                TaskState
}

func (t *memoryTask) wantedBehavior() Behavior {
	if behavior, ok := t.memory.byPod[t.pod]; ok && !t.init {
		return behavior
	}
	return t.memory.byImage[t.image]
}

func (t *memoryTask) State() TaskState {
	t.memory.lock()
	defer t.memory.mu.Unlock()
	if t.alarm != nil {
		t.alarm.Stop()
	}
	var next time.Duration
	// passed also notes when to look again, if the time has not come.
	passed := func(since time.Time, d time.Duration) bool {
		left := d - time.Since(since)
		if left > 0 && (next == 0 || left < next) {
			next = left
		}
		return left <= 0
	}
	if t.startedAt.IsZero() && passed(t.createdAt, t.behavior.StartDelay) {
		t.startedAt = time.Now()
	}
	creating := t.startedAt.IsZero()
	switch {
	case !t.terminatedAt.IsZero() && passed(t.terminatedAt, t.behavior.Linger):
		t.exit(0)
	case creating:
	case t.behavior.Crashes && passed(t.startedAt, t.behavior.CrashAfter):
		t.exit(1)
	case t.completes && !t.behavior.Crashes:
		t.exit(0)
	}
	if t.end.Exited {
		return t.end
	}
	if next > 0 {
		t.alarm = time.AfterFunc(next, t.changed)
	}
	return TaskState{Creating: creating, NotReady: t.behavior.NotReady}
}

func (t *memoryTask) Terminate() {
	t.memory.lock()
	defer t.memory.mu.Unlock()
	t.terminatedAt = time.Now()
}

func (t *memoryTask) Kill() {
	t.memory.lock()
	defer t.memory.mu.Unlock()
	t.exit(exitKilled)
}

func (t *memoryTask) Resize(corev1.ResourceRequirements) error {
	t.memory.lock()
	defer t.memory.mu.Unlock()
	if t.behavior.ResizeInfeasible {
		return errors.New("the node does not have enough capacity")
	}
	return nil
}

func (t *memoryTask) exit(code int32) {
	if !t.end.Exited {
		t.end = TaskState{Exited: true, ExitCode: code}
		delete(t.memory.tasks, t)
		t.changed()
	}
}
