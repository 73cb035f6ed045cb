package gameserverset

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

func (r *Reconciler) observe(set *v1alpha1.GameServerSet) Observation {
	seen := Observation{Set: set, Servers: r.View.ServersOf(set), Now: time.Now()}
	seen.Restarted = r.restarted(seen.Servers)
	if mustChoose(set, seen.Servers) {
		seen.NodeLoad, seen.Spreads = r.nodeLoad(seen.Servers), r.spreads(set, seen.Servers)
	}
	if len(seen.Servers) > int(set.Spec.Replicas) && set.DeletionTimestamp == nil {
		seen.Successor, seen.Room = r.successor(set)
	}
	return seen
}

// mustChoose reports whether the plan will rank the servers, to keep some and let others go.
func mustChoose(set *v1alpha1.GameServerSet, servers []*v1alpha1.GameServer) bool {
	return set.DeletionTimestamp == nil && (Room(set, servers) < 0 || slices.ContainsFunc(servers, awaitsEvacuation))
}

// restarted looks only at servers that finished while in service. One that drains is over when its
// game exits, and the rest are not released by anything that the game said.
func (r *Reconciler) restarted(servers []*v1alpha1.GameServer) map[string]bool {
	restarted := map[string]bool{}
	for _, server := range servers {
		if !server.IsFinished() || !server.InService() {
			continue
		}
		if p := r.View.Pods.Get(client.ObjectKeyFromObject(server)); p != nil {
			running := pod.ProcessID(pod.Container(p, server.Spec.GameContainer()))
			restarted[server.Name] = running != "" && running != server.Status.ContainerID
		}
	}
	return restarted
}

func (r *Reconciler) nodeLoad(servers []*v1alpha1.GameServer) map[string]int {
	load := map[string]int{"": 0}
	for _, server := range servers {
		node := server.Status.NodeName
		if _, counted := load[node]; counted {
			continue
		}
		load[node] = 0
		for _, neighbour := range r.View.ServersOn(node) {
			if neighbour.IsLive() && neighbour.InService() {
				load[node]++
			}
		}
	}
	return load
}

func (r *Reconciler) successor(set *v1alpha1.GameServerSet) (next *v1alpha1.GameServerSet, room int) {
	if next = r.View.Sets.Get(client.ObjectKey{Namespace: set.Namespace, Name: set.Spec.Successor}); next == nil {
		return nil, 0
	}
	// A server that moved to a set that is going would be collected with it.
	owner, nextOwner := metav1.GetControllerOfNoCopy(set), metav1.GetControllerOfNoCopy(next)
	if next.UID == set.UID || next.DeletionTimestamp != nil || owner == nil || nextOwner == nil || owner.UID != nextOwner.UID {
		return nil, 0
	}
	return next, Room(next, r.View.ServersOf(next))
}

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
