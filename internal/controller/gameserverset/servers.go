package gameserverset

import (
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// NewServer is a server of the set. Its spec shares memory with the set's template.
func NewServer(set *v1alpha1.GameServerSet, name string) *v1alpha1.GameServer {
	template := &set.Spec.Template
	server := &v1alpha1.GameServer{
		ObjectMeta: inherit.Meta(set, v1alpha1.GameServerSetKind, &template.ObjectMeta, map[string]string{v1alpha1.GameServerSetLabel: set.Name}),
		Spec:       template.Spec,
	}
	server.Name, server.Finalizers, server.Spec.Scheduling = name, template.Finalizers, set.Spec.Scheduling
	return server
}

// Drained is a copy of server that is out of service and, if allocated, has its set's overflow marks.
func Drained(server *v1alpha1.GameServer, set *v1alpha1.GameServerSet, now time.Time) *v1alpha1.GameServer {
	next := *server
	if marks := set.Spec.AllocationOverflow; marks != nil && server.IsAllocated() {
		next.Labels = exchange(server.Labels, nil, marks.Labels)
		next.Annotations = exchange(server.Annotations, nil, marks.Annotations)
	}
	if server.InService() {
		next.TakeOutOfService(v1alpha1.ConstraintRetiring, "the server's set is scaling down or rolling out", now)
	}
	return &next
}

func lacksOverflowMarks(server *v1alpha1.GameServer, set *v1alpha1.GameServerSet) bool {
	marks := set.Spec.AllocationOverflow
	return marks != nil && server.IsAllocated() && (lacks(server.Labels, marks.Labels) || lacks(server.Annotations, marks.Annotations))
}

// lacks looks at keys alone, so that whoever changes a value afterwards is not fought over it.
func lacks(have, want map[string]string) bool {
	for key := range want {
		if _, ok := have[key]; !ok {
			return true
		}
	}
	return false
}

// Moved is a copy of server that has left one set for another, and taken that set's template. What the
// game and other controllers put on it stays.
func Moved(server *v1alpha1.GameServer, from, to *v1alpha1.GameServerSet) *v1alpha1.GameServer {
	was, fresh := NewServer(from, server.Name), NewServer(to, server.Name)
	if marks := from.Spec.AllocationOverflow; marks != nil {
		maps.Copy(was.Labels, marks.Labels)
		maps.Copy(was.Annotations, marks.Annotations)
	}
	next := *server
	next.Labels = exchange(server.Labels, was.Labels, fresh.Labels)
	next.Annotations = exchange(server.Annotations, was.Annotations, fresh.Annotations)
	next.Annotations[v1alpha1.InplaceUpdatedAnnotation] = "true"
	next.OwnerReferences = slices.Concat(fresh.OwnerReferences,
		slices.DeleteFunc(slices.Clone(server.OwnerReferences), func(ref metav1.OwnerReference) bool { return ref.UID == from.UID }))
	next.Spec.Template = fresh.Spec.Template
	next.LiftConstraint(v1alpha1.ConstraintRetiring)
	return &next
}

func exchange(keys, out, in map[string]string) map[string]string {
	next := map[string]string{}
	for key, value := range keys {
		if _, leaves := out[key]; !leaves {
			next[key] = value
		}
	}
	maps.Copy(next, in)
	return next
}
