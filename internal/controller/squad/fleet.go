package squad

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/pod"
)

// A member is one of a Squad's sets, while it is being planned.
type member struct {
	// set is as it was seen. One that is yet to be created has no UID.
	set      *v1alpha1.GameServerSet
	revision int64

	// goal is the size that the set is heading for.
	goal int32
	// These are the plan for its spec.
	size, incoming int32
	successor      string
	outgoing       bool
}

// serving is the number of serving servers that the set keeps at its planned size. A set that shrinks
// gives those up last.
func (m *member) serving() int32 { return min(m.size, m.set.Status.ServingReplicas) }

// busy is the number of the set's serving servers that are allocated or reserved.
func (m *member) busy() int32 { return m.set.Status.ServingReplicas - m.set.Status.AvailableReplicas }

// idle is the number of available servers that the set keeps at its planned size. They go before the busy.
func (m *member) idle() int32 { return max(0, m.serving()-m.busy()) }

// taken is the number of allocated and reserved servers that count as replicas.
func (m *member) taken() int32 {
	if m.set.Spec.CountsDraining() {
		return max(m.busy(), m.set.Status.AllocatedReplicas+m.set.Status.ReservedReplicas-m.set.Status.DisplacedReplicas)
	}
	return m.busy()
}

// hasRooms reports whether the set's servers can be allocated again while they are allocated.
func (m *member) hasRooms() bool { return len(m.set.Status.Counters)+len(m.set.Status.Lists) > 0 }

// counted is the number of the set's servers that count as replicas.
func (m *member) counted() int32 { return m.set.Spec.Counted(&m.set.Status) }

// occupied is the most servers that the set can come to have. A cut frees nothing until the set has
// answered it, since the set may be creating servers at this moment.
func (m *member) occupied() int32 {
	if m.isGoing() {
		return m.counted()
	}
	return max(max(m.size, m.set.Spec.Replicas)+m.leaving(), m.counted())
}

// leaving is the number of servers that may move to another set at any moment. Should this set grow, it
// would fill their places while they live on.
func (m *member) leaving() int32 {
	if m.set.Spec.Successor == "" {
		return 0
	}
	return max(0, m.counted()-m.set.Spec.Replicas)
}

func (m *member) isGoing() bool { return m.set.DeletionTimestamp != nil }

func (m *member) isEmpty() bool {
	return m.size == 0 && m.set.Spec.Replicas == 0 && m.set.Status.Replicas == 0 && m.hasAnswered()
}

func (m *member) hasAnswered() bool { return m.set.Status.ObservedGeneration == m.set.Generation }

// A fleet is a Squad's sets, oldest revision first.
type fleet []*member

func fleetOf(sets []*v1alpha1.GameServerSet) fleet {
	f := make(fleet, len(sets))
	for i, set := range sets {
		f[i] = &member{set: set, revision: set.Revision(), size: set.Spec.Replicas, incoming: set.Spec.IncomingReplicas, successor: set.Spec.Successor, outgoing: set.Spec.Outgoing}
		if f[i].isGoing() {
			f[i].size, f[i].incoming = 0, 0
		}
	}
	slices.SortFunc(f, func(a, b *member) int {
		return cmp.Or(cmp.Compare(a.revision, b.revision), cmp.Compare(a.set.Name, b.set.Name))
	})
	return f
}

// newest is the latest revision that fits and is not being deleted, or nil.
func (f fleet) newest(fits func(*member) bool) *member {
	for _, m := range slices.Backward(f) {
		if !m.isGoing() && fits(m) {
			return m
		}
	}
	return nil
}

func (f fleet) named(name string) *member {
	return f.newest(func(m *member) bool { return m.set.Name == name })
}

// running finds the set for a template by comparing them, and not by a hash, which could change with
// an upgrade of Squadron and so start a rollout.
func (f fleet) running(template *v1alpha1.GameServerTemplateSpec) *member {
	return f.newest(func(m *member) bool { return equality.Semantic.DeepEqual(&m.set.Spec.Template, template) })
}

func (f fleet) without(m *member) fleet {
	return slices.DeleteFunc(slices.Clone(f), func(other *member) bool { return other == m })
}

func (f fleet) sum(of func(*member) int32) (total int32) {
	for _, m := range f {
		total += of(m)
	}
	return total
}

func (f fleet) size() int32 { return f.sum(func(m *member) int32 { return m.size }) }

func (f fleet) live() int32 { return f.sum(func(m *member) int32 { return m.set.Status.Replicas }) }

func (f fleet) active() fleet {
	return slices.DeleteFunc(slices.Clone(f), func(m *member) bool { return m.size == 0 })
}

// hasAnswered reports whether every set's status answers its spec. Until then the counts bound nothing.
func (f fleet) hasAnswered() bool {
	return !slices.ContainsFunc(f, func(m *member) bool { return !m.hasAnswered() })
}

// ledBy returns the fleet with lead as its newest revision, and lead. If that is nil, it is a new set
// for the Squad's template.
func (f fleet) ledBy(lead *member, squad *v1alpha1.Squad) (fleet, *member) {
	if lead == nil {
		lead = &member{set: f.newSet(squad)}
	}
	others := f.without(lead)
	if len(others) > 0 && lead.revision <= others[len(others)-1].revision {
		lead.revision = others[len(others)-1].revision + 1
	}
	lead.revision = max(lead.revision, 1)
	return append(others, lead), lead
}

// newSet has a name that follows from what was seen, so that a create can be retried. The last set's name
// is part of that, in case the set still exists and has only been disowned.
func (f fleet) newSet(squad *v1alpha1.Squad) *v1alpha1.GameServerSet {
	set := &v1alpha1.GameServerSet{Spec: v1alpha1.GameServerSetSpec{Template: squad.Spec.Template}}
	hash := pod.Digest(squad.Spec.Template)
	for set.Name == "" || slices.ContainsFunc(f, func(m *member) bool { return m.set.Name == set.Name }) {
		hash = pod.Digest(hash + string(squad.UID) + squad.Status.Rollout.Set)
		set.Name = inherit.Name(squad.Name, hash, inherit.MaxSetName)
	}
	set.Finalizers = []string{v1alpha1.DrainFinalizer}
	set.Namespace, set.Labels = squad.Namespace, map[string]string{v1alpha1.TemplateHashLabel: hash}
	return set
}
