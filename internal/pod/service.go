package pod

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

// fitService readies a Pod for its server's Service, if it is to have one.
func fitService(pod *corev1.Pod, spec *v1alpha1.GameServerSpec) {
	if spec.Service == nil {
		return
	}
	// Each Service of the namespace would add variables, and a large fleet's are more than a process can start with.
	pod.Spec.EnableServiceLinks = cmp.Or(pod.Spec.EnableServiceLinks, new(false))
	if !pod.Spec.HostNetwork {
		return
	}
	// Unless the scheduler knows of these ports, two servers may share a node, and one get the other's players.
	for i, port := range ports.Served(spec) {
		run := ports.Declared(port)
		expose(pod, spec, ports.Mapping{Index: i, Host: run.MinPort, Len: run.Len()})
	}
}
