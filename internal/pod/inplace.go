package pod

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Obstacle says why a running server cannot be changed from one template to another in place. It is
// empty if it can.
func Obstacle(from, to *v1alpha1.GameServerTemplateSpec) string {
	if from.Spec.TemplateError != "" {
		return from.Spec.TemplateError
	}
	before, after := &from.Spec.Template.Spec, &to.Spec.Template.Spec
	if field := firstChange(outsidePod(from.Spec), outsidePod(to.Spec)); field != "" {
		return "a server's " + field + " cannot change in place"
	}
	fixedBefore, fixedAfter := fixedPart(before), fixedPart(after)
	if len(before.Containers) == len(after.Containers) {
		for i, container := range fixedBefore.Containers {
			if field := firstChange(container, fixedAfter.Containers[i]); field != "" {
				return fmt.Sprintf("the %s of container %s cannot change in place", field, container.Name)
			}
		}
	}
	if field := firstChange(*fixedBefore, *fixedAfter); field != "" {
		return "a Pod's " + field + " cannot change in place"
	}
	if obstacle := resizeObstacle(before, after); obstacle != "" {
		return obstacle
	}
	return cmp.Or(sidecarObstacle(from, to), metadataObstacle(from, to))
}

func outsidePod(spec v1alpha1.GameServerSpec) v1alpha1.GameServerSpec {
	// The owner's scheduling overrides the template's.
	spec.Template, spec.Scheduling = corev1.PodTemplateSpec{}, ""
	return spec
}

// firstChange is the JSON name of the first field in which two structs differ.
func firstChange[T any](a, b T) string {
	left, right := reflect.ValueOf(a), reflect.ValueOf(b)
	for i := range left.NumField() {
		if !equality.Semantic.DeepEqual(left.Field(i).Interface(), right.Field(i).Interface()) {
			name, _, _ := strings.Cut(left.Type().Field(i).Tag.Get("json"), ",")
			return name
		}
	}
	return ""
}

// resizeObstacle holds Kubernetes' rules for the resize subresource.
func resizeObstacle(before, after *corev1.PodSpec) string {
	next := slices.Collect(allContainers(after))
	for i, container := range slices.Collect(allContainers(before)) {
		was, now := size(container.Resources), size(next[i].Resources)
		switch {
		case equality.Semantic.DeepEqual(was, now):
		case named(before, container.Name) == nil:
			return "init container " + container.Name + " cannot be resized in place"
		case before.Resources != nil:
			return "a Pod with Pod-level resources cannot be resized in place"
		case before.OS != nil && before.OS.Name == corev1.Windows:
			return "a Windows Pod cannot be resized in place"
		case lostKey(was.Requests, now.Requests) != "" || lostKey(was.Limits, now.Limits) != "":
			return "a request or limit of container " + container.Name + " cannot be removed in place"
		}
	}
	if was, now := qualityOfService(before), qualityOfService(after); was != now {
		return fmt.Sprintf("a Pod's QoS class cannot change in place, from %s to %s", was, now)
	}
	return ""
}

func qualityOfService(spec *corev1.PodSpec) corev1.PodQOSClass {
	some, all := false, true
	for container := range allContainers(spec) {
		s := size(container.Resources)
		some = some || len(s.Requests) > 0
		all = all && len(s.Limits) == len(resizable) && equality.Semantic.DeepEqual(s.Requests, s.Limits)
	}
	switch {
	case all:
		return corev1.PodQOSGuaranteed
	case some:
		return corev1.PodQOSBurstable
	default:
		return corev1.PodQOSBestEffort
	}
}

func metadataObstacle(from, to *v1alpha1.GameServerTemplateSpec) string {
	podFrom, podTo := &from.Spec.Template, &to.Spec.Template
	changed := false
	for _, pair := range [][2]map[string]string{
		{from.Labels, to.Labels}, {from.Annotations, to.Annotations},
		{podFrom.Labels, podTo.Labels}, {podFrom.Annotations, podTo.Annotations},
	} {
		if key := lostKey(pair[0], pair[1]); key != "" {
			return "the label or annotation " + key + " cannot be removed in place"
		}
		changed = changed || !maps.Equal(pair[0], pair[1])
	}
	if !slices.Equal(from.Finalizers, to.Finalizers) || !slices.Equal(podFrom.Finalizers, podTo.Finalizers) {
		return "finalizers cannot change in place"
	}
	// People change an annotation, such as a checksum of the configuration, in order to get a restart.
	game := from.Spec.GameContainer()
	if changed && named(&podFrom.Spec, game).Image == named(&podTo.Spec, game).Image {
		return "labels and annotations change in place only together with the game's image"
	}
	return ""
}

func lostKey[K ~string, V any](before, after map[K]V) string {
	for _, key := range slices.Sorted(maps.Keys(before)) {
		if _, ok := after[key]; !ok {
			return string(key)
		}
	}
	return ""
}
