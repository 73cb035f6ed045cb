package squad

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

const defaultHistoryLimit = 10

// writeSets turns the plan for each member into a change to its set.
func (p *planner) writeSets() {
	for _, m := range p.fleet {
		if m.isGoing() || slices.Contains(p.steps.Delete, m.set) {
			continue
		}
		switch after := p.wanted(m); {
		case m.set.UID == "":
			p.steps.Sets = append(p.steps.Sets, Change{After: after})
		case differs(m.set, after):
			p.steps.Sets = append(p.steps.Sets, Change{Before: m.set, After: after})
		}
	}
	// A set that gives up servers deletes those for which its successor has no room, so room comes first.
	growth := func(c Change) int32 {
		if c.Before == nil {
			return c.After.Spec.Replicas + 1
		}
		return c.After.Spec.Replicas - c.Before.Spec.Replicas
	}
	slices.SortStableFunc(p.steps.Sets, func(a, b Change) int { return cmp.Compare(growth(b), growth(a)) })
}

// wanted is a member's set as it should be. It shares memory with the set as it is.
func (p *planner) wanted(m *member) *v1alpha1.GameServerSet {
	set, spec := *m.set, &p.squad.Spec
	set.Spec.Replicas, set.Spec.IncomingReplicas, set.Spec.Successor = m.size, m.incoming, m.successor
	set.Spec.Outgoing = m.outgoing
	if m != p.current && m.size == 0 && m.set.Spec.Replicas == 0 && m.set.Status.Replicas == 0 {
		return &set // history
	}
	set.Spec.Scheduling, set.Spec.ExcludeConstraints = spec.Scheduling, spec.ExcludeConstraints
	set.Spec.Priorities, set.Spec.AllocationOverflow = spec.Priorities, spec.AllocationOverflow
	set.Spec.TerminationPolicy = p.policyForSets()
	own := map[string]string{v1alpha1.RevisionAnnotation: strconv.FormatInt(m.revision, 10)}
	for key, value := range map[string]int32{
		v1alpha1.DesiredReplicasAnnotation: p.strategy.Replicas, v1alpha1.MaxReplicasAnnotation: p.strategy.ceiling(),
	} {
		// These say what the set was sized for, so they wait for the sizing.
		if own[key] = strconv.Itoa(int(value)); !p.fleet.hasAnswered() && m.set.UID != "" {
			own[key] = m.set.Annotations[key]
		}
	}

	set.Annotations = inherit.Keys(set.Annotations)
	// An old set keeps the metadata of its time, which its template may need and a rollback restores.
	if m == p.current {
		meta := inherit.Meta(p.squad, v1alpha1.SquadKind, &set.Spec.Template.ObjectMeta, map[string]string{
			v1alpha1.SquadLabel: p.squad.Name, v1alpha1.TemplateHashLabel: set.Labels[v1alpha1.TemplateHashLabel],
		})
		set.Labels, set.Annotations = meta.Labels, inherit.Keys(p.squad.Annotations)
		if set.UID == "" {
			set.OwnerReferences = meta.OwnerReferences
		}
	}
	maps.Copy(set.Annotations, own)
	return &set
}

func differs(a, b *v1alpha1.GameServerSet) bool {
	before, after := a.Spec, b.Spec
	// The template is never changed, and is most of the work to compare.
	before.Template, after.Template = v1alpha1.GameServerTemplateSpec{}, v1alpha1.GameServerTemplateSpec{}
	return !reflect.DeepEqual(before, after) || !maps.Equal(a.Labels, b.Labels) || !maps.Equal(a.Annotations, b.Annotations)
}

// prune deletes the oldest empty sets beyond the history limit. The fallback stays while the rollout
// may still need it.
func (p *planner) prune() {
	history := slices.DeleteFunc(slices.Clone(p.fleet), func(m *member) bool {
		return m == p.lead || m == p.current || m.isGoing() || !m.isEmpty()
	})
	extra := len(history) - int(ptr.Deref(p.squad.Spec.RevisionHistoryLimit, defaultHistoryLimit))
	for _, m := range history {
		needed := m.set.Name == p.rollout.Fallback && p.rollout.CompletedAt == nil
		if extra > 0 && !needed {
			p.steps.Delete, extra = append(p.steps.Delete, m.set), extra-1
		}
	}
}
