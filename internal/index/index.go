// Package index holds the cache's indexes, and the lookups that they serve. A lookup shares memory with
// the cache, so its results must not be changed.
package index

import (
	"context"
	"errors"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	byController = "controller"
	byNode       = "node"
	bySquad      = "squad"
	byEviction   = "eviction"
)

// Register adds the indexes. That also starts their informers on a standby manager.
func Register(ctx context.Context, indexer client.FieldIndexer) error {
	controller := func(object client.Object) []string {
		if ref := metav1.GetControllerOfNoCopy(object); ref != nil {
			return []string{string(ref.UID)}
		}
		return nil
	}
	return errors.Join(
		indexer.IndexField(ctx, &v1alpha1.SquadAutoscaler{}, bySquad, squadOfAutoscaler),
		indexer.IndexField(ctx, &v1alpha1.GameServerSet{}, byController, controller),
		indexer.IndexField(ctx, &v1alpha1.GameServer{}, byController, controller),
		indexer.IndexField(ctx, &v1alpha1.GameServer{}, byNode, func(object client.Object) []string {
			return []string{object.(*v1alpha1.GameServer).Status.NodeName}
		}),
		indexer.IndexField(ctx, &v1alpha1.GameServer{}, byEviction, func(object client.Object) []string {
			return []string{strconv.FormatBool(object.(*v1alpha1.GameServer).Spec.BlocksEviction())}
		}),
		indexer.IndexField(ctx, &corev1.Pod{}, byNode, func(object client.Object) []string {
			return []string{object.(*corev1.Pod).Spec.NodeName}
		}),
		indexer.IndexField(ctx, &corev1.Pod{}, bySquad, func(object client.Object) []string {
			return []string{object.GetLabels()[v1alpha1.SquadLabel]}
		}),
	)
}

// SetsOf returns a Squad's sets.
func SetsOf(ctx context.Context, cache client.Reader, squad *v1alpha1.Squad) ([]*v1alpha1.GameServerSet, error) {
	var list v1alpha1.GameServerSetList
	err := lookUp(ctx, cache, &list, squad.Namespace, byController, string(squad.UID))
	return pointers(list.Items), err
}

// ServersOf returns a set's servers.
func ServersOf(ctx context.Context, cache client.Reader, set *v1alpha1.GameServerSet) ([]*v1alpha1.GameServer, error) {
	var list v1alpha1.GameServerList
	err := lookUp(ctx, cache, &list, set.Namespace, byController, string(set.UID))
	return pointers(list.Items), err
}

// ServersOn returns the servers, of all namespaces, on a node.
func ServersOn(ctx context.Context, cache client.Reader, node string) ([]*v1alpha1.GameServer, error) {
	var list v1alpha1.GameServerList
	err := lookUp(ctx, cache, &list, metav1.NamespaceAll, byNode, node)
	return pointers(list.Items), err
}

// PodsOf returns a Squad's Pods, those that are terminating included.
func PodsOf(ctx context.Context, cache client.Reader, squad *v1alpha1.Squad) ([]*corev1.Pod, error) {
	var list corev1.PodList
	err := lookUp(ctx, cache, &list, squad.Namespace, bySquad, squad.Name)
	return pointers(list.Items), err
}

// PodsOn returns the servers' Pods, of all namespaces, on a node.
func PodsOn(ctx context.Context, cache client.Reader, node string) ([]*corev1.Pod, error) {
	var list corev1.PodList
	err := lookUp(ctx, cache, &list, metav1.NamespaceAll, byNode, node)
	return pointers(list.Items), err
}

// AnyBlocksEviction reports whether a namespace has a server that needs the disruption budget.
func AnyBlocksEviction(ctx context.Context, cache client.Reader, namespace string) (bool, error) {
	var list v1alpha1.GameServerList
	err := cache.List(ctx, &list, client.InNamespace(namespace), client.MatchingFields{byEviction: "true"}, client.Limit(1), client.UnsafeDisableDeepCopy)
	return len(list.Items) > 0, err
}

func lookUp(ctx context.Context, cache client.Reader, list client.ObjectList, namespace, index, value string) error {
	return cache.List(ctx, list, client.InNamespace(namespace), client.MatchingFields{index: value}, client.UnsafeDisableDeepCopy)
}

func pointers[T any](items []T) []*T {
	each := make([]*T, len(items))
	for i := range items {
		each[i] = &items[i]
	}
	return each
}
