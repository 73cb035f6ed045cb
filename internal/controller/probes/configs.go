package probes

import (
	"context"
	"fmt"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/probe"
)

// configs keeps WebhookConfigurations resolved, so that their URLs and certificates are parsed once
// for each edit and not for each call.
type configs struct {
	mu       sync.Mutex
	resolved map[types.NamespacedName]resolvedConfig
}

type resolvedConfig struct {
	probe.Config
	resourceVersion string
}

// of returns the configuration that the server names. A server that names none has no hooks.
func (c *configs) of(ctx context.Context, reader client.Reader, server *v1alpha1.GameServer) (probe.Config, error) {
	key := types.NamespacedName{Namespace: server.Namespace, Name: configName(server)}
	if key.Name == "" {
		return probe.Config{}, nil
	}
	object := &v1alpha1.WebhookConfiguration{}
	if err := reader.Get(ctx, key, object, client.UnsafeDisableDeepCopy); apierrors.IsNotFound(err) {
		return probe.Missing(key.Name), nil
	} else if err != nil {
		return probe.Config{}, fmt.Errorf("reading WebhookConfiguration %q: %w", key.Name, err)
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	if c.resolved[key].resourceVersion != object.ResourceVersion {
		c.resolved[key] = resolvedConfig{probe.Resolve(object.Webhooks), object.ResourceVersion}
	}
	return c.resolved[key].Config, nil
}

func (c *configs) forget(key types.NamespacedName) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.resolved, key)
}

func configName(server client.Object) string {
	return server.GetAnnotations()[v1alpha1.WebhookConfigAnnotation]
}
