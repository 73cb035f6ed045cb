package kube

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/status"
)

// metadataOnly asks for the smallest reply that there is. Errors come as JSON.
const metadataOnly = runtime.ContentTypeProtobuf + ";as=PartialObjectMetadata;g=meta.k8s.io;v=v1," + runtime.ContentTypeJSON

const gameServers = "gameservers"

// A Writer makes the writes that every server needs, at the least cost to both sides. Unlike the client it
// decodes no object from the reply, since the reconcilers hear of their writes from the cache.
type Writer struct{ servers, pods rest.Interface }

func newWriter(c cluster.Cluster) (*Writer, error) {
	clientOf := func(kind schema.GroupVersionKind) (rest.Interface, error) {
		return apiutil.RESTClientForGVK(kind, false, false, c.GetConfig(), serializer.NewCodecFactory(c.GetScheme()), c.GetHTTPClient())
	}
	servers, serversErr := clientOf(v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.GameServerKind))
	pods, podsErr := clientOf(corev1.SchemeGroupVersion.WithKind("Pod"))
	return &Writer{servers, pods}, errors.Join(serversErr, podsErr)
}

// CreateServer creates a server.
func (w *Writer) CreateServer(ctx context.Context, server *v1alpha1.GameServer) error {
	return lean(w.servers.Post().Resource(gameServers), server).Body(server).Do(ctx).Error()
}

// CreatePod creates a Pod.
func (w *Writer) CreatePod(ctx context.Context, pod *corev1.Pod) error {
	return lean(w.pods.Post().Resource("pods"), pod).Body(pod).Do(ctx).Error()
}

// PatchServer stores what differs in a server's metadata and spec, unless the server has changed since before.
func (w *Writer) PatchServer(ctx context.Context, before, after *v1alpha1.GameServer) error {
	patch := inflight.From(before)
	body, err := patch.Data(after)
	if err != nil {
		return err
	}
	return lean(w.servers.Patch(patch.Type()).Resource(gameServers).Name(before.Name), before).Body(body).Do(ctx).Error()
}

// Status stores a server's status, unless the server has changed since it was read.
func (w *Writer) Status(ctx context.Context, server *v1alpha1.GameServer) error {
	request, err := w.statusRequest(server)
	if err != nil {
		return err
	}
	return request.Do(ctx).Error()
}

// StatusOnce is Status without the library's retries, which would hide that a first try may have landed.
// It returns the server's new version.
func (w *Writer) StatusOnce(ctx context.Context, server *v1alpha1.GameServer, timeout time.Duration) (string, error) {
	request, err := w.statusRequest(server)
	if err != nil {
		return "", err
	}
	var reply metav1.PartialObjectMetadata
	err = request.Timeout(timeout).MaxRetries(0).Do(ctx).Into(&reply)
	return reply.ResourceVersion, err
}

// statusRequest sends no spec, which the API server would decode and compare, and then ignore.
func (w *Writer) statusRequest(server *v1alpha1.GameServer) (*rest.Request, error) {
	body, err := json.Marshal(struct {
		metav1.TypeMeta
		Metadata metav1.ObjectMeta          `json:"metadata"`
		Status   *v1alpha1.GameServerStatus `json:"status"`
	}{metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: v1alpha1.GameServerKind}, status.Identity(server), &server.Status})
	return lean(w.servers.Put().Resource(gameServers).Name(server.Name).SubResource("status"), server).
		SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body), err
}

// lean also spares the API server a search for unknown fields, which a Go type does not have.
func lean(request *rest.Request, object client.Object) *rest.Request {
	return request.Namespace(object.GetNamespace()).Param("fieldValidation", metav1.FieldValidationIgnore).SetHeader("Accept", metadataOnly)
}
