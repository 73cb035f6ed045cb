package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// An Explanation is why a server is as it is.
type Explanation struct {
	Server
	Ready     bool   `json:"ready"`
	InService bool   `json:"inService"`
	Protected bool   `json:"protected"`
	Why       string `json:"why"`
}

// Explain says in a sentence or two why a server is not ready, or not yet deleted.
func Explain(server *v1alpha1.GameServer, now time.Time) Explanation {
	return Explanation{serverOf(server), server.IsReady(), server.InService(), server.IsProtected(), server.Name + " " + story(server, now)}
}

func story(server *v1alpha1.GameServer, now time.Time) string {
	switch status := &server.Status; {
	case server.DeletionTimestamp != nil:
		return fmt.Sprintf("was deleted %s ago, and is held by the finalizers %s.", since(server.DeletionTimestamp.Time, now), strings.Join(server.Finalizers, ", "))
	case server.HasEnded():
		return fmt.Sprintf("has %s%s. %s", strings.ToLower(string(status.State)), detail(server, v1alpha1.GameServerPodReady), disposal(server))
	case status.IsTrue(v1alpha1.GameServerUnhealthy):
		return "is about to fail, since its game has missed its health pings."
	case server.IsEnding():
		return "is about to exit, since its game has called Shutdown."
	case server.IsUpdating():
		return "is being updated in place, and is ready again once its game has passed its gates."
	case !server.InService():
		return outOfService(server, now)
	case server.IsFinished():
		return "is finished: its deletable gates are all True. " + disposal(server)
	case !server.IsReady():
		return "is not ready: " + obstacle(server, now) + "."
	case server.IsProtected():
		return "is ready and in service. It stays " + protection(server, now) + limit(server, now) + "."
	default:
		return "is ready and available, and nothing holds it: a scale-down or a rollout can take it at once."
	}
}

func disposal(server *v1alpha1.GameServer) string {
	if inherit.InSet(server) {
		return "Its set deletes it next."
	}
	return "It has no set, so it stays until you delete it."
}

// detail is a condition's message, as the end of a sentence.
func detail(server *v1alpha1.GameServer, name v1alpha1.GameServerConditionType) string {
	if c := server.Status.Condition(name); c != nil && c.Message != "" {
		return ": " + strings.TrimRight(c.Message, ". \n")
	}
	return ""
}

func outOfService(server *v1alpha1.GameServer, now time.Time) string {
	constraint := server.Spec.Constraints[slices.IndexFunc(server.Spec.Constraints, v1alpha1.Constraint.TakesOutOfService)]
	text := "is out of service"
	if constraint.TimeAdded != nil {
		text = "went out of service " + since(constraint.TimeAdded.Time, now) + " ago"
	}
	if cause := cmp.Or(constraint.Message, constraint.Reason); cause != "" {
		text += " (" + cause + ")"
	}
	switch {
	case server.IsProtected():
		return text + ". It stays " + protection(server, now) + limit(server, now) + "."
	case !inherit.InSet(server) || server.IsReleased():
		return text + ", and no match holds it. " + disposal(server)
	case server.IsDisplaced():
		return text + ", and no match holds it. It stays until its Pod is evicted, or its node is back in use."
	default:
		return text + ", and no match holds it. It stays until a scale-down or a rollout takes it, or you drain it."
	}
}

// protection says for how long a protected server is so.
func protection(server *v1alpha1.GameServer, now time.Time) string {
	for _, gate := range server.Spec.DeletableGates {
		if name := v1alpha1.GameServerConditionType(gate); !server.Status.IsTrue(name) {
			return "until its deletable gate " + gate + " is True" + aside(server, name)
		}
	}
	taken := server.Status.Allocation
	if server.IsReserved() {
		return "until its game ends the reservation made " + since(taken.Time.Time, now) + " ago"
	}
	return "until its game ends the match, allocated " + since(taken.Time.Time, now) + " ago, by calling Ready or Shutdown or by exiting"
}

func limit(server *v1alpha1.GameServer, now time.Time) string {
	if next := server.NextLimit(); next != nil {
		return ", or for at most " + since(now, next.At) + " more (" + next.Field + ")"
	}
	return ""
}

// aside is what is known about a gate that is not passed.
func aside(server *v1alpha1.GameServer, gate v1alpha1.GameServerConditionType) string {
	switch {
	case server.Status.Condition(v1alpha1.GameServerSidecarForbidden) != nil:
		return " (its sidecar cannot report" + detail(server, v1alpha1.GameServerSidecarForbidden) + ")"
	case server.Status.Condition(v1alpha1.GameServerProbeFailure) != nil:
		return " (a probe fails" + detail(server, v1alpha1.GameServerProbeFailure) + ")"
	case server.Status.Condition(gate) != nil:
		return " (it is " + string(server.Status.Condition(gate).Status) + detail(server, gate) + ")"
	case gate == v1alpha1.SDKReadyGate:
		return " (the game has not called Ready)"
	default:
		return " (nothing has set it yet)"
	}
}

// patience is how long a Pod may start before its server is sure to have a PodReady condition.
const patience = time.Minute

func obstacle(server *v1alpha1.GameServer, now time.Time) string {
	pod, gate := server.Status.Condition(v1alpha1.GameServerPodReady), server.UnmetReadinessGate()
	switch age := since(server.CreationTimestamp.Time, now); {
	case server.ServiceRefusal() != "" && server.PodReason() != v1alpha1.ReasonCrashLoop:
		return server.ServiceRefusal()
	case pod == nil && now.Sub(server.CreationTimestamp.Time) > patience:
		return "nothing has been heard of its Pod in " + age + ". Check that the manager and the scheduler are running"
	case pod == nil:
		return "it was created " + age + " ago, and its Pod is starting"
	case pod.Status != v1alpha1.ConditionTrue:
		return strings.TrimRight(cmp.Or(pod.Message, "its Pod is not ready"), ". \n")
	case server.AwaitsService():
		return "its Service has no address yet"
	case gate != "":
		return "it waits for the readiness gate " + gate + aside(server, v1alpha1.GameServerConditionType(gate))
	default:
		return "its state is " + string(server.Status.State)
	}
}
