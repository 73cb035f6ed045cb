package gameserverset

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	// infancy is the age up to which a server's failure is held against its template.
	infancy = 2 * time.Minute
	// proof is how long a server must stay ready to end a streak of failures.
	proof = time.Minute
	// forgetting is when a streak ends if no server is started that could end it.
	forgetting = 10 * time.Minute

	minBackOff = time.Second
	maxBackOff = time.Minute
	// failingRounds is the streak from which servers are said to keep failing.
	failingRounds = 3
)

// followFailures carries the set's streak of failures on, and says when it may end by itself. It counts
// rounds and not servers: a hundred that fail together are one piece of bad luck.
func followFailures(seen Observation) (*v1alpha1.FailureStreak, time.Duration) {
	if seen.Set.Spec.Replicas == 0 {
		return nil, 0
	}
	streak := seen.Set.Status.Failures
	if streak != nil && untilEnd(streak, seen) <= 0 {
		streak = nil
	}
	for _, server := range seen.Servers {
		cause := earlyFailure(server, seen.Now)
		if cause == "" || streak != nil && !server.CreationTimestamp.After(streak.Last.Time) {
			continue
		}
		now := metav1.NewTime(seen.Now).Rfc3339Copy()
		next := v1alpha1.FailureStreak{Rounds: 1, First: now, Last: now, Reason: server.PodReason(), Message: cause}
		if streak != nil {
			next.Rounds, next.First = streak.Rounds+1, streak.First
		}
		streak = &next
		break
	}
	if streak == nil {
		return nil, 0
	}
	return streak, max(untilEnd(streak, seen), time.Second)
}

// earlyFailure is the cause of a server's end, if it ended before it could be of use.
func earlyFailure(server *v1alpha1.GameServer, now time.Time) string {
	young := now.Sub(server.CreationTimestamp.Time) < infancy
	switch {
	case server.DeletionTimestamp != nil || !server.InService():
	case server.IsFinished() && !server.HasBeenReady():
		return "a server passed its deletable gates before it was ever ready"
	case server.HasEnded() && !server.HasBeenReady(), server.Status.State == v1alpha1.GameServerFailed && young:
		if c := server.Status.Condition(v1alpha1.GameServerPodReady); c != nil && c.Message != "" {
			return c.Message
		}
		return "a server ended as " + string(server.Status.State)
	}
	return ""
}

func untilEnd(streak *v1alpha1.FailureStreak, seen Observation) time.Duration {
	if since, ok := recovery(streak, seen); ok {
		return since.Add(proof).Sub(seen.Now)
	}
	return streak.Last.Add(forgetting).Sub(seen.Now)
}

// recovery finds the ready server that has been up for longest among those started since the streak began.
func recovery(streak *v1alpha1.FailureStreak, seen Observation) (since time.Time, ok bool) {
	for _, server := range seen.Servers {
		ready := server.Status.Condition(v1alpha1.GameServerReady)
		if ready != nil && server.CreationTimestamp.After(streak.First.Time) && server.IsReady() &&
			(!ok || ready.LastTransitionTime.Time.Before(since)) {
			since, ok = ready.LastTransitionTime.Time, true
		}
	}
	return since, ok
}

// backOff is how much longer the set waits before it creates servers.
func backOff(streak *v1alpha1.FailureStreak, seen Observation) time.Duration {
	if streak == nil {
		return 0
	}
	wait := minBackOff
	// While some new servers do start, a few that fail must not hold up a large fleet.
	if _, recovering := recovery(streak, seen); !recovering || isChronic(streak, seen.Now) {
		wait = min(minBackOff<<min(max(streak.Rounds-1, 0), 10), maxBackOff)
	}
	return streak.Last.Add(wait).Sub(seen.Now)
}

// isChronic reports whether a streak has gone on for longer than a good server would have taken to end it.
func isChronic(streak *v1alpha1.FailureStreak, now time.Time) bool {
	return now.Sub(streak.First.Time) > 2*proof
}

// keepsFailing reports whether the template is to blame. That takes more than a streak, which one bad
// node can cause: no server may have outlived it.
func keepsFailing(seen Observation, next *v1alpha1.GameServerSetStatus) bool {
	streak := next.Failures
	if streak == nil || streak.Rounds < failingRounds {
		return false
	}
	outlived := slices.ContainsFunc(seen.Servers, func(server *v1alpha1.GameServer) bool {
		return server.IsLive() && !server.CreationTimestamp.After(streak.First.Time) && server.PodReason() != corev1.PodReasonUnschedulable
	})
	return !outlived && (2*next.ServingReplicas <= seen.Set.Spec.Replicas || isChronic(streak, seen.Now))
}

// awaitsAdmission reports whether a whole batch of servers has been refused Pods, as by a quota. More would
// only add to the retries, which all tenants pay for.
func awaitsAdmission(servers []*v1alpha1.GameServer) bool {
	refused := 0
	for _, server := range servers {
		if server.PodReason() == v1alpha1.ReasonPodRefused {
			refused++
		}
	}
	return refused >= batch
}
