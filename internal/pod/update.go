package pod

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// An Update brings a running Pod into line with its server. Both parts are strategic merge patches.
type Update struct {
	// Resize goes first, to the resize subresource. It is nil if no size changes.
	Resize *apply.PodApplyConfiguration
	// Patch changes the images, and records the update as made.
	Patch *apply.PodApplyConfiguration
	// RestartsGame is set if the game's own image changes.
	RestartsGame bool
}

// Compare returns the update that a Pod needs, or nil, and whether the server's template also differs
// from the Pod in ways that no update can mend.
func Compare(server *v1alpha1.GameServer, pod *corev1.Pod) (update *Update, outdated bool) {
	moved := server.Labels[v1alpha1.TemplateHashLabel] != pod.Labels[v1alpha1.TemplateHashLabel] &&
		server.Annotations[v1alpha1.InplaceUpdatedAnnotation] != ""
	if server.Generation == 1 && !moved {
		return nil, false
	}
	was := recordOf(pod)
	if was.Fixed == "" || server.Spec.TemplateError != "" {
		return nil, server.Spec.TemplateError != ""
	}
	next := newRecord(server, was.Ports)
	if outdated = !moved && next.Fixed != was.Fixed; outdated {
		next.Fixed = was.Fixed
	}
	if !slices.EqualFunc(was.Containers, next.Containers, func(a, b containerRecord) bool { return a.Name == b.Name }) {
		return nil, true
	}

	update = &Update{}
	spec := &server.Spec.Template.Spec
	images, sizes, changed := apply.PodSpec(), apply.PodSpec(), moved
	for i, container := range slices.Collect(allContainers(spec)) {
		old, now := was.Containers[i], &next.Containers[i]
		isInit, running := i < len(spec.InitContainers), Container(pod, container.Name).ContainerID
		if old.Outgoing.ID == running {
			now.Outgoing = old.Outgoing // an earlier update has not reached the node yet
		}
		if now.Image != old.Image {
			add(images, isInit, apply.Container().WithName(now.Name).WithImage(now.Image))
			if now.Outgoing.ID == "" && running != "" && named(spec, now.Name) != nil {
				now.Outgoing = process{ID: running, Image: old.Image}
			}
			changed, update.RestartsGame = true, update.RestartsGame || now.Name == server.Spec.GameContainer()
		}
		if now.Resized = now.Size != old.Size; now.Resized {
			s := size(container.Resources)
			add(sizes, isInit, apply.Container().WithName(now.Name).
				WithResources(apply.ResourceRequirements().WithRequests(s.Requests).WithLimits(s.Limits)))
			changed, update.Resize = true, patchOf(pod).WithSpec(sizes)
		}
	}
	if !changed {
		return nil, outdated
	}
	meta := meta(server)
	meta.Annotations[recordAnnotation] = next.String()
	update.Patch = patchOf(pod).WithLabels(meta.Labels).WithAnnotations(meta.Annotations).WithSpec(images)
	return update, outdated
}

// patchOf starts a patch that cannot land on a later Pod of the same name.
func patchOf(pod *corev1.Pod) *apply.PodApplyConfiguration {
	return apply.Pod(pod.Name, pod.Namespace).WithUID(pod.UID)
}

func add(spec *apply.PodSpecApplyConfiguration, isInit bool, container *apply.ContainerApplyConfiguration) {
	if isInit {
		spec.WithInitContainers(container)
	} else {
		spec.WithContainers(container)
	}
}

// Applying reports whether the node has yet to carry out a Pod's last update.
func Applying(server *v1alpha1.GameServer, pod *corev1.Pod) bool {
	return slices.ContainsFunc(recordOf(pod).Containers, func(c containerRecord) bool {
		status := Container(pod, c.Name)
		// A node may name an image differently from the spec, so a swap shows only as a new container.
		// There is none to wait for if the update was undone before the node saw it.
		undone := c.Outgoing.Image == c.Image && status.State.Running != nil
		if c.Outgoing.ID != "" && !undone && (status.ContainerID == c.Outgoing.ID || status.ContainerID == "") {
			return true
		}
		wanted := named(&server.Spec.Template.Spec, c.Name)
		return c.Resized && wanted != nil && status.Resources != nil && !hasSize(status.Resources, size(wanted.Resources))
	})
}

// hasSize ignores what the template leaves open, which a LimitRange may have filled in.
func hasSize(actual *corev1.ResourceRequirements, wanted corev1.ResourceRequirements) bool {
	for _, pair := range [][2]corev1.ResourceList{{wanted.Requests, actual.Requests}, {wanted.Limits, actual.Limits}} {
		for name, quantity := range pair[0] {
			if !quantity.Equal(pair[1][name]) {
				return false
			}
		}
	}
	return true
}

// ResizeRefusal is the node's reason for not resizing a Pod, if it has given one.
func ResizeRefusal(pod *corev1.Pod) string {
	if c := condition(pod, corev1.PodResizePending); c.Status == corev1.ConditionTrue {
		return c.Reason + ": " + c.Message
	}
	return ""
}
