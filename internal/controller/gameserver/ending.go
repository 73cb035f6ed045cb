package gameserver

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
)

// An ending is a final state and its cause.
type ending struct {
	state v1alpha1.GameServerState
	cause pod.Cause
}

var podDeleted = ending{v1alpha1.GameServerFailed, pod.Cause{Reason: "PodDeleted", Message: "the Pod was deleted"}}

// endings are the ways in which a server that has a Pod can be over. The first that applies counts.
var endings = []func(Observation) *ending{
	gameSaidSo, podIsGoing, podEnded, gameEndedForGood, nodeIsGone, gameLeftItsMatch, gameLeftWhileDraining, drainedWithoutSet,
	nodeRefusedResize, limitPassed,
}

func howItEnded(seen Observation) *ending {
	for _, check := range endings {
		if over := check(seen); over != nil {
			return over
		}
	}
	return nil
}

func (s *Steps) end(over ending, now time.Time) {
	s.Server.Status.State, s.Server.Status.ContainerID = over.state, ""
	s.setPodReady(false, over.cause, now)
}

func gameOf(seen Observation) *corev1.ContainerStatus {
	return pod.Container(seen.Pod, seen.Server.Spec.GameContainer())
}

func exited(game *corev1.ContainerStatus) *ending {
	exit := pod.LastExit(game)
	switch {
	case exit == nil:
		return &ending{v1alpha1.GameServerExited, pod.Cause{Reason: "Exited", Message: "container " + game.Name + " exited"}}
	case exit.ExitCode == 0:
		return &ending{v1alpha1.GameServerExited, pod.ExitCause(game.Name, exit)}
	default:
		return &ending{v1alpha1.GameServerFailed, pod.ExitCause(game.Name, exit)}
	}
}

// gameSaidSo ends a server on the word of its sidecar, which may write conditions but not the state.
func gameSaidSo(seen Observation) *ending {
	switch status := &seen.Server.Status; {
	case status.IsTrue(v1alpha1.GameServerUnhealthy):
		message := cmp.Or(status.Condition(v1alpha1.GameServerUnhealthy).Message, "the game is unhealthy")
		return &ending{v1alpha1.GameServerFailed, pod.Cause{Reason: string(v1alpha1.GameServerUnhealthy), Message: message}}
	case status.IsTrue(v1alpha1.GameServerShutdown):
		return &ending{v1alpha1.GameServerExited, pod.Cause{Reason: string(v1alpha1.GameServerShutdown), Message: "the game called Shutdown"}}
	default:
		return nil
	}
}

func podEnded(seen Observation) *ending {
	switch status := &seen.Pod.Status; {
	case status.Phase == corev1.PodSucceeded:
		return &ending{v1alpha1.GameServerExited, exited(gameOf(seen)).cause}
	case status.Phase != corev1.PodFailed:
		return nil
	case status.Reason != "":
		return &ending{v1alpha1.GameServerFailed, pod.Cause{Reason: status.Reason, Message: "the Pod failed (" + status.Reason + "): " + status.Message}}
	default:
		return &ending{v1alpha1.GameServerFailed, cmp.Or(pod.Trouble(seen.Pod), pod.Cause{Reason: "PodFailed", Message: "the Pod failed"})}
	}
}

// gameEndedForGood catches a game that will not restart, in a Pod that other containers keep running.
func gameEndedForGood(seen Observation) *ending {
	game := gameOf(seen)
	exit, policy := game.State.Terminated, seen.Pod.Spec.RestartPolicy
	if exit == nil || seen.Server.IsUpdating() && pod.Applying(seen.Server, seen.Pod) {
		return nil
	}
	if policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure && exit.ExitCode == 0 {
		return exited(game)
	}
	return nil
}

func podIsGoing(seen Observation) *ending {
	if seen.Pod.DeletionTimestamp == nil {
		return nil
	}
	return &podDeleted
}

func nodeIsGone(seen Observation) *ending {
	if !seen.NodeDeleted {
		return nil
	}
	return &ending{v1alpha1.GameServerFailed, pod.Cause{Reason: "NodeDeleted", Message: "node " + seen.Pod.Spec.NodeName + " was deleted"}}
}

// mayExit reports whether the game has passed its gates on its way out. Its set then deletes the
// server, or moves it.
func mayExit(server *v1alpha1.GameServer) bool {
	return server.IsUpdating() || server.IsFinished() && server.IsRetiring()
}

func gameLeftItsMatch(seen Observation) *ending {
	if game := gameOf(seen); exitedWhileAllocated(seen.Server, game) && !mayExit(seen.Server) {
		return exited(game)
	}
	return nil
}

func gameLeftWhileDraining(seen Observation) *ending {
	server, game := seen.Server, gameOf(seen)
	if !processEnded(server, game) || mayExit(server) {
		return nil
	}
	// An exit that is seen late may be older than the drain, and the new process may have players.
	exit := pod.LastExit(game)
	if slices.ContainsFunc(server.Spec.Constraints, func(c v1alpha1.Constraint) bool {
		return c.TakesOutOfService() && (exit == nil || exit.FinishedAt.IsZero() || !exit.FinishedAt.Before(c.TimeAdded))
	}) {
		return exited(game)
	}
	return nil
}

// drainedWithoutSet ends a server that has no set to delete it.
func drainedWithoutSet(seen Observation) *ending {
	if server := seen.Server; server.InService() || !server.IsFinished() || inherit.InSet(server) {
		return nil
	}
	return &ending{v1alpha1.GameServerExited, pod.Cause{Reason: "Drained", Message: "the server is out of service and has passed its deletable gates"}}
}

// nodeRefusedResize has a server replaced when its node has no room for its new size.
func nodeRefusedResize(seen Observation) *ending {
	if refusal := pod.ResizeRefusal(seen.Pod); refusal != "" && seen.Server.IsUpdating() && pod.Applying(seen.Server, seen.Pod) {
		return updateRefused(seen.Server, refusal)
	}
	return nil
}

func updateRefused(server *v1alpha1.GameServer, why string) *ending {
	if !inherit.InSet(server) || server.IsProtected() {
		return nil
	}
	return &ending{v1alpha1.GameServerFailed, pod.Cause{Reason: v1alpha1.ReasonUpdateRefused, Message: "the Pod cannot be updated in place: " + why}}
}

func limitPassed(seen Observation) *ending {
	limit := seen.Server.NextLimit()
	if limit == nil || seen.Now.Before(limit.At) {
		return nil
	}
	return &ending{v1alpha1.GameServerExited, pod.Cause{Reason: limit.Reason, Message: fmt.Sprintf("the server outlasted its %s of %d", limit.Field, limit.Seconds)}}
}
