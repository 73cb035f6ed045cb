package rights

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

type right struct{ verb, resource, subresource string }

// The ClusterRole in config/policy grants these.
var (
	serverRights = []right{
		{"get", "gameservers", ""}, {"list", "gameservers", ""}, {"watch", "gameservers", ""},
		{"patch", "gameservers", ""}, {"patch", "gameservers", "status"},
	}
	hookRights = []right{{"list", "webhookconfigurations", ""}, {"watch", "webhookconfigurations", ""}}
)

// isInDoubt waits for the Pod to run, so as not to race the status write that says so.
func isInDoubt(server *v1alpha1.GameServer) bool {
	return server.Spec.WantsSidecar() && !pod.UsesSDKAccount(&server.Spec) && server.IsLive() && server.Status.Address != ""
}

func neededBy(server *v1alpha1.GameServer) []right {
	if server.Annotations[v1alpha1.WebhookConfigAnnotation] != "" {
		return slices.Concat(serverRights, hookRights)
	}
	return serverRights
}

// report gives the server the condition that it should have, and says whether that is a change.
func report(server *v1alpha1.GameServer, lacking []string, now time.Time) bool {
	before := slices.Clone(server.Status.Conditions)
	if len(lacking) == 0 {
		server.Status.RemoveCondition(v1alpha1.GameServerSidecarForbidden)
	} else {
		server.Status.SetCondition(v1alpha1.GameServerCondition{
			Type: v1alpha1.GameServerSidecarForbidden, Status: v1alpha1.ConditionTrue, Reason: "MissingRights",
			Message: fmt.Sprintf("the account %s may not %s, as the sidecar must: bind it to the ClusterRole %s, or set sdkServer.disabled",
				pod.Account(&server.Spec), strings.Join(lacking, ", "), v1alpha1.SDKAccount),
		}, now)
	}
	if slices.Equal(before, server.Status.Conditions) {
		return false
	}
	server.RefreshReady(now)
	return true
}
