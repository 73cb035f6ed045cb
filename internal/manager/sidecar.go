package manager

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/internal/pod"
)

// DefaultSidecarImage is the name that "make images" gives the image.
const DefaultSidecarImage = "localhost/squadron-sidecar:0.1.0"

// checkSidecar fills in the defaults, and refuses at the start what would fail in every Pod.
func checkSidecar(sidecar *pod.Sidecar) error {
	sidecar.Image, sidecar.PullPolicy = cmp.Or(sidecar.Image, DefaultSidecarImage), cmp.Or(sidecar.PullPolicy, corev1.PullIfNotPresent)
	if _, err := reference.ParseNormalizedNamed(sidecar.Image); err != nil {
		return fmt.Errorf("%q cannot name an image: %w", sidecar.Image, err)
	}
	if !slices.Contains([]corev1.PullPolicy{corev1.PullAlways, corev1.PullIfNotPresent, corev1.PullNever}, sidecar.PullPolicy) {
		return fmt.Errorf("pull policy %q is not one of Always, IfNotPresent and Never", sidecar.PullPolicy)
	}
	for _, name := range sidecar.PullSecrets {
		if problems := validation.IsDNS1123Subdomain(name); len(problems) > 0 {
			return fmt.Errorf("%q cannot name a pull secret: %s", name, strings.Join(problems, "; "))
		}
	}
	return nil
}
