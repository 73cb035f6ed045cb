package pod

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

const recordAnnotation = v1alpha1.KeyPrefix + "applied"

// A record is what Squadron asked of a Pod, kept in the Pod's annotation. The Pod's spec cannot serve,
// since admission may have rewritten it. Records outlive upgrades: add fields, but change none.
type record struct {
	Ports      []ports.Mapping   `json:"ports,omitempty"`
	Containers []containerRecord `json:"containers"`
	// Fixed is a digest of all that cannot change in a running Pod.
	Fixed string `json:"fixed"`
}

type containerRecord struct {
	Name  string `json:"name"`
	Image string `json:"image"`
	// Size is the CPU and memory.
	Size string `json:"size,omitempty"`
	// Outgoing is the process that an in-place update has to end.
	Outgoing process `json:"outgoing,omitzero"`
	// Resized is set if the last in-place update changed Size.
	Resized bool `json:"resized,omitempty"`
}

type process struct {
	ID    string `json:"id"`
	Image string `json:"image"`
}

func newRecord(server *v1alpha1.GameServer, mappings []ports.Mapping) record {
	spec := &server.Spec.Template.Spec
	r := record{Ports: mappings, Fixed: Digest(fixedPart(spec))}
	for container := range allContainers(spec) {
		r.Containers = append(r.Containers, containerRecord{Name: container.Name, Image: container.Image, Size: sizeText(container.Resources)})
	}
	return r
}

// maxMappings is above what any server has. All tenants wait while the pool counts a Pod's.
const maxMappings = 128

// recordOf is empty for a Pod whose annotation was removed or spoilt. Such a Pod is left as it runs.
func recordOf(pod *corev1.Pod) (r record) {
	if json.Unmarshal([]byte(pod.Annotations[recordAnnotation]), &r) != nil || len(r.Ports) > maxMappings {
		return record{}
	}
	return r
}

func (r record) String() string {
	text, _ := json.Marshal(r) // strings and numbers always encode
	return string(text)
}

// Mappings are the host ports that a Pod was given.
func Mappings(pod *corev1.Pod) []ports.Mapping { return recordOf(pod).Ports }

// Digest is a short fingerprint of an API value.
func Digest[T any](value T) string {
	hash := fnv.New32a()
	_ = json.NewEncoder(hash).Encode(value) // what was decoded from JSON encodes again
	return strconv.FormatUint(uint64(hash.Sum32()), 36)
}

// size is a container's CPU and memory as its Pod has them: a request defaults to its limit.
func size(resources corev1.ResourceRequirements) corev1.ResourceRequirements {
	size := corev1.ResourceRequirements{Requests: corev1.ResourceList{}, Limits: corev1.ResourceList{}}
	for _, name := range resizable {
		if limit, ok := resources.Limits[name]; ok {
			size.Limits[name], size.Requests[name] = limit, limit
		}
		if request, ok := resources.Requests[name]; ok {
			size.Requests[name] = request
		}
	}
	return size
}

var resizable = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory}

func sizeText(resources corev1.ResourceRequirements) string {
	s := size(resources)
	if len(s.Requests) == 0 {
		return ""
	}
	return fmt.Sprintf("%d/%d %d/%d", s.Requests.Cpu().MilliValue(), s.Limits.Cpu().MilliValue(), s.Requests.Memory().Value(), s.Limits.Memory().Value())
}

// fixedPart is a copy of spec without its images, CPU and memory.
func fixedPart(spec *corev1.PodSpec) *corev1.PodSpec {
	fixed := spec.DeepCopy()
	for container := range allContainers(fixed) {
		container.Image = ""
		for _, name := range resizable {
			delete(container.Resources.Requests, name)
			delete(container.Resources.Limits, name)
		}
	}
	return fixed
}
