package autoscaler

import (
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// These are the messages of Agones' FleetAutoscaler webhook, in which a Squad appears as a Fleet.

type review struct {
	Request  fleetRequest   `json:"request"`
	Response *fleetResponse `json:"response"`
}

type fleetRequest struct {
	UID         types.UID         `json:"uid"`
	Name        string            `json:"name"`
	Namespace   string            `json:"namespace"`
	Status      fleetStatus       `json:"status"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

type fleetStatus struct {
	Replicas          int32                     `json:"replicas"`
	ReadyReplicas     int32                     `json:"readyReplicas"`
	ReservedReplicas  int32                     `json:"reservedReplicas"`
	AllocatedReplicas int32                     `json:"allocatedReplicas"`
	Players           *fleetPlayers             `json:"players,omitempty"`
	Counters          map[string]v1alpha1.Total `json:"counters,omitempty"`
	Lists             map[string]v1alpha1.Total `json:"lists,omitempty"`
}

type fleetPlayers struct {
	Count    int64 `json:"count"`
	Capacity int64 `json:"capacity"`
}

type fleetResponse struct {
	Scale    bool   `json:"scale"`
	Replicas *int32 `json:"replicas"`
}

func reviewOf(squad *v1alpha1.Squad, uid types.UID) review {
	counts := &squad.Status
	fleet := fleetStatus{
		// What Agones calls Ready is available.
		Replicas: counts.Replicas, ReadyReplicas: counts.AvailableReplicas,
		ReservedReplicas: counts.ReservedReplicas, AllocatedReplicas: counts.AllocatedReplicas,
		Counters: counts.Counters, Lists: counts.Lists,
	}
	if players, ok := counts.Lists[v1alpha1.PlayersList]; ok {
		fleet.Players = &fleetPlayers{players.Count, players.Capacity}
	}
	// Among the annotations left out is kubectl's copy of the whole manifest.
	return review{Request: fleetRequest{uid, squad.Name, squad.Namespace, fleet, squad.Labels, inherit.Keys(squad.Annotations)}}
}

func decodeAnswer(body []byte) request {
	var reply struct {
		Response *fleetResponse `json:"response"`
	}
	switch err := json.Unmarshal(body, &reply); {
	case err != nil:
		return failed("the reply is not JSON of the expected form")
	case reply.Response == nil:
		return failed("the reply has no response")
	case !reply.Response.Scale:
		return request{state: noChange, message: "the webhook asks for no change"}
	case reply.Response.Replicas == nil || *reply.Response.Replicas < 0:
		return failed("the reply's replicas is missing or negative")
	default:
		return fixed(*reply.Response.Replicas, fmt.Sprintf("the webhook answered %d", *reply.Response.Replicas))
	}
}

func failed(cause string) request { return request{state: webhookFailed, message: cause} }
