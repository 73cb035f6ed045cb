package gameserver

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// processEnded reports whether the process to which the server's conditions belong has ended.
func processEnded(server *v1alpha1.GameServer, game *corev1.ContainerStatus) bool {
	known := server.Status.ContainerID
	// A kubelet that has lost sight of a container reports neither a process nor an exit.
	return known != "" && known != pod.ProcessID(game) && (game.State.Running != nil || pod.LastExit(game) != nil)
}

// forgetEarlierProcess removes what an earlier process of the game said, once that has ended. The
// kubelet reports a restart late, so the new process may have spoken already; times tell them apart.
func forgetEarlierProcess(server *v1alpha1.GameServer, game *corev1.ContainerStatus) {
	running, sawEnd := pod.ProcessID(game), processEnded(server, game)
	// With no process on record, one may still have come and gone unseen.
	sawStart := server.Status.ContainerID == "" && running != "" && game.RestartCount > 0
	if sawEnd || running != "" {
		server.Status.ContainerID = running
	}
	if !sawEnd && !sawStart {
		return
	}

	ended, started := restartTimes(game)
	// An in-place update clears the gates before it ends the process, so what stands now is newer.
	cleared := sawStart || server.IsUpdating()

	server.Status.Conditions = slices.DeleteFunc(server.Status.Conditions, func(c v1alpha1.GameServerCondition) bool {
		said := c.LastTransitionTime.Time
		repeated := c.LastProbeTime.After(said)
		if repeated {
			said = c.LastProbeTime.Time
		}
		switch {
		case c.Type == v1alpha1.GameServerReady || c.Source == v1alpha1.SourceProbe:
			// These are worked out again for the new process, so nothing is lost with them.
			return sawEnd || said.Before(started)
		case !speaksForGame(server, c):
			return false
		case ended.IsZero() || said.Before(ended) || said.Before(started):
			return true
		case said.After(ended):
			return false
		default:
			// Said in the very second of the restart. Doubt must never release a server.
			return isDeletableGate(server, c) || !cleared && !repeated
		}
	})
}

// restartTimes are when the earlier process ended and the present one, if any, started.
func restartTimes(game *corev1.ContainerStatus) (ended, started time.Time) {
	if game.State.Running != nil {
		started = game.State.Running.StartedAt.Time
	}
	if exit := pod.LastExit(game); exit != nil && !exit.FinishedAt.IsZero() {
		return exit.FinishedAt.Time, started
	}
	return started, started
}

// speaksForGame reports whether a condition ends with the game's process. Those of outside
// controllers do not.
func speaksForGame(server *v1alpha1.GameServer, c v1alpha1.GameServerCondition) bool {
	name := string(c.Type)
	// A client with Carrier's own types drops Source when it writes the status, so names count too.
	return c.Source != "" || isDeletableGate(server, c) ||
		strings.HasPrefix(name, v1alpha1.KeyPrefix) || strings.HasPrefix(name, "carrier.dev/")
}

func isDeletableGate(server *v1alpha1.GameServer, c v1alpha1.GameServerCondition) bool {
	return slices.Contains(server.Spec.DeletableGates, string(c.Type))
}
