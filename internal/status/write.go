// Package status words the statuses that the reconcilers report.
package status

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/internal/inherit"
)

// Identity is the metadata for a status write that is conditional on this very version of an object.
//
// The API server keeps the stored metadata whatever is sent, but takes what is left out from its field
// managers, after which a server-side apply no longer prunes it. Only a set's server, which nobody applies,
// goes without: each later write of it is the cheaper for that.
func Identity(object metav1.Object) metav1.ObjectMeta {
	meta := metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(),
		UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(),
	}
	if !inherit.InSet(object) {
		meta.Labels, meta.Annotations = object.GetLabels(), object.GetAnnotations()
		meta.OwnerReferences, meta.Finalizers = object.GetOwnerReferences(), object.GetFinalizers()
	}
	return meta
}
