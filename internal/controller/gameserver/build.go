package gameserver

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// buildPod readies the server's namespace, and returns its Pod, whose host ports are then held.
func (r *Reconciler) buildPod(ctx context.Context, server *v1alpha1.GameServer) (*corev1.Pod, error) {
	if err := r.Fixtures.Ensure(ctx, server); err != nil {
		return nil, err
	}
	account, err := find[corev1.ServiceAccount](ctx, r.Client, client.ObjectKey{Namespace: server.Namespace, Name: v1alpha1.SDKAccount})
	if err != nil {
		return nil, err
	}
	key := client.ObjectKeyFromObject(server)
	mappings, err := r.Ports.Assign(key, server.Spec.Ports, pod.SDKMappings(server)...)
	if err != nil {
		return nil, err
	}
	p := pod.Build(server, mappings)
	// Kubernetes adds the account's pull secrets only to a Pod that has none, and the sidecar may bring some.
	if account != nil && pod.UsesSDKAccount(&server.Spec) && len(p.Spec.ImagePullSecrets) == 0 {
		pod.AddPullSecrets(p, account.ImagePullSecrets...)
	}
	if err := r.Sidecar.Inject(p, server); err != nil {
		r.Ports.Hold(key, nil)
		return nil, err
	}
	return p, nil
}
