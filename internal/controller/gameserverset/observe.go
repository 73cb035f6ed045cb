package gameserverset

import (
	"time"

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
	if next := r.View.Sets.Get(client.ObjectKey{Namespace: set.Namespace, Name: set.Spec.Successor}); next != nil && canSucceed(next, set) {
		seen.Successor, seen.Room = next, Room(next, r.View.ServersOf(next))
	}
	return seen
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
