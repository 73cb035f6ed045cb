package gameserver

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// processEnded reports whether the process to which the server's conditions belong has ended.
func processEnded(server *v1alpha1.GameServer, game *corev1.ContainerStatus) bool {
	known := server.Status.ContainerID
	// A kubelet that has lost sight of a container reports neither a process nor an exit.
	return known != "" && known != pod.ProcessID(game) && (game.State.Running != nil || pod.LastExit(game) != nil)
}

// startedAgain reports whether a process runs that is not the first. With none on record, one may
// still have come and gone unseen.
func startedAgain(server *v1alpha1.GameServer, game *corev1.ContainerStatus) bool {
	return server.Status.ContainerID == "" && pod.ProcessID(game) != "" && game.RestartCount > 0
}

// exitedWhileAllocated reports whether the process that had the server's match has just been found
// gone. An exit that is seen late may be older than the allocation, whose match the next process has.
func exitedWhileAllocated(server *v1alpha1.GameServer, game *corev1.ContainerStatus) bool {
	if !server.IsAllocated() {
		return false
	}
	exit, allocated := pod.LastExit(game), server.Status.Allocation.Time.Truncate(time.Second)
	if processEnded(server, game) {
		return exit == nil || exit.FinishedAt.IsZero() || !exit.FinishedAt.Time.Before(allocated)
	}
	// With no process on record the server was not ready, so only its own game can have allocated it.
	return startedAgain(server, game) && exit != nil && exit.FinishedAt.After(allocated)
}

// forgetEarlierProcess removes what an earlier process of the game said, once that has ended. The
// kubelet reports a restart late, so the new process may have spoken already; times tell them apart.
func forgetEarlierProcess(server *v1alpha1.GameServer, game *corev1.ContainerStatus, now time.Time) {
	running, sawEnd, sawStart := pod.ProcessID(game), processEnded(server, game), startedAgain(server, game)
	if exitedWhileAllocated(server, game) {
		server.Status.Allocation = nil
	}
	if sawEnd || running != "" {
		server.Status.ContainerID = running
	}
	if !sawEnd && !sawStart {
		return
	}

	ended, started := restartTimes(game)
	server.Status.LastRestart = restartAt(cmp.Or(ended, now), started)
	forgetHoldings(server)
	forgetConditions(server, ended, started, sawEnd, sawStart)
}

func restartAt(ended, started time.Time) *v1alpha1.Restart {
	restart := &v1alpha1.Restart{ExitTime: metav1.NewTime(ended).Rfc3339Copy()}
	if !started.IsZero() {
		restart.StartTime = new(metav1.NewTime(started))
	}
	return restart
}

func forgetConditions(server *v1alpha1.GameServer, ended, started time.Time, sawEnd, sawStart bool) {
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

// forgetHoldings ends the earlier process's reservation, and returns the counters and lists to the
// spec's values, but for those that the next process has changed.
func forgetHoldings(server *v1alpha1.GameServer) {
	status := &server.Status
	// In doubt a reservation stands, since the next process's first Ready ends it anyway.
	if server.IsReserved() && status.LastRestart.Compare(status.Allocation.Time.Time) < 0 {
		status.Allocation = nil
	}
	// An allocation that has outlasted the restart may have counted its players in.
	if server.IsAllocated() {
		return
	}
	// In doubt they are reset, and the sidecar restores what the next process wrote.
	isOld := func(written *metav1.MicroTime) bool {
		return written == nil || status.LastRestart.Compare(written.Time) <= 0
	}
	maps.DeleteFunc(status.Counters, func(_ string, c v1alpha1.CounterStatus) bool { return isOld(c.LastGameWrite) })
	maps.DeleteFunc(status.Lists, func(_ string, l v1alpha1.ListStatus) bool { return isOld(l.LastGameWrite) })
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
