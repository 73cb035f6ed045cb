// Package kube is the sidecar's API client. It knows two kinds and no others, since a general client
// would double the memory of every game's sidecar.
package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar"
)

const (
	gameServers    = "gameservers"
	requestTimeout = 10 * time.Second
)

// Client reads and writes one GameServer.
type Client struct {
	api *rest.RESTClient
	// server has the namespace, the name and the UID. The name alone may pass to a later server.
	server metav1.ObjectMeta
}

// New returns a client for the given server. Without a UID, FollowServer takes the first that it finds.
func New(config *rest.Config, namespace, name string, uid types.UID) (*Client, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	config = rest.CopyConfig(config)
	config.APIPath, config.GroupVersion = "/apis", &v1alpha1.SchemeGroupVersion
	config.NegotiatedSerializer = serializer.NewCodecFactory(scheme).WithoutConversion()
	// The writer sets its own pace.
	config.UserAgent, config.QPS = "squadron-sidecar", -1
	api, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, fmt.Errorf("making the API client: %w", err)
	}
	return &Client{api: api, server: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: uid}}, nil
}

// Get reads the server.
func (c *Client) Get(ctx context.Context) (*v1alpha1.GameServer, error) {
	return c.do(ctx, c.api.Get())
}

// WriteStatus stores the sidecar's part of the status, unless the server has changed since that version.
// The rest is not sent: a sidecar outlives upgrades, and the admission policy would refuse it for ever
// if it dropped a field that it does not know.
func (c *Client) WriteStatus(ctx context.Context, server *v1alpha1.GameServer) (*v1alpha1.GameServer, error) {
	type operation struct {
		Op    string `json:"op"`
		Path  string `json:"path"`
		Value any    `json:"value"`
	}
	// "add" also replaces, and the API server drops a field that is null.
	body, err := json.Marshal([]operation{
		{"add", "/metadata/resourceVersion", server.ResourceVersion},
		{"add", "/status/conditions", server.Status.Conditions},
		{"add", "/status/counters", server.Status.Counters},
		{"add", "/status/lists", server.Status.Lists},
		{"add", "/status/allocation", server.Status.Allocation},
	})
	if err != nil {
		return nil, err
	}
	return c.do(ctx, c.api.Patch(types.JSONPatchType).SubResource("status").Body(body))
}

// PatchMetadata merges labels and annotations into the server's.
func (c *Client) PatchMetadata(ctx context.Context, patch sidecar.Metadata) (*v1alpha1.GameServer, error) {
	type metadata struct {
		sidecar.Metadata
		// A UID cannot be changed, so this fails on another server of the same name.
		UID types.UID `json:"uid"`
	}
	body, err := json.Marshal(map[string]metadata{"metadata": {patch, c.server.UID}})
	if err != nil {
		return nil, err
	}
	return c.do(ctx, c.api.Patch(types.MergePatchType).Body(body))
}

func (c *Client) do(ctx context.Context, request *rest.Request) (*v1alpha1.GameServer, error) {
	server := &v1alpha1.GameServer{}
	// A retry in the library would send what the game may since have taken back.
	request = request.Namespace(c.server.Namespace).Resource(gameServers).Name(c.server.Name).Timeout(requestTimeout).MaxRetries(0)
	if err := request.Do(ctx).Into(server); err != nil {
		return nil, err
	}
	if server.UID != c.server.UID {
		return nil, fmt.Errorf("the name %s has passed to another server", server.Name)
	}
	return trimmed(server), nil
}

// trimmed drops the large parts that the sidecar never reads.
func trimmed(server *v1alpha1.GameServer) *v1alpha1.GameServer {
	server.ManagedFields = nil
	server.Spec.Template = corev1.PodTemplateSpec{Spec: corev1.PodSpec{HostNetwork: server.Spec.Template.Spec.HostNetwork}}
	return server
}
