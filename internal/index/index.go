// Package index looks objects up in the manager's cache. It hands out the cache's own objects, which must
// not be changed. The cache's client would copy each, and a set is read whole on every pass.
package index

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	byController = "controller"
	byNode       = "node"
	bySquad      = "squad"
)

// A View is the cache's objects of the kinds that are read most. The manager fills it before it starts
// any reconciler.
type View struct {
	Squads      Store[*v1alpha1.Squad]
	Autoscalers Store[*v1alpha1.SquadAutoscaler]
	Sets        Store[*v1alpha1.GameServerSet]
	Servers     Store[*v1alpha1.GameServer]
	Pods        Store[*corev1.Pod]
	Nodes       Store[*corev1.Node]
}

type store interface {
	kind() client.Object
	adopt(runtime.Object, toolscache.SharedIndexInformer)
}

func (v *View) stores() []store {
	return []store{&v.Squads, &v.Autoscalers, &v.Sets, &v.Servers, &v.Pods, &v.Nodes}
}

// NewView returns a view of the cache that will be made with these options, which must have NewInformer.
func NewView(options *cache.Options) *View {
	v := &View{}
	v.Autoscalers.index(bySquad, func(a *v1alpha1.SquadAutoscaler) string { return within(a, a.Spec.SquadName) })
	v.Sets.index(byController, controllerOf[*v1alpha1.GameServerSet])
	v.Servers.index(byController, controllerOf[*v1alpha1.GameServer])
	v.Servers.index(byNode, func(s *v1alpha1.GameServer) string { return s.Status.NodeName })
	v.Pods.index(bySquad, func(p *corev1.Pod) string { return within(p, p.Labels[v1alpha1.SquadLabel]) })
	v.Pods.index(byNode, func(p *corev1.Pod) string { return p.Spec.NodeName })

	newInformer := options.NewInformer
	options.NewInformer = func(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexes toolscache.Indexers) toolscache.SharedIndexInformer {
		informer := newInformer(source, kind, resync, indexes)
		for _, s := range v.stores() {
			s.adopt(kind, informer)
		}
		return informer
	}
	return v
}

// Watch has the cache hold the view's kinds, on a standby manager too.
func (v *View) Watch(ctx context.Context, informers cache.Informers) error {
	for _, s := range v.stores() {
		if _, err := informers.GetInformer(ctx, s.kind()); err != nil {
			return fmt.Errorf("watching %T: %w", s.kind(), err)
		}
	}
	return nil
}

// SetsOf returns a Squad's sets.
func (v *View) SetsOf(squad metav1.Object) []*v1alpha1.GameServerSet {
	return v.Sets.by(byController, within(squad, string(squad.GetUID())))
}

// ServersOf returns a set's servers.
func (v *View) ServersOf(set *v1alpha1.GameServerSet) []*v1alpha1.GameServer {
	return v.Servers.by(byController, within(set, string(set.UID)))
}

// ServersOn returns the servers, of all namespaces, on a node.
func (v *View) ServersOn(node string) []*v1alpha1.GameServer { return v.Servers.by(byNode, node) }

// PodsOf returns a Squad's Pods, those that are terminating included.
func (v *View) PodsOf(squad *v1alpha1.Squad) []*corev1.Pod {
	return v.Pods.by(bySquad, within(squad, squad.Name))
}

// PodsOn returns the servers' Pods, of all namespaces, on a node.
func (v *View) PodsOn(node string) []*corev1.Pod { return v.Pods.by(byNode, node) }

// controllerOf includes the namespace, since anyone can name the UID of another tenant's object as an owner.
func controllerOf[T client.Object](object T) string {
	if ref := metav1.GetControllerOfNoCopy(object); ref != nil {
		return within(object, string(ref.UID))
	}
	return ""
}

func within(object metav1.Object, name string) string { return object.GetNamespace() + "/" + name }
