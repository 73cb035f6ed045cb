// Package status writes and words the statuses that the reconcilers report.
package status

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// WriteServer stores a server's status, unless the server has changed since it was read. The API
// server ignores the rest of a status write, so leaving it out spares both sides its encoding.
func WriteServer(ctx context.Context, c client.Client, server *v1alpha1.GameServer) error {
	body := &v1alpha1.GameServer{ObjectMeta: Identity(server), Status: server.Status}
	return c.Status().Update(ctx, body)
}

// Identity is the part of an object's metadata that makes a write conditional on that very version.
func Identity(object metav1.Object) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(),
		UID: object.GetUID(), ResourceVersion: object.GetResourceVersion(),
	}
}
