package importer

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/inherit"
)

const devAddressAnnotation = "agones.dev/dev-address"

// bookkeeping is what kubectl and Agones record on an object. Nobody wrote it, so it goes without a note.
var bookkeeping = []string{
	corev1.LastAppliedConfigAnnotation, "agones.dev/sdk-version", "agones.dev/ready-container-id", agones.LastAllocatedAnnotation,
}

// identity is the metadata of a new object that stands for the given one.
func (c *conversion) identity(in metav1.ObjectMeta) metav1.ObjectMeta {
	out := c.marks("metadata", in)
	out.Name, out.Namespace = in.Name, in.Namespace
	switch {
	case in.Name != "":
		if len(validation.IsDNS1123Subdomain(in.Name)) > 0 || len(in.Name) > inherit.MaxServerName && c.Kind != autoscalerKind {
			c.fail("metadata.name", "it must be at most %d lower-case letters, digits, hyphens and dots", inherit.MaxServerName)
		}
	case in.GenerateName == "":
		c.fail("metadata.name", "it is required")
	default:
		out.GenerateName = in.GenerateName
	}
	for _, owner := range in.OwnerReferences {
		c.note("metadata.ownerReferences", "%s %s is left out, and will not own the new object", owner.Kind, owner.Name)
	}
	return out
}

// marks keeps the labels and annotations.
func (c *conversion) marks(field string, in metav1.ObjectMeta) metav1.ObjectMeta {
	for _, finalizer := range in.Finalizers {
		if finalizer != "agones.dev" && !strings.HasPrefix(finalizer, "agones.dev/") {
			c.note(field+".finalizers", "%s is left out, since its controller may not know Squadron's kinds", finalizer)
		}
	}
	if _, ok := in.Annotations[devAddressAnnotation]; ok {
		c.fail(field+".annotations", `%s registers a server with no Pod, which Squadron cannot; run the game beside "sidecar --local"`, devAddressAnnotation)
	}
	return metav1.ObjectMeta{Labels: c.keys(field+".labels", in.Labels), Annotations: c.keys(field+".annotations", in.Annotations)}
}

func (c *conversion) keys(field string, in map[string]string) map[string]string {
	out := inherit.Keys(in)
	for _, key := range slices.Sorted(maps.Keys(in)) {
		if _, kept := out[key]; slices.Contains(bookkeeping, key) {
			delete(out, key)
		} else if !kept {
			c.note(field, "%s is left out, since it tracks the old object", key)
		}
	}
	return out
}
