package pod

import (
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// sidecarUser is the user of the sidecar's image.
const sidecarUser = 65532

// Sidecar is the manager's choice of sidecar. No Pod's record holds it, so a change reaches only new Pods.
type Sidecar struct {
	Image      string
	PullPolicy corev1.PullPolicy
	// PullSecrets name Secrets in each game's namespace.
	PullSecrets []string
}

// Inject adds the sidecar and its account to a Pod that Build made for the server. The API server is
// slower for each field, so whatever has the right default is left out.
func (s Sidecar) Inject(pod *corev1.Pod, server *v1alpha1.GameServer) error {
	if UsesSDKAccount(&server.Spec) {
		pod.Spec.ServiceAccountName, pod.Spec.AutomountServiceAccountToken = v1alpha1.SDKAccount, new(false)
	}
	if !server.Spec.WantsSidecar() {
		return nil
	}
	if !bringsSidecar(&server.Spec) {
		container, err := s.container(pod, server)
		if err != nil {
			return err
		}
		// First, so that the template's init containers can use the SDK too.
		pod.Spec.InitContainers = slices.Insert(pod.Spec.InitContainers, 0, container)
		// A Pod that lists no pull secrets gets its account's, and a list of ours would take those from the game.
		if len(pod.Spec.ImagePullSecrets) > 0 || UsesSDKAccount(&server.Spec) {
			for _, name := range s.PullSecrets {
				AddPullSecrets(pod, corev1.LocalObjectReference{Name: name})
			}
		}
	}
	mountToken(&pod.Spec)
	return nil
}

// bringsSidecar reports whether the template has a sidecar of its own.
func bringsSidecar(spec *v1alpha1.GameServerSpec) bool {
	return named(&spec.Template.Spec, v1alpha1.SidecarContainer) != nil
}

func getsSidecar(spec *v1alpha1.GameServerSpec) bool {
	return spec.WantsSidecar() && !bringsSidecar(spec)
}

// OnlySidecarInitializes reports whether the injected sidecar is the Pod's one init container.
func OnlySidecarInitializes(spec *v1alpha1.GameServerSpec) bool {
	return getsSidecar(spec) && len(spec.Template.Spec.InitContainers) == 0
}

// container returns the sidecar, and tells the Pod's other containers where to find it.
func (s Sidecar) container(pod *corev1.Pod, server *v1alpha1.GameServer) (corev1.Container, error) {
	if pod.Spec.OS != nil && pod.Spec.OS.Name == corev1.Windows {
		return corev1.Container{}, errors.New("the sidecar does not run on Windows: set sdkServer.disabled")
	}
	resources, sizeErr := sidecarResources(pod)
	portFlags, portErr := shareSDKPorts(pod, server)
	container := corev1.Container{
		Name: v1alpha1.SidecarContainer, Image: s.Image, ImagePullPolicy: s.PullPolicy, Resources: resources,
		RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
		// The API server tracks each variable as a field of its own, and all arguments as one.
		Args: append([]string{
			"--gameserver-name=" + server.Name, "--pod-namespace=" + server.Namespace, "--gameserver-uid=" + string(server.UID),
		}, portFlags...),
		// The hook holds the game back as a startup probe would, without waiting for the probe's period.
		Lifecycle: &corev1.Lifecycle{PostStart: &corev1.LifecycleHandler{
			Exec: &corev1.ExecAction{Command: append([]string{"/sidecar", "wait"}, portFlags...)},
		}},
		SecurityContext: &corev1.SecurityContext{
			RunAsNonRoot: new(true), AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities:   &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	// Only where it would inherit root: OpenShift refuses a user that it did not choose.
	if shared := pod.Spec.SecurityContext; shared != nil && shared.RunAsUser != nil && *shared.RunAsUser == 0 {
		container.SecurityContext.RunAsUser = new(int64(sidecarUser))
	}
	if sdk := server.Spec.SDKServer; sdk != nil && sdk.LogLevel != "" {
		container.Args = append(container.Args, "--log-level="+sdk.LogLevel)
	}
	return container, errors.Join(sizeErr, portErr)
}

// sidecarObstacle names an annotation whose change could reach the sidecar only in a new Pod.
func sidecarObstacle(from, to *v1alpha1.GameServerTemplateSpec) string {
	before := inherit.Keys(from.Annotations, from.Spec.Template.Annotations)
	after := inherit.Keys(to.Annotations, to.Spec.Template.Annotations)
	for _, key := range []string{
		v1alpha1.GRPCPortAnnotation, v1alpha1.HTTPPortAnnotation, v1alpha1.SidecarCPUAnnotation, v1alpha1.SidecarMemoryAnnotation,
	} {
		if getsSidecar(&to.Spec) && before[key] != after[key] {
			return "the annotation " + key + " cannot change in place"
		}
	}
	return ""
}
