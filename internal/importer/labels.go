package importer

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
)

// podLabels pairs the labels that Agones puts on a Pod with Squadron's, which have the same values.
var podLabels = map[string]string{
	"agones.dev/role":       v1alpha1.RoleLabel,
	"agones.dev/gameserver": v1alpha1.GameServerLabel,
	agones.FleetLabel:       v1alpha1.SquadLabel,
}

// relabel points a Pod's selectors and downward API fields at the labels that it will have.
func (c *conversion) relabel(field string, template *corev1.PodTemplateSpec) {
	for _, theirs := range slices.Sorted(maps.Keys(podLabels)) {
		if _, stays := template.Labels[theirs]; stays {
			continue
		}
		r := renaming{from: theirs, to: podLabels[theirs]}
		r.inPlacement(&template.Spec)
		r.inDownwardAPI(&template.Spec)
		if r.found {
			c.note(field, "references to the Pod label %s now name %s", r.from, r.to)
		}
	}
}

type renaming struct {
	from, to string
	found    bool
}

func (r *renaming) inPlacement(spec *corev1.PodSpec) {
	for _, spread := range spec.TopologySpreadConstraints {
		r.inSelector(spread.LabelSelector, spread.MatchLabelKeys)
	}
	inTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for _, term := range required {
			r.inSelector(term.LabelSelector, term.MatchLabelKeys, term.MismatchLabelKeys)
		}
		for _, weighted := range preferred {
			term := weighted.PodAffinityTerm
			r.inSelector(term.LabelSelector, term.MatchLabelKeys, term.MismatchLabelKeys)
		}
	}
	if spec.Affinity == nil {
		return
	}
	if with := spec.Affinity.PodAffinity; with != nil {
		inTerms(with.RequiredDuringSchedulingIgnoredDuringExecution, with.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if apart := spec.Affinity.PodAntiAffinity; apart != nil {
		inTerms(apart.RequiredDuringSchedulingIgnoredDuringExecution, apart.PreferredDuringSchedulingIgnoredDuringExecution)
	}
}

func (r *renaming) inSelector(selector *metav1.LabelSelector, keyLists ...[]string) {
	for _, keys := range keyLists {
		for i := range keys {
			r.inKey(&keys[i])
		}
	}
	if selector == nil {
		return
	}
	for i := range selector.MatchExpressions {
		r.inKey(&selector.MatchExpressions[i].Key)
	}
	if value, ok := selector.MatchLabels[r.from]; ok {
		delete(selector.MatchLabels, r.from)
		selector.MatchLabels[r.to], r.found = value, true
	}
}

func (r *renaming) inKey(key *string) {
	if *key == r.from {
		*key, r.found = r.to, true
	}
}

func (r *renaming) inDownwardAPI(spec *corev1.PodSpec) {
	inField := func(ref *corev1.ObjectFieldSelector) {
		if ref != nil && ref.FieldPath == "metadata.labels['"+r.from+"']" {
			ref.FieldPath, r.found = "metadata.labels['"+r.to+"']", true
		}
	}
	for _, container := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, env := range container.Env {
			if env.ValueFrom != nil {
				inField(env.ValueFrom.FieldRef)
			}
		}
	}
	var files []corev1.DownwardAPIVolumeFile
	for _, volume := range spec.Volumes {
		if volume.DownwardAPI != nil {
			files = append(files, volume.DownwardAPI.Items...)
		}
		if volume.Projected != nil {
			for _, source := range volume.Projected.Sources {
				if source.DownwardAPI != nil {
					files = append(files, source.DownwardAPI.Items...)
				}
			}
		}
	}
	for _, file := range files {
		inField(file.FieldRef)
	}
}
