// Package pod turns a GameServer into its Pod, and reads a Pod in the server's terms. Its functions
// are pure.
package pod

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/ports"
)

// Build returns the Pod for a server that has been assigned the given host ports.
func Build(server *v1alpha1.GameServer, mappings []ports.Mapping) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: meta(server), Spec: *server.Spec.Template.Spec.DeepCopy()}
	pod.Finalizers = server.Spec.Template.Finalizers
	pod.Annotations[recordAnnotation] = newRecord(server, mappings).String()

	for _, m := range mappings {
		if m.Index >= 0 {
			expose(pod, &server.Spec, m)
		}
	}
	fitService(pod, &server.Spec)
	offer(&pod.Spec, environment(server, mappings))
	spread(pod)
	if pod.Labels[softSpreadLabel] == "" {
		place(&pod.Spec, server.Spec.Scheduling)
	}
	tolerateLostNode(&pod.Spec)
	guard(pod, &server.Spec)
	return pod
}

// offer gives every container the variables.
func offer(spec *corev1.PodSpec, env []corev1.EnvVar) {
	for container := range allContainers(spec) {
		// Ours come first, so that the template's variables can refer to them, or override them.
		container.Env = slices.Concat(slices.DeleteFunc(slices.Clone(env), func(ours corev1.EnvVar) bool {
			return slices.ContainsFunc(container.Env, func(theirs corev1.EnvVar) bool { return theirs.Name == ours.Name })
		}), container.Env)
	}
}

func meta(server *v1alpha1.GameServer) metav1.ObjectMeta {
	meta := inherit.Meta(server, v1alpha1.GameServerKind, &server.Spec.Template.ObjectMeta, map[string]string{
		v1alpha1.GameServerLabel: server.Name,
		v1alpha1.RoleLabel:       v1alpha1.RoleGameServer,
	})
	meta.Name = server.Name
	return meta
}

func expose(pod *corev1.Pod, spec *v1alpha1.GameServerSpec, m ports.Mapping) {
	port := &spec.Ports[m.Index]
	container := cmp.Or(named(&pod.Spec, port.Container), named(&pod.Spec, spec.GameContainer()))
	protocols := ports.Protocols(port.Protocol)
	own, declared := len(container.Ports), ports.Declared(port).MinPort
	for _, protocol := range protocols {
		for offset := range m.Len {
			entry := corev1.ContainerPort{ContainerPort: m.Listen(spec) + offset, HostPort: m.Host + offset, Protocol: protocol}
			// The template may list the port too, for the sake of a name. Left as it is, that entry would
			// claim its number on the node under hostNetwork.
			at := slices.IndexFunc(container.Ports[:own], func(p corev1.ContainerPort) bool {
				return p.ContainerPort == declared+offset && cmp.Or(p.Protocol, corev1.ProtocolTCP) == protocol &&
					(p.HostPort == 0 || p.HostPort == entry.HostPort)
			})
			if at >= 0 {
				entry.Name, entry.HostIP = container.Ports[at].Name, container.Ports[at].HostIP
				container.Ports[at] = entry
				continue
			}
			if m.Len == 1 && len(protocols) == 1 && isFreeName(&pod.Spec, port.Name) {
				entry.Name = port.Name
			}
			container.Ports = append(container.Ports, entry)
		}
	}
}

// isFreeName reports whether a Pod's port can have the name, for which the rules are stricter than ours.
func isFreeName(spec *corev1.PodSpec, name string) bool {
	for container := range allContainers(spec) {
		if slices.ContainsFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == name }) {
			return false
		}
	}
	return len(validation.IsValidPortName(name)) == 0
}

func environment(server *v1alpha1.GameServer, mappings []ports.Mapping) []corev1.EnvVar {
	env := []corev1.EnvVar{{Name: "GAMESERVER_NAME", Value: server.Name}, {Name: "POD_NAMESPACE", Value: server.Namespace}}
	add := func(name string, port int32) {
		if !slices.ContainsFunc(env, func(e corev1.EnvVar) bool { return e.Name == name }) {
			env = append(env, corev1.EnvVar{Name: name, Value: strconv.Itoa(int(port))})
		}
	}
	for i := range server.Spec.Ports {
		port := &server.Spec.Ports[i]
		suffix := cmp.Or(strings.Map(envRune, strings.ToUpper(port.Name)), strconv.Itoa(i))
		if at := slices.IndexFunc(mappings, func(m ports.Mapping) bool { return m.Index == i }); at >= 0 {
			add("SQUADRON_PORT_"+suffix, mappings[at].Listen(&server.Spec))
			add("SQUADRON_HOST_PORT_"+suffix, mappings[at].Host)
		} else if declared := ports.Declared(port).MinPort; declared != 0 {
			add("SQUADRON_PORT_"+suffix, declared)
		}
	}
	return env
}

func envRune(r rune) rune {
	if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
		return r
	}
	return '_'
}
