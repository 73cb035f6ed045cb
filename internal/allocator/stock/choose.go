package stock

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

const (
	// maxViews bounds, per namespace, the memory of views and the work that each change to a server costs.
	maxViews = 128
	// fewServers are ranked afresh each time. Selectors for one match's label then push out no views.
	fewServers = 16
)

// Leeway lets a request that has met trouble look past the best server.
type Leeway struct {
	// Skip is how many available servers of the best tier to pass over, if there are as many.
	Skip int
	// Shun names servers that will not do.
	Shun []string
}

// Choose returns the server that a request should take and the selector that it matches, or nils.
func (x *Index) Choose(r *request.Request, leeway Leeway) (*v1alpha1.GameServer, *request.Selector) {
	ns := x.namespaces[r.Namespace]
	if ns == nil {
		return nil, nil
	}
	for i := range r.Selectors {
		if best := ns.choose(r, &r.Selectors[i], leeway); best != nil {
			return best.server, &r.Selectors[i]
		}
	}
	return nil, nil
}

func (ns *namespace) choose(r *request.Request, selector *request.Selector, leeway Leeway) (best *entry) {
	by := order{r.Distributed, r.Priorities}
	var v *view
	for _, member := range selector.Members {
		ns.search(member.Key)
	}
	candidates, count := ns.candidates(ns.labelled, selector.Labels)
	// A value such as a player's name is on a few servers at most, which a walk through a view would be slow to find.
	if holders, n := ns.candidates(ns.holding, selector.Members); n <= fewServers && n < count {
		candidates, count = holders, n
	}
	if count > fewServers {
		v = ns.keptView(selector.Class, by, candidates)
	} else {
		v = newView(selector.Class, by, candidates)
		defer v.close()
	}
	suits := func(e *entry) bool {
		return r.Suits(selector, e.server) && !slices.Contains(leeway.Shun, e.server.Name)
	}
	for e := range v.all {
		if best != nil && (e.tier != best.tier || leeway.Skip < 0 || selector.Allocated) {
			break
		}
		if suits(e) {
			best, leeway.Skip = e, leeway.Skip-1
		}
	}
	return best
}

func (ns *namespace) keptView(class request.Class, by order, candidates iter.Seq[*entry]) *view {
	name := fmt.Sprintf("%#v %#v", class, by)
	v := ns.views[name]
	if v == nil {
		if len(ns.views) == maxViews {
			idlest := slices.MinFunc(slices.Collect(maps.Keys(ns.views)), func(a, b string) int { return cmp.Compare(ns.views[a].lastUse, ns.views[b].lastUse) })
			ns.views[idlest].close()
			delete(ns.views, idlest)
		}
		v = newView(class, by, candidates)
		ns.views[name] = v
	}
	ns.choices++
	v.lastUse = ns.choices
	return v
}
