package gameserver

import (
	"cmp"
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// observe returns an observation without a Server if there is none.
func (r *Reconciler) observe(ctx context.Context, key client.ObjectKey) (seen Observation, err error) {
	seen.Now = time.Now()
	// The server is read first: a Pod older than the server's status would look like a restart.
	server := r.View.Servers.Get(key)
	found := r.View.Pods.Get(key)
	if server != nil && server.IsLive() && doubtful(server, found) {
		if found, err = find[corev1.Pod](ctx, r.Live, key); err != nil {
			return seen, err
		}
	}

	// Ports follow the Pod and not the server, since a Pod that is terminating still has them.
	if found == nil {
		r.Ports.Hold(key, nil)
	} else {
		r.Ports.Hold(key, pod.Mappings(found))
	}
	seen.Server = server
	if server == nil {
		return seen, nil
	}
	if seen.Service, err = r.findService(ctx, server, found); err != nil || found == nil {
		return seen, err
	}
	if seen.NameTaken = !metav1.IsControlledBy(found, server); seen.NameTaken {
		return seen, nil
	}
	seen.Pod, seen.NodeAddress = found, found.Status.HostIP
	if found.Spec.NodeName == "" {
		return seen, nil
	}
	node := r.View.Nodes.Get(client.ObjectKey{Name: found.Spec.NodeName})
	if node == nil && server.IsLive() {
		node, err = find[corev1.Node](ctx, r.Live, client.ObjectKey{Name: found.Spec.NodeName})
		seen.NodeDeleted = node == nil
	}
	if node != nil {
		seen.NodeAddress = cmp.Or(addressOf(node), seen.NodeAddress)
	}
	return seen, err
}

// doubtful reports whether the cache's word on the Pod would end or reset the server. The cache may
// trail what an earlier leader saw, or hide a Pod that lost its label, so that takes a live read.
func doubtful(server *v1alpha1.GameServer, cached *corev1.Pod) bool {
	if cached == nil || !metav1.IsControlledBy(cached, server) {
		return hasHadPod(server) || server.Status.Condition(v1alpha1.GameServerPodReady) != nil
	}
	return !server.IsUpdating() && processEnded(server, pod.Container(cached, server.Spec.GameContainer()))
}

// find returns nil for an object that does not exist. What it returns may be the cache's own memory.
func find[T any, P interface {
	*T
	client.Object
}](ctx context.Context, from client.Reader, key client.ObjectKey) (P, error) {
	object := P(new(T))
	switch err := from.Get(ctx, key, object, client.UnsafeDisableDeepCopy); {
	case apierrors.IsNotFound(err):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("reading %T %s: %w", object, key, err)
	}
	return object, nil
}

// addressOf is where players reach a node.
func addressOf(node *corev1.Node) string {
	for _, kind := range []corev1.NodeAddressType{corev1.NodeExternalIP, corev1.NodeExternalDNS, corev1.NodeInternalIP} {
		for _, address := range node.Status.Addresses {
			if address.Type == kind && address.Address != "" {
				return address.Address
			}
		}
	}
	return ""
}
