package pod

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	tokenVolume = "carrier-sdk-token"
	tokenPath   = "/var/run/secrets/kubernetes.io/serviceaccount"
)

// Account names the service account of a server's Pod. It is empty for the namespace's default.
func Account(spec *v1alpha1.GameServerSpec) string {
	name := cmp.Or(spec.Template.Spec.ServiceAccountName, spec.Template.Spec.DeprecatedServiceAccount)
	if name == "" && spec.WantsSidecar() {
		return v1alpha1.SDKAccount
	}
	return name
}

// UsesSDKAccount reports whether the server's Pod runs as the account that the manager provides.
func UsesSDKAccount(spec *v1alpha1.GameServerSpec) bool { return Account(spec) == v1alpha1.SDKAccount }

// AddPullSecrets adds those that the Pod lacks.
func AddPullSecrets(pod *corev1.Pod, secrets ...corev1.LocalObjectReference) {
	for _, secret := range secrets {
		if !slices.Contains(pod.Spec.ImagePullSecrets, secret) {
			pod.Spec.ImagePullSecrets = append(pod.Spec.ImagePullSecrets, secret)
		}
	}
}

// mountToken gives the sidecar alone what Kubernetes would mount in every container.
func mountToken(spec *corev1.PodSpec) {
	sidecar := named(spec, v1alpha1.SidecarContainer)
	if slices.ContainsFunc(sidecar.VolumeMounts, func(m corev1.VolumeMount) bool { return m.MountPath == tokenPath }) {
		return
	}
	sidecar.VolumeMounts = append(sidecar.VolumeMounts, corev1.VolumeMount{Name: tokenVolume, MountPath: tokenPath})
	spec.Volumes = append(spec.Volumes, corev1.Volume{Name: tokenVolume, VolumeSource: corev1.VolumeSource{
		Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: corev1.ServiceAccountTokenKey}},
			{ConfigMap: &corev1.ConfigMapProjection{LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"}}},
		}},
	}})
}
