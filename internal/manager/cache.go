package manager

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// cacheOptions keep the cache to the servers' own Pods and Services, and to the fields that the reconcilers read.
// Nodes have no namespace, so all of them are cached whichever namespaces are given.
func cacheOptions(namespaces []string) (cache.Options, error) {
	watched := map[string]cache.Config{}
	for _, name := range namespaces {
		// To the cache, an empty name would mean every namespace.
		if problems := validation.ValidateNamespaceName(name, false); len(problems) > 0 {
			return cache.Options{}, fmt.Errorf("%q cannot name a namespace: %s", name, strings.Join(problems, "; "))
		}
		watched[name] = cache.Config{}
	}
	return cache.Options{
		DefaultNamespaces: watched,
		DefaultTransform:  cache.TransformStripManagedFields(),
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Pod{}: {
				Label:     labels.SelectorFromSet(labels.Set{v1alpha1.RoleLabel: v1alpha1.RoleGameServer}),
				Transform: transform(pod.Trim),
			},
			&corev1.Service{}:      {Label: labels.SelectorFromSet(labels.Set{v1alpha1.RoleLabel: v1alpha1.RoleGameServer})},
			&corev1.Node{}:         {Transform: transform(trimNode)},
			&v1alpha1.GameServer{}: {Transform: transform(shareTemplates())},
		},
	}, nil
}

func transform[T any](change func(T)) toolscache.TransformFunc {
	return func(object any) (any, error) {
		if typed, ok := object.(T); ok {
			change(typed)
		}
		return object, nil
	}
}

func trimNode(node *corev1.Node) {
	node.ManagedFields, node.Annotations = nil, nil
	ready := slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type != corev1.NodeReady })
	node.Status = corev1.NodeStatus{Addresses: node.Status.Addresses, Conditions: slices.Clone(ready)}
}

// shareTemplates has the servers of a set share one copy of their Pod template, which is most of their size.
func shareTemplates() func(*v1alpha1.GameServer) {
	templates := lru.New(4096) // by set; one that drops out only costs another copy
	return func(server *v1alpha1.GameServer) {
		server.ManagedFields = nil
		owner := metav1.GetControllerOfNoCopy(server)
		if owner == nil {
			return
		}
		if known, ok := templates.Get(owner.UID); ok && reflect.DeepEqual(known, &server.Spec.Template) {
			server.Spec.Template = *known.(*corev1.PodTemplateSpec)
			return
		}
		templates.Add(owner.UID, new(server.Spec.Template))
	}
}
