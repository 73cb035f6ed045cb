package gameserverset

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Room is how many more servers can move to a set that has these.
func Room(set *v1alpha1.GameServerSet, servers []*v1alpha1.GameServer) int {
	room := int(set.Spec.Replicas)
	for _, server := range servers {
		if server.IsLive() && set.Spec.Counts(server) {
			room--
		}
	}
	return room
}

// mustChoose reports whether the plan will rank the servers, to keep some and let others go.
func mustChoose(set *v1alpha1.GameServerSet, servers []*v1alpha1.GameServer) bool {
	return set.DeletionTimestamp == nil && (Room(set, servers) < 0 || slices.ContainsFunc(servers, awaitsEvacuation))
}

// canSucceed reports whether a set's servers may move to next. In a set that is going they would be collected.
func canSucceed(next, set *v1alpha1.GameServerSet) bool {
	owner, nextOwner := metav1.GetControllerOfNoCopy(set), metav1.GetControllerOfNoCopy(next)
	return next.UID != set.UID && set.DeletionTimestamp == nil && next.DeletionTimestamp == nil &&
		owner != nil && nextOwner != nil && owner.UID == nextOwner.UID
}
