package gameserverset

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/status"
)

// StatusOf is the status that a set should have. The counts are from before the steps, which is what
// a Squad relies on: once a set has answered a generation, it never has more than the greater of
// spec.replicas and status.replicas.
func StatusOf(seen Observation, steps Steps, actErr error) v1alpha1.GameServerSetStatus {
	set := seen.Set
	next := v1alpha1.GameServerSetStatus{ObservedGeneration: set.Generation, Failures: steps.Failures}
	hindered := count(seen, &next)
	add := func(name v1alpha1.GameServerSetConditionType, holds bool, reason, message string) {
		c := v1alpha1.GameServerSetCondition{Type: name, Status: status.Of(holds), Reason: reason, Message: status.Clip(message)}
		c.LastTransitionTime = metav1.NewTime(seen.Now).Rfc3339Copy()
		if old := set.Status.Condition(name); old != nil && old.Status == c.Status {
			c.LastTransitionTime = old.LastTransitionTime
		}
		next.Conditions = append(next.Conditions, c)
	}

	reason, failure := replicaFailure(seen, &next, hindered, actErr)
	if failure != "" {
		add(v1alpha1.GameServerSetReplicaFailure, true, reason, failure)
	}
	if set.Spec.Template.Spec.TemplateError != "" {
		add(v1alpha1.GameServerSetStalled, true, reason, failure)
	}
	wanted, inService := set.Spec.Replicas, next.Replicas-next.DrainingReplicas
	if set.DeletionTimestamp != nil {
		wanted = 0
	}
	if set.Spec.Counted(&next) != wanted {
		add(v1alpha1.GameServerSetScalingInProgress, true, "Scaling", fmt.Sprintf("%d servers, of which %d drain; %d wanted", next.Replicas, next.DrainingReplicas, wanted))
	}
	switch {
	case next.ServingReplicas < wanted:
		add(v1alpha1.GameServerSetReady, false, "ServersNotReady", cmp.Or(failure, hindered.obstacle, "servers are starting"))
	case inService > wanted:
		add(v1alpha1.GameServerSetReady, false, "ScalingDown", "servers are being removed")
	default:
		add(v1alpha1.GameServerSetReady, true, "AllServersReady", "")
	}

	var complaint string
	if next.Selector, complaint = status.Selector(set.Spec.Selector, set, v1alpha1.GameServerSetLabel, &set.Spec.Template); complaint != "" {
		add(v1alpha1.GameServerSetInvalidSelector, true, "SelectorIgnored", complaint)
	}
	return next
}

// hindrances are what keeps a set's servers from being available.
type hindrances struct {
	// obstacle is that of the oldest such server, which changes least often and is the likeliest to be stuck.
	obstacle          string
	refused, crashing string
	crashLoops        int32
}

func count(seen Observation, next *v1alpha1.GameServerSetStatus) (h hindrances) {
	var oldest, refused, crashing *v1alpha1.GameServer
	excluded := seen.Set.Spec.ExcludeConstraints != nil && *seen.Set.Spec.ExcludeConstraints
	for _, server := range seen.Servers {
		if !server.IsLive() {
			continue
		}
		next.Replicas++
		next.Count(server)
		ready, inService := server.IsReady() && !server.IsFinished(), server.InService()
		if ready && (inService || !excluded) {
			next.ReadyReplicas++
		}
		switch {
		case !inService || ready:
			continue
		case server.IsUpdating():
			// A server that has just moved here still carries the troubles of its old template.
		case server.PodReason() == v1alpha1.ReasonCrashLoop:
			crashing = older(crashing, server)
			h.crashLoops++
		case server.PodReason() == v1alpha1.ReasonPodRefused || server.ServiceRefusal() != "":
			refused = older(refused, server)
		}
		oldest = older(oldest, server)
	}
	h.obstacle, h.refused, h.crashing = obstacle(oldest), obstacle(refused), obstacle(crashing)
	if oldest == nil && next.DrainingReplicas > 0 {
		h.obstacle = "waiting for out-of-service servers to drain"
	}
	return h
}

func older(a, b *v1alpha1.GameServer) *v1alpha1.GameServer {
	if a == nil || cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(b.Name, a.Name)) < 0 {
		return b
	}
	return a
}

// obstacle says why a server is not ready.
func obstacle(server *v1alpha1.GameServer) string {
	if server == nil {
		return ""
	}
	pod := server.Status.Condition(v1alpha1.GameServerPodReady)
	probe := server.Status.Condition(v1alpha1.GameServerProbeFailure)
	switch gate := server.UnmetReadinessGate(); {
	case server.ServiceRefusal() != "" && server.PodReason() != v1alpha1.ReasonCrashLoop:
		return server.ServiceRefusal()
	case pod == nil:
		return ""
	case pod.Status != v1alpha1.ConditionTrue:
		return pod.Message
	case server.AwaitsService():
		return "waiting for a server's Service to get an address"
	case gate != "" && probe != nil:
		return "waiting for readiness gate " + gate + ": " + probe.Message
	case gate != "":
		return "waiting for readiness gate " + gate
	default:
		return ""
	}
}

func replicaFailure(seen Observation, next *v1alpha1.GameServerSetStatus, h hindrances, actErr error) (reason, message string) {
	spec := &seen.Set.Spec
	switch {
	case spec.Template.Spec.TemplateError != "":
		return "InvalidTemplate", spec.Template.Spec.TemplateError
	case spec.Replicas > 0 && h.crashLoops > 0 && 2*h.crashLoops >= next.Replicas-next.DrainingReplicas:
		return v1alpha1.ReasonServersFailing, h.crashing
	case keepsFailing(seen, next):
		return v1alpha1.ReasonServersFailing, "new servers keep failing: " + next.Failures.Message
	case h.refused != "":
		return "FailedCreate", h.refused
	case actErr != nil:
		return "FailedWrite", actErr.Error()
	case next.Failures != nil && next.Failures.Rounds >= failingRounds && next.AvailableReplicas < spec.Replicas:
		// The template may not be to blame, so this aborts nothing, but the set is short and must say why.
		return "BackingOff", "new servers keep failing: " + next.Failures.Message
	default:
		return "", ""
	}
}
