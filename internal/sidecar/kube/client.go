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

// WriteStatus stores the status, unless the server has changed since that version. The API server
// ignores the rest of a status write, so it is left out.
func (c *Client) WriteStatus(ctx context.Context, server *v1alpha1.GameServer) (*v1alpha1.GameServer, error) {
	body := &v1alpha1.GameServer{ObjectMeta: c.server, Status: server.Status}
	body.ResourceVersion = server.ResourceVersion
	return c.do(ctx, c.api.Put().SubResource("status").Body(body))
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
