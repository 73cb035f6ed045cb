package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/allocator/certs"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// home is the manager's namespace, as in an install.
const home = "squadron-system"

// publishAllocator tells "kubectl squad allocate" where the manager is, since it has no Pod.
func publishAllocator(ctx context.Context, cluster *localcluster.Cluster, ports *portRange) error {
	if err := cluster.Client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: home}}); err != nil {
		return err
	}
	return cluster.Client.Create(ctx, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: allocator.ServiceName},
		Spec: corev1.ServiceSpec{
			Type: corev1.ServiceTypeExternalName, ExternalName: localcluster.Loopback, Ports: []corev1.ServicePort{{Port: int32(ports.first)}},
		},
	})
}

func (t *tour) allocate(ctx context.Context) error {
	const squad = "autoscaled"
	if err := t.kubectl(ctx, words("apply -f config/samples/autoscaler.yaml"), words("create serviceaccount matchmaker"),
		words("create rolebinding matchmaker --clusterrole=squadron-matchmaker --serviceaccount=%s:matchmaker", namespace)); err != nil {
		return err
	}
	if err := t.equipMatchmaker(ctx); err != nil {
		return err
	}
	args := slices.Concat(t.matchmaker, words("--squad %s ann bob cy di", squad))
	say("  $ %s", shellLine(args))
	out, err := exec.CommandContext(ctx, args[0], args[1:]...).CombinedOutput()
	for line := range strings.Lines(string(out)) {
		fmt.Print("  ", line)
	}
	if err != nil {
		return err
	}
	say("  The autoscaler tops the buffer up again.")
	waitFor := func(field string, n int) []string {
		return words("wait --for=jsonpath={.status.%s}=%d squad/%s --timeout=%.0fs", field, n, squad, waitTimeout.Seconds())
	}
	return t.kubectl(ctx, waitFor("allocatedReplicas", 2), waitFor("availableReplicas", 2), words("get squad,squadautoscaler %s", squad))
}

// equipMatchmaker gives the example matchmaker what its Pod would have in a cluster.
func (t *tour) equipMatchmaker(ctx context.Context) error {
	if _, err := t.cluster.Kubectl(ctx, words("apply -f config/rbac/matchmaker_role.yaml")...); err != nil {
		return err
	}
	token, err := t.cluster.Kubectl(ctx, words("create token matchmaker --duration=24h")...)
	if err != nil {
		return err
	}
	var secret corev1.Secret
	if err := t.cluster.Client.Get(ctx, client.ObjectKey{Namespace: home, Name: certs.SecretName}, &secret); err != nil {
		return err
	}
	for flag, content := range map[string][]byte{"token-file": []byte(token), "ca-file": secret.Data[corev1.ServiceAccountRootCAKey]} {
		path := filepath.Join(t.scratch, flag)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
		t.matchmaker = append(t.matchmaker, "--"+flag, path)
	}
	return nil
}
