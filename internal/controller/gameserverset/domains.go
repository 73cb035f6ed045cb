package gameserverset

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
)

// A Spread is a topology spread constraint, and how the servers that it counts lie now.
type Spread struct {
	MaxSkew int
	// Required is set for DoNotSchedule.
	Required bool
	// Domain is each node's value for the topology key. It is empty for a node without one.
	Domain map[string]string
	// Count is the number of servers that stay, of this set and others, in each domain.
	Count map[string]int
}

// stays reports whether a server counts towards a spread. One that is on its way out does not, or
// each pass of a scale-down would take from the same domain again.
func stays(server *v1alpha1.GameServer) bool {
	return server.IsLive() && server.InService() && !server.IsFinished()
}

// spreads leaves out the constraints that do not count the set's own Pods, since no removal bears on them.
// Of other Pods it counts those of the set's Squad, and judges each set by its template.
func (r *Reconciler) spreads(set *v1alpha1.GameServerSet, servers []*v1alpha1.GameServer) []Spread {
	constraints := set.Spec.Template.Spec.Template.Spec.TopologySpreadConstraints
	if len(constraints) == 0 {
		return nil
	}
	fleet := r.siblings(set)
	fleet[set] = servers

	var spreads []Spread
	own := NewServer(set, "")
	for _, c := range constraints {
		if !pod.Counts(c, own, own) {
			continue
		}
		spread := Spread{
			MaxSkew: max(1, int(c.MaxSkew)), Required: c.WhenUnsatisfiable == corev1.DoNotSchedule,
			Domain: map[string]string{"": ""}, Count: map[string]int{},
		}
		for member, servers := range fleet {
			if pod.Counts(c, own, NewServer(member, "")) {
				r.countIn(spread, c.TopologyKey, servers)
			}
		}
		spreads = append(spreads, spread)
	}
	return spreads
}

func (r *Reconciler) countIn(spread Spread, topologyKey string, servers []*v1alpha1.GameServer) {
	for _, server := range servers {
		name := server.Status.NodeName
		if _, known := spread.Domain[name]; !known {
			spread.Domain[name] = cmp.Or(r.View.Nodes.Get(client.ObjectKey{Name: name}), &corev1.Node{}).Labels[topologyKey]
		}
		if domain := spread.Domain[name]; domain != "" && stays(server) {
			spread.Count[domain]++
		}
	}
}

// siblings returns the other sets of the set's Squad, with their servers.
func (r *Reconciler) siblings(set *v1alpha1.GameServerSet) map[*v1alpha1.GameServerSet][]*v1alpha1.GameServer {
	found := map[*v1alpha1.GameServerSet][]*v1alpha1.GameServer{}
	if owner := inherit.Controller(set, v1alpha1.SquadKind); owner != nil {
		for _, other := range r.View.SetsOf(&metav1.ObjectMeta{Namespace: set.Namespace, UID: owner.UID}) {
			if other.UID != set.UID {
				found[other] = r.View.ServersOf(other)
			}
		}
	}
	return found
}
