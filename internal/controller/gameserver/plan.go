package gameserver

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
	"github.com/squadron-dev/squadron/internal/status"
)

// slowStart is how long a placed Pod may take to start before that is worth a write of its own.
const slowStart = 15 * time.Second

// An Observation is all that the plan for one server rests on.
type Observation struct {
	Server *v1alpha1.GameServer
	// Pod is the server's own Pod. It is nil only if there surely is none, or never was one.
	Pod *corev1.Pod
	// NameTaken is set while some other Pod has the server's name.
	NameTaken bool
	// NodeAddress is where players reach the Pod's node.
	NodeAddress string
	// NodeDeleted is set if the Pod's node surely no longer exists.
	NodeDeleted bool
	// Service has the name of the server's Service, and may be someone else's.
	Service *corev1.Service
	Now     time.Time
}

// Steps are what to do about one server.
type Steps struct {
	CreatePod, DeletePod bool
	UpdatePod            *pod.Update
	CreateService        *corev1.Service
	// MarkPod and MarkService restore the labels without which the cache does not hear of them.
	MarkPod, MarkService, DeleteService bool
	// Release takes Carrier's finalizer off the server.
	Release bool
	// Server is a copy of the server, with the status that it should have.
	Server      *v1alpha1.GameServer
	LookAgainIn time.Duration
}

// Plan chooses the next steps for a server from what was seen, and from nothing else.
func Plan(seen Observation) Steps {
	next := *seen.Server
	next.Status = *seen.Server.Status.DeepCopy()
	steps := Steps{Server: &next}
	switch {
	case next.DeletionTimestamp != nil && slices.Contains(next.Finalizers, v1alpha1.CarrierFinalizer):
		steps.Release = true
		return steps
	case !next.IsLive():
		// A server without a set stays for its owner to read, but its game must not play on.
		steps.DeletePod = next.HasEnded() && !inherit.InSet(&next) && seen.Pod != nil && seen.Pod.DeletionTimestamp == nil && gameOf(seen).State.Running != nil
	case seen.Pod != nil:
		steps.follow(seen)
		if limit := next.NextLimit(); limit != nil && next.IsLive() {
			steps.LookAgainIn = due.Sooner(steps.LookAgainIn, limit.At.Sub(seen.Now))
		}
	case hasHadPod(&next):
		steps.end(podDeleted, seen.Now)
	case next.Spec.TemplateError != "":
		steps.Refuse(next.Spec.TemplateError, seen.Now)
	case seen.NameTaken:
		steps.awaitName(seen.Now)
	default:
		steps.CreatePod = true
	}
	steps.MarkPod = seen.Pod != nil && seen.Pod.Labels[v1alpha1.RoleLabel] != v1alpha1.RoleGameServer
	steps.planService(seen)
	next.RefreshReady(seen.Now)
	return steps
}

const reasonNameTaken = "PodNameTaken"

// nameRecheck paces the wait for a name. The cache holds only servers' Pods, so any other goes unheard.
const nameRecheck = 5 * time.Second

func (s *Steps) awaitName(now time.Time) {
	s.setPodReady(false, pod.Cause{Reason: reasonNameTaken, Message: "waiting for another Pod of this name to go"}, now)
	s.LookAgainIn = nameRecheck
}

func hasHadPod(server *v1alpha1.GameServer) bool {
	reason := server.PodReason()
	return server.Status.Condition(v1alpha1.GameServerPodReady) != nil && reason != v1alpha1.ReasonPodRefused && reason != reasonNameTaken ||
		server.Status.NodeName != ""
}

// follow brings the status into line with the Pod's present state.
func (s *Steps) follow(seen Observation) {
	next, now := &s.Server.Status, seen.Now
	trouble := pod.Trouble(seen.Pod)
	over := howItEnded(seen)
	if over == nil && trouble.Reason == "" && isUneventful(seen.Server, seen.Pod) {
		// Each server is allowed one status write on its way up, and that is best spent once it runs.
		if len(seen.Pod.Status.ContainerStatuses) == 0 {
			return
		}
		if s.LookAgainIn = seen.Pod.CreationTimestamp.Add(slowStart).Sub(now); s.LookAgainIn > 0 {
			return
		}
		s.LookAgainIn = 0
	}

	next.NodeName = seen.Pod.Spec.NodeName
	next.Address = cmp.Or(seen.Pod.Status.PodIP, next.Address)
	next.LoadBalancerStatus = ports.Publish(next.LoadBalancerStatus, &s.Server.Spec, pod.Mappings(seen.Pod), seen.NodeAddress)
	if over != nil {
		s.end(*over, now)
		return
	}
	next.State = stateOf(seen.Pod.Status.Phase)
	game := pod.Container(seen.Pod, seen.Server.Spec.GameContainer())
	forgetEarlierProcess(s.Server, game, now)

	switch {
	case s.update(seen):
		cause := pod.Cause{Reason: v1alpha1.ReasonUpdating, Message: cmp.Or(trouble.Message, "the Pod is being updated in place")}
		s.setPodReady(false, cause, now)
	case s.Server.IsOutFor(v1alpha1.ConstraintNodeLost):
		s.setPodReady(false, pod.Cause{Reason: v1alpha1.ConstraintNodeLost, Message: "node " + next.NodeName + " is not responding"}, now)
	// A Pod's Ready condition can trail the exit of its container.
	case pod.IsReady(seen.Pod) && game.State.Terminated == nil && game.State.Waiting == nil:
		s.setPodReady(true, pod.Cause{}, now)
	default:
		s.setPodReady(false, cmp.Or(trouble, pod.Unreadiness(seen.Pod)), now)
	}
}

func isUneventful(server *v1alpha1.GameServer, p *corev1.Pod) bool {
	// Every Pod has an address while its sidecar starts, and the game follows in a moment.
	return stateOf(p.Status.Phase) == v1alpha1.GameServerStarting && (p.Status.PodIP == "" || pod.OnlySidecarInitializes(&server.Spec)) &&
		server.Status.Condition(v1alpha1.GameServerPodReady) == nil && server.Generation == 1
}

func stateOf(phase corev1.PodPhase) v1alpha1.GameServerState {
	switch phase {
	case corev1.PodPending, "":
		return v1alpha1.GameServerStarting
	case corev1.PodRunning:
		return v1alpha1.GameServerRunning
	default:
		return v1alpha1.GameServerUnknown
	}
}

// Refuse records why the server can have no Pod.
func (s *Steps) Refuse(cause string, now time.Time) {
	s.setPodReady(false, pod.Cause{Reason: v1alpha1.ReasonPodRefused, Message: cause}, now)
}

func (s *Steps) setPodReady(ready bool, cause pod.Cause, now time.Time) {
	s.Server.Status.SetCondition(v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerPodReady, Status: v1alpha1.StatusOf(ready), Reason: cause.Reason, Message: status.Clip(cause.Message),
	}, now)
}
