package pod

import (
	"fmt"
	"regexp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// sidecarSizes are the sidecar's resources. The limits are Carrier's.
var sidecarSizes = []struct {
	name           corev1.ResourceName
	annotation     string
	request, limit resource.Quantity
}{
	{corev1.ResourceCPU, v1alpha1.SidecarCPUAnnotation, resource.MustParse("10m"), resource.MustParse("100m")},
	{corev1.ResourceMemory, v1alpha1.SidecarMemoryAnnotation, resource.MustParse("32Mi"), resource.MustParse("100M")},
}

// sidecarResources keeps the Pod in the QoS class of its template, unless an annotation says otherwise.
// Either way, templates of one class give Pods of one class, on which resizeObstacle relies.
func sidecarResources(pod *corev1.Pod) (corev1.ResourceRequirements, error) {
	requests, limits := corev1.ResourceList{}, corev1.ResourceList{}
	class := qualityOfService(&pod.Spec)
	for _, size := range sidecarSizes {
		text, chosen := pod.Annotations[size.annotation]
		switch {
		case chosen:
			quantity, err := parseSize(text)
			if err != nil {
				return corev1.ResourceRequirements{}, fmt.Errorf("annotation %s: %w", size.annotation, err)
			}
			if !quantity.IsZero() {
				limits[size.name] = quantity
			}
		// Pod-level resources cover the sidecar, and the game's requests may have used them up.
		case class == corev1.PodQOSBestEffort || pod.Spec.Resources != nil:
		case class == corev1.PodQOSGuaranteed:
			limits[size.name] = size.limit
		case allLimit(&pod.Spec, size.name):
			// A quota on limits refuses a Pod in which one container has none.
			requests[size.name], limits[size.name] = size.request, size.limit
		default:
			requests[size.name] = size.request
		}
	}
	// A request defaults to its limit.
	return corev1.ResourceRequirements{Requests: requests, Limits: limits}, nil
}

// plainQuantity has no exponent, with which a few characters could take minutes to parse.
var plainQuantity = regexp.MustCompile(`^[0-9]{1,18}(\.[0-9]{1,9})?(m|k|Ki|[MG]i?)?$`)

func parseSize(text string) (resource.Quantity, error) {
	if !plainQuantity.MatchString(text) {
		return resource.Quantity{}, fmt.Errorf("%.40q is not a quantity such as 100m or 64Mi", text)
	}
	return resource.ParseQuantity(text)
}

func allLimit(spec *corev1.PodSpec, name corev1.ResourceName) bool {
	for container := range allContainers(spec) {
		if _, limited := container.Resources.Limits[name]; !limited {
			return false
		}
	}
	return true
}
