package gameserverset

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/index"
	"github.com/squadron-dev/squadron/internal/pod"
)

func (r *Reconciler) observe(ctx context.Context, set *v1alpha1.GameServerSet) (seen Observation, err error) {
	seen = Observation{Set: set, Now: time.Now()}
	if seen.Servers, err = index.ServersOf(ctx, r.Client, set); err != nil {
		return seen, fmt.Errorf("listing servers: %w", err)
	}
	if seen.Restarted, err = r.restarted(ctx, seen.Servers); err != nil {
		return seen, fmt.Errorf("reading Pods: %w", err)
	}
	if len(seen.Servers) <= int(set.Spec.Replicas) || set.DeletionTimestamp != nil {
		return seen, nil
	}
	if seen.NodeLoad, err = r.nodeLoad(ctx, seen.Servers); err != nil {
		return seen, fmt.Errorf("counting servers on nodes: %w", err)
	}
	if seen.Spreads, err = r.spreads(ctx, set, seen.Servers); err != nil {
		return seen, fmt.Errorf("counting servers in topology domains: %w", err)
	}
	if seen.Successor, seen.Room, err = r.successor(ctx, set); err != nil {
		return seen, fmt.Errorf("reading the successor: %w", err)
	}
	return seen, nil
}

// restarted looks only at servers that finished while in service. One that drains is over when its
// game exits, and the rest are not released by anything that the game said.
func (r *Reconciler) restarted(ctx context.Context, servers []*v1alpha1.GameServer) (map[string]bool, error) {
	restarted := map[string]bool{}
	for _, server := range servers {
		if !server.IsFinished() || !server.InService() {
			continue
		}
		var p corev1.Pod
		if err := r.Client.Get(ctx, client.ObjectKeyFromObject(server), &p, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
			return nil, err
		}
		running := pod.ProcessID(pod.Container(&p, server.Spec.GameContainer()))
		restarted[server.Name] = running != "" && running != server.Status.ContainerID
	}
	return restarted, nil
}

func (r *Reconciler) nodeLoad(ctx context.Context, servers []*v1alpha1.GameServer) (map[string]int, error) {
	load := map[string]int{"": 0}
	for _, server := range servers {
		node := server.Status.NodeName
		if _, counted := load[node]; counted {
			continue
		}
		neighbours, err := index.ServersOn(ctx, r.Client, node)
		if err != nil {
			return nil, err
		}
		load[node] = 0
		for _, neighbour := range neighbours {
			if neighbour.IsLive() && neighbour.InService() {
				load[node]++
			}
		}
	}
	return load, nil
}

func (r *Reconciler) successor(ctx context.Context, set *v1alpha1.GameServerSet) (*v1alpha1.GameServerSet, int, error) {
	if set.Spec.Successor == "" {
		return nil, 0, nil
	}
	var next v1alpha1.GameServerSet
	if err := r.Client.Get(ctx, client.ObjectKey{Namespace: set.Namespace, Name: set.Spec.Successor}, &next, client.UnsafeDisableDeepCopy); err != nil {
		return nil, 0, client.IgnoreNotFound(err)
	}
	// A server that moved to a set that is going would be collected with it.
	owner, nextOwner := metav1.GetControllerOfNoCopy(set), metav1.GetControllerOfNoCopy(&next)
	if next.UID == set.UID || next.DeletionTimestamp != nil || owner == nil || nextOwner == nil || owner.UID != nextOwner.UID {
		return nil, 0, nil
	}
	servers, err := index.ServersOf(ctx, r.Client, &next)
	return &next, Room(&next, servers), err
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
