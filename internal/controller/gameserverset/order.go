package gameserverset

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// losses are the classes of server, cheapest to lose first. A server is in the first that fits it.
var losses = []func(*v1alpha1.GameServer) bool{
	// A server whose game is over still counts until its state says so, and must not cost a serving one its place.
	func(s *v1alpha1.GameServer) bool { return s.IsReleased() || s.IsEnding() },
	func(s *v1alpha1.GameServer) bool { return s.Status.NodeName == "" && !s.HasBeenReady() },
	func(s *v1alpha1.GameServer) bool {
		return s.Status.State == v1alpha1.GameServerStarting && !s.HasBeenReady()
	},
	func(s *v1alpha1.GameServer) bool { return !s.HasBeenReady() },
	func(s *v1alpha1.GameServer) bool { return !s.InService() && !s.IsProtected() },
	func(s *v1alpha1.GameServer) bool { return !s.InService() },
	func(s *v1alpha1.GameServer) bool { return !s.IsProtected() && !s.IsReady() },
	func(s *v1alpha1.GameServer) bool { return !s.IsProtected() },
	func(s *v1alpha1.GameServer) bool { return !s.IsTaken() && !s.IsReady() },
	func(s *v1alpha1.GameServer) bool { return !s.IsTaken() },
	func(s *v1alpha1.GameServer) bool { return !s.IsAllocated() },
	func(*v1alpha1.GameServer) bool { return true },
}

type candidate struct {
	server *v1alpha1.GameServer
	loss   int
	cost   int64
	// place and node rank the server by what its going does to the spread over nodes.
	place int
	node  string
}

// sortForRemoval puts servers in the order in which a scale-down takes them.
func sortForRemoval(servers []*v1alpha1.GameServer, seen Observation) {
	candidates := make([]candidate, len(servers))
	for i, server := range servers {
		c := candidate{server: server, cost: deletionCost(server)}
		c.loss = slices.IndexFunc(losses, func(fits func(*v1alpha1.GameServer) bool) bool { return fits(server) })
		if seen.Set.Spec.Scheduling == v1alpha1.MostAllocated {
			c.place, c.node = seen.NodeLoad[server.Status.NodeName], server.Status.NodeName
		}
		candidates[i] = c
	}
	inOrder := func(a, b candidate) int { return compare(a, b, seen.Set.Spec.Priorities) }
	slices.SortFunc(candidates, inOrder)

	if seen.Set.Spec.Scheduling == v1alpha1.LeastAllocated {
		// Each server that goes leaves its node less full, so the fullest nodes take turns.
		gone := map[string]int{}
		for i := range candidates {
			server := candidates[i].server
			node := server.Status.NodeName
			candidates[i].place = gone[node] - seen.NodeLoad[node]
			if server.InService() {
				gone[node]++
			}
		}
		slices.SortFunc(candidates, inOrder)
	}
	keepSpread(candidates, seen)
	for i, c := range candidates {
		servers[i] = c.server
	}
}

// compareWorth orders servers by all that outranks where they are.
func compareWorth(a, b candidate, priorities []v1alpha1.Priority) int {
	if order := cmp.Or(cmp.Compare(a.loss, b.loss), cmp.Compare(a.cost, b.cost)); order != 0 {
		return order
	}
	return v1alpha1.CompareByPriorities(priorities, a.server, b.server)
}

func compare(a, b candidate, priorities []v1alpha1.Priority) int {
	if order := compareWorth(a, b, priorities); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.place, b.place), cmp.Compare(a.node, b.node),
		b.server.CreationTimestamp.Compare(a.server.CreationTimestamp.Time), cmp.Compare(a.server.Name, b.server.Name))
}

// deletionCost is highest for a server that has none, or one that is not a number.
func deletionCost(server *v1alpha1.GameServer) int64 {
	for _, key := range []string{v1alpha1.DeletionCostAnnotation, v1alpha1.SDKDeletionCostAnnotation} {
		if text, ok := server.Annotations[key]; ok {
			if cost, err := strconv.ParseInt(text, 10, 64); err == nil {
				return cost
			}
		}
	}
	return math.MaxInt64
}
