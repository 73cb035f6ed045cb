package kube

import (
	"context"
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// FollowServer reports each version of the server, and its deletion, until the context ends. Nothing
// else may use the client before the first report.
func (c *Client) FollowServer(ctx context.Context, seen func(*v1alpha1.GameServer), gone func(metav1.ObjectMeta)) {
	follow(ctx, c, gameServers, c.server.Name, func(server *v1alpha1.GameServer) {
		if server != nil && c.server.UID == "" {
			c.server.UID = server.UID
		}
		switch {
		case server != nil && server.UID == c.server.UID:
			seen(trimmed(server))
		case c.server.UID != "":
			gone(c.server)
		}
	})
}

// FollowConfiguration reports each version of a WebhookConfiguration, or nil while there is none,
// until the context ends.
func (c *Client) FollowConfiguration(ctx context.Context, name string, seen func(*v1alpha1.WebhookConfiguration)) {
	follow(ctx, c, "webhookconfigurations", name, seen)
}

func follow[T any, P interface {
	*T
	runtime.Object
}](ctx context.Context, c *Client, resource, name string, seen func(P)) {
	source := cache.NewFilteredListWatchFromClient(c.api, resource, c.server.Namespace, func(options *metav1.ListOptions) {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", name).String()
		// "0" allows an answer from a cache that predates the object, which would read as its deletion.
		if options.ResourceVersion == "0" {
			options.ResourceVersion = ""
		}
	})
	cache.NewReflectorWithOptions(source, P(new(T)), reporter[P](seen), cache.ReflectorOptions{
		Name: resource,
		// The default waits up to a minute, for which a game would not hear of its allocation.
		Backoff: &wait.Backoff{Duration: 200 * time.Millisecond, Factor: 2, Jitter: 1, Cap: 3 * time.Second, Steps: math.MaxInt32},
	}).RunWithContext(ctx)
}

// reporter is a reflector's store for one object, which it only passes on.
type reporter[P runtime.Object] func(P)

func (r reporter[P]) Add(object any) error { return r.Update(object) }

func (r reporter[P]) Update(object any) error {
	// What is not a P is nil, and stands for no object.
	typed, _ := object.(P)
	r(typed)
	return nil
}

func (r reporter[P]) Delete(any) error { return r.Update(nil) }

func (r reporter[P]) Replace(objects []any, _ string) error {
	if len(objects) == 0 {
		return r.Update(nil)
	}
	return r.Update(objects[0])
}

func (reporter[P]) Resync() error { return nil }
