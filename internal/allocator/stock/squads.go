package stock

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/inherit"
)

type squad struct {
	// lead names the set whose servers go first, if any do.
	lead string
	// model is as much of a new server as a request can select by.
	model *v1alpha1.GameServer
}

// PutSquad adds or replaces a Squad, and reports whether that may change what SquadsFor says.
func (x *Index) PutSquad(in *v1alpha1.Squad) bool {
	rollout := &in.Status.Rollout
	set := rollout.Set
	if rollout.Abort != nil {
		set = rollout.Fallback
	}
	lineage := map[string]string{v1alpha1.SquadLabel: in.Name, v1alpha1.GameServerSetLabel: set}
	spec := &in.Spec.Template.Spec
	next := &squad{model: &v1alpha1.GameServer{
		ObjectMeta: metav1.ObjectMeta{Labels: inherit.Keys(in.Labels, in.Spec.Template.Labels, lineage)},
		Spec:       v1alpha1.GameServerSpec{Counters: spec.Counters, Lists: spec.Lists, Players: spec.Players},
	}}
	// A strategy with a threshold is a trial of the new revision, which must get its share and no more.
	if kind := in.Spec.Strategy.Type; kind != v1alpha1.CanaryUpdateSquadStrategyType && kind != v1alpha1.InplaceUpdateSquadStrategyType {
		next.lead = set
	}
	ns := x.namespace(in.Namespace)
	old := ns.squads[in.Name]
	ns.squads[in.Name] = next
	if old == nil || old.lead != next.lead {
		x.rankAgain(ns, in.Name)
	}
	return old == nil || !reflect.DeepEqual(old.model, next.model)
}

// RemoveSquad forgets a Squad.
func (x *Index) RemoveSquad(key types.NamespacedName) {
	ns := x.namespace(key.Namespace)
	delete(ns.squads, key.Name)
	x.rankAgain(ns, key.Name)
	x.dropIfEmpty(key.Namespace)
}

func (x *Index) rankAgain(ns *namespace, squad string) {
	for _, e := range ns.labelled[request.Pair{Key: v1alpha1.SquadLabel, Value: squad}].UnsortedList() {
		x.Put(e.server)
	}
}

// SquadsFor names the Squads of which a new server would serve the request, by selector and then by name.
func (x *Index) SquadsFor(r *request.Request) (names []string) {
	ns := x.namespaces[r.Namespace]
	if ns == nil {
		return nil
	}
	sorted := slices.Sorted(maps.Keys(ns.squads))
	for i := range r.Selectors {
		selector := &r.Selectors[i]
		for _, name := range sorted {
			if s := ns.squads[name]; !selector.Allocated && s.mayHaveLabels(selector) && r.Suits(selector, s.model) {
				names = append(names, name)
			}
		}
	}
	return names
}

// mayHaveLabels supposes that a game will give itself the labels that are asked for.
func (s *squad) mayHaveLabels(selector *request.Selector) bool {
	return !slices.ContainsFunc(selector.Labels, func(label request.Pair) bool {
		value, ok := s.model.Labels[label.Key]
		return (!ok || value != label.Value) && !request.IsGameKey(label.Key)
	})
}

// Unknown complains of a counter or a list that a request needs, if the request's labels select some
// servers or Squads and none of those has all that it needs. No wait would help such a request.
func (x *Index) Unknown(r *request.Request) error {
	ns := x.namespaces[r.Namespace]
	if ns == nil {
		return nil
	}
	var kind, name string
	for i := range r.Selectors {
		selector := &r.Selectors[i]
		hasAll := func(server *v1alpha1.GameServer) bool {
			kind, name = r.Missing(selector, server)
			return kind == ""
		}
		for _, s := range ns.squads {
			if s.mayHaveLabels(selector) && hasAll(s.model) {
				return nil
			}
		}
		candidates, _ := ns.candidates(ns.labelled, selector.Labels)
		for e := range candidates {
			if selector.HasLabels(e.server) && hasAll(e.server) {
				return nil
			}
		}
	}
	if kind == "" {
		return nil
	}
	return fmt.Errorf("the selected servers have no %s named %.80q", kind, name)
}
