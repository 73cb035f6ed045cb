package manager

import (
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// A trimmer makes objects small before they are cached. The servers of a set are alike in most things, and so
// are their Pods, so they share one copy of those.
type trimmer struct{ models *lru.Cache }

// A modelKey names one field of the objects of one set.
type modelKey struct {
	set   client.ObjectKey
	field string
}

// A field that drops out of models only costs another copy.
func newTrimmer() trimmer { return trimmer{models: lru.New(1 << 14)} }

// trim changes the object itself, and may be given it twice.
func (t trimmer) trim(object any) (any, error) {
	if typed, ok := object.(metav1.Object); ok {
		typed.SetManagedFields(nil)
	}
	switch object := object.(type) {
	case *corev1.Node:
		trimNode(object)
	case *corev1.Pod:
		pod.Trim(object)
		share(t, object, "pod labels", &object.Labels)
	case *v1alpha1.GameServer:
		share(t, object, "labels", &object.Labels)
		share(t, object, "annotations", &object.Annotations)
		share(t, object, "owners", &object.OwnerReferences)
		share(t, object, "ports", &object.Spec.Ports)
		share(t, object, "template", &object.Spec.Template)
	}
	return object, nil
}

// share points a field at the last value that it had in the object's set, if that is equal.
func share[T any](t trimmer, object metav1.Object, name string, field *T) {
	key := modelKey{client.ObjectKey{Namespace: object.GetNamespace(), Name: object.GetLabels()[v1alpha1.GameServerSetLabel]}, name}
	if model, ok := t.models.Get(key); ok && reflect.DeepEqual(model, field) {
		*field = *model.(*T)
		return
	}
	t.models.Add(key, new(*field))
}

func trimNode(node *corev1.Node) {
	node.Annotations = nil
	ready := slices.DeleteFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type != corev1.NodeReady })
	node.Status = corev1.NodeStatus{Addresses: node.Status.Addresses, Conditions: slices.Clone(ready)}
}
