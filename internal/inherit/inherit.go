// Package inherit derives a child's name, labels and annotations from its owner's.
package inherit

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// SuffixLength is the length of the random part of a server's name.
const SuffixLength = 5

// Limits on generated names. Names are label values too, and a set's must leave room for a suffix.
const (
	MaxServerName = validation.LabelValueMaxLength
	MaxSetName    = MaxServerName - SuffixLength - 1
)

// notInherited are the keys that speak of one object alone. On a child, a tool's tracking key would
// have the tool prune that child, and end its match.
var notInherited = map[string]bool{
	corev1.LastAppliedConfigAnnotation: true,
	"applyset.kubernetes.io/part-of":   true,
	"argocd.argoproj.io/tracking-id":   true,
	"config.k8s.io/owning-inventory":   true,
	"kapp.k14s.io/identity":            true,
	"kapp.k14s.io/original":            true,
	"kapp.k14s.io/original-diff-md5":   true,
	v1alpha1.RevisionAnnotation:        true,
	v1alpha1.DesiredReplicasAnnotation: true,
	v1alpha1.MaxReplicasAnnotation:     true,
	v1alpha1.PromoteAnnotation:         true,
	v1alpha1.PromoteFullAnnotation:     true,
	v1alpha1.RetryAnnotation:           true,
	v1alpha1.InplaceUpdatedAnnotation:  true,
}

// Keys merges labels, or annotations, for a child. A later layer wins a clash.
func Keys(layers ...map[string]string) map[string]string {
	merged := map[string]string{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	maps.DeleteFunc(merged, func(key, _ string) bool { return notInherited[key] })
	return merged
}

// Meta is the metadata of a child that owner, of the given kind, makes from a template. The template
// wins a clash, except over the labels that say where the child belongs.
func Meta(owner metav1.Object, kind string, template *metav1.ObjectMeta, ownLabels map[string]string) metav1.ObjectMeta {
	lineage := map[string]string{}
	for _, key := range []string{v1alpha1.SquadLabel, v1alpha1.GameServerSetLabel, v1alpha1.TemplateHashLabel} {
		if value, ok := owner.GetLabels()[key]; ok {
			lineage[key] = value
		}
	}
	return metav1.ObjectMeta{
		Namespace:       owner.GetNamespace(),
		Labels:          Keys(owner.GetLabels(), template.Labels, lineage, ownLabels),
		Annotations:     Keys(owner.GetAnnotations(), template.Annotations),
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(owner, v1alpha1.SchemeGroupVersion.WithKind(kind))},
	}
}

// Name joins an owner's name and a suffix, and shortens the former to keep within limit.
func Name(owner, suffix string, limit int) string {
	return strings.TrimRight(owner[:min(len(owner), limit-len(suffix)-1)], ".-") + "-" + suffix
}

// Controller is the reference to object's controller if that is of the given kind of this API, or nil.
func Controller(object metav1.Object, kind string) *metav1.OwnerReference {
	ref := metav1.GetControllerOfNoCopy(object)
	if ref == nil || ref.Kind != kind || ref.APIVersion != apiVersion {
		return nil
	}
	return ref
}

// InSet reports whether a set controls the object.
func InSet(object metav1.Object) bool { return Controller(object, v1alpha1.GameServerSetKind) != nil }

var apiVersion = v1alpha1.SchemeGroupVersion.String()
