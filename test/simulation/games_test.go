package simulation

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	readyGate = "ready"
	emptyGate = "empty"
)

// Builds behave as their image's name says.
const (
	good     = "good"
	slow     = "slow"
	flaky    = "flaky"
	hanging  = "hanging"
	crashing = "crashing"
)

func buildOf(image string) string {
	build, _, _ := strings.Cut(image, ":")
	return build
}

// A game is one process in a Pod.
type game struct {
	name, image string
	running     bool
	// inMatch is the truth that Squadron must respect and cannot see.
	inMatch bool
	matches int
}

// podWritten is the kubelet.
func (w *world) podWritten(before, after *corev1.Pod) {
	w.tryEviction(after)
	switch {
	case after == nil:
		delete(w.games, before.Name)
	case before == nil:
		w.start(after.Name, w.upTo(3*time.Second))
		if w.servers.truth.byName[after.Name] == nil {
			w.collect(after.Name)
		}
	case before.Spec.Containers[0].Image != after.Spec.Containers[0].Image:
		w.checkNoMatch(after.Name, "had its image swapped")
		w.start(after.Name, w.upTo(3*time.Second))
	}
}

func (w *world) collect(name string) {
	delete(w.games, name)
	w.after(w.upTo(10*time.Second), func() {
		if p := w.pods.truth.byName[name]; p != nil {
			w.pods.replace(p, nil)
		}
	})
}

func (w *world) start(name string, delay time.Duration) {
	g := &game{name: name, image: w.pods.truth.byName[name].Spec.Containers[0].Image}
	w.games[name] = g
	build := buildOf(g.image)
	if build == slow {
		delay += w.upTo(40 * time.Second)
	}
	w.while(g, delay, func() {
		g.running = true
		w.report(g, corev1.PodRunning, build != hanging, func(c *corev1.ContainerStatus) {
			if c.ContainerID != "" {
				c.RestartCount++
			}
			c.ContainerID = fmt.Sprint("process-", w.serial)
			c.State = corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: w.stamp()}}
		})
		if build == crashing || build == flaky && w.chance(10) {
			w.while(g, w.upTo(time.Second), func() { w.crash(g) })
		} else {
			w.while(g, time.Second+w.upTo(time.Second), func() { w.greet(g) })
		}
	})
}

// greet is a game's first word. One that starts out of service has no match to finish.
func (w *world) greet(g *game) {
	w.speak(g, readyGate)
	if server := w.servers.truth.byName[g.name]; server != nil && !server.InService() {
		w.speak(g, emptyGate)
	}
}

// while runs something later, if the game's process is still the Pod's by then.
func (w *world) while(g *game, delay time.Duration, run func()) {
	w.after(delay, func() {
		if w.games[g.name] == g {
			run()
		}
	})
}

func (w *world) stamp() metav1.Time { return metav1.NewTime(w.now.Truncate(time.Second)) }

func (w *world) report(g *game, phase corev1.PodPhase, ready bool, edit func(*corev1.ContainerStatus)) {
	w.editPod(g.name, func(p *corev1.Pod) {
		c := corev1.ContainerStatus{Name: v1alpha1.DefaultGameContainer}
		if len(p.Status.ContainerStatuses) > 0 {
			c = p.Status.ContainerStatuses[0]
		}
		edit(&c)
		if p.Spec.NodeName == "" {
			p.Spec.NodeName = w.schedule()
		}
		p.Status = corev1.PodStatus{
			Phase: phase, PodIP: "192.0.2.1", ContainerStatuses: []corev1.ContainerStatus{c},
			Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionStatus(v1alpha1.StatusOf(ready))}},
		}
	})
}

func (w *world) crash(g *game) {
	g.running = false
	w.lose()
	exit := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1, FinishedAt: w.stamp()}}
	if w.pods.truth.byName[g.name].Spec.RestartPolicy == corev1.RestartPolicyNever {
		w.report(g, corev1.PodFailed, false, func(c *corev1.ContainerStatus) { c.State = exit })
		return
	}
	var restarts int32
	w.report(g, corev1.PodRunning, false, func(c *corev1.ContainerStatus) {
		c.State, c.LastTerminationState = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "CrashLoopBackOff"}}, exit
		restarts = c.RestartCount
	})
	w.start(g.name, 5*time.Second<<min(restarts, 7))
}

func (w *world) editStatus(server *v1alpha1.GameServer, edit func(*v1alpha1.GameServerStatus)) {
	next := *server
	next.Status = *server.Status.DeepCopy()
	edit(&next.Status)
	next.RefreshReady(w.now)
	if server.IsServing() && !next.IsServing() || server.IsAvailable() && !next.IsAvailable() {
		w.lose()
	}
	w.servers.replace(server, &next)
}

// speak sets one of the server's conditions, as the game's sidecar would.
func (w *world) speak(g *game, name v1alpha1.GameServerConditionType) {
	server := w.servers.truth.byName[g.name]
	if server == nil || !g.running || name != v1alpha1.GameServerShutdown && len(server.Spec.DeletableGates) == 0 {
		return
	}
	w.editStatus(server, func(status *v1alpha1.GameServerStatus) {
		status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: v1alpha1.ConditionTrue, Source: v1alpha1.SourceGame}, w.now)
		status.Condition(name).LastProbeTime = w.stamp()
	})
}

// serverWritten is the game's watch on its server, and the matchmaker's.
func (w *world) serverWritten(before, after *v1alpha1.GameServer) {
	if after == nil {
		w.checkNoMatch(before.Name, "was deleted")
		w.collect(before.Name)
		return
	}
	if before == nil {
		return
	}
	w.account(before, after)
	g := w.games[after.Name]
	if g == nil || !g.running || buildOf(g.image) == crashing {
		return
	}
	switch {
	case before.InService() && !after.InService() && !g.inMatch:
		w.while(g, w.upTo(2*time.Second), func() { w.speak(g, emptyGate) })
	case !before.IsAvailable() && after.IsAvailable() && g.matches < 2 && w.chance(w.busyness):
		w.while(g, w.upTo(pick(w.clock, 20*time.Second, 3*time.Minute)), func() { w.play(g) })
	}
}

func (w *world) play(g *game) {
	server := w.servers.truth.byName[g.name]
	if !w.faults || !g.running || g.inMatch || !server.IsAvailable() || !w.allocator && len(server.Spec.DeletableGates) == 0 {
		return
	}
	g.inMatch = true
	g.matches++
	w.matches++
	if w.allocator {
		w.allocations++
		if server.Status.IsTrue(v1alpha1.GameServerEvictable) {
			w.rejoin(g.name)
		}
		w.editStatus(server, func(status *v1alpha1.GameServerStatus) {
			status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, Time: metav1.NewMicroTime(w.now)}
		})
	}
	w.while(g, w.upTo(pick(w.clock, time.Minute, 20*time.Minute)), func() { w.endMatch(g) })
}

func (w *world) endMatch(g *game) {
	g.inMatch = false
	switch server := w.servers.truth.byName[g.name]; {
	case len(server.Spec.DeletableGates) > 0 && (w.singleUse || !server.InService()):
		w.speak(g, emptyGate)
	case w.singleUse:
		w.speak(g, v1alpha1.GameServerShutdown)
	case server.IsAllocated():
		w.editStatus(server, func(status *v1alpha1.GameServerStatus) { status.Allocation = nil })
	}
}
