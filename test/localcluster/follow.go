package localcluster

import (
	"context"
	"maps"
	"math"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A Change takes a server from one version to the next. Was is nil for a new one, and Is for one that is gone.
type Change struct {
	Was, Is *v1alpha1.GameServer
	// Listed is set on changes that were found by a list, as after a restart of the API server. They come in
	// no order, and each may sum up several.
	Listed bool
}

// FollowServers reports every change to the servers of a namespace, or of all, in order. It returns once it has
// reported those that exist.
func (c *Cluster) FollowServers(namespace string, report func(Change)) (stop func()) {
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list := &v1alpha1.GameServerList{}
			return list, c.Client.List(ctx, list, &client.ListOptions{Namespace: namespace, Raw: &options})
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return c.Client.Watch(ctx, &v1alpha1.GameServerList{}, &client.ListOptions{Namespace: namespace, Raw: &options})
		},
	}
	f := &follower{report: report, listed: make(chan struct{})}
	reflector := cache.NewReflectorWithOptions(source, &v1alpha1.GameServer{}, f, cache.ReflectorOptions{
		// The default waits up to a minute, in which much would go unseen.
		Backoff: &wait.Backoff{Duration: 100 * time.Millisecond, Factor: 1, Cap: 100 * time.Millisecond, Steps: math.MaxInt32},
	})
	ctx, cancel := context.WithCancel(context.Background())
	var running wait.Group
	running.StartWithContext(ctx, reflector.RunWithContext)
	<-f.listed
	return func() { cancel(); running.Wait() }
}

// follower is a reflector's store.
type follower struct {
	report  func(Change)
	listed  chan struct{}
	servers map[types.UID]*v1alpha1.GameServer
}

func (f *follower) put(server *v1alpha1.GameServer, listed bool) {
	was := f.servers[server.UID]
	f.servers[server.UID] = server
	f.report(Change{was, server, listed})
}

func (f *follower) remove(uid types.UID, listed bool) {
	was := f.servers[uid]
	delete(f.servers, uid)
	f.report(Change{was, nil, listed})
}

func (f *follower) Add(object any) error { return f.Update(object) }
func (f *follower) Resync() error        { return nil }

func (f *follower) Update(object any) error {
	f.put(object.(*v1alpha1.GameServer), false)
	return nil
}

func (f *follower) Delete(object any) error {
	f.remove(object.(*v1alpha1.GameServer).UID, false)
	return nil
}

func (f *follower) Replace(objects []any, _ string) error {
	if f.servers == nil {
		f.servers = map[types.UID]*v1alpha1.GameServer{}
		defer close(f.listed)
	}
	gone := maps.Clone(f.servers)
	for _, object := range objects {
		server := object.(*v1alpha1.GameServer)
		delete(gone, server.UID)
		f.put(server, true)
	}
	for uid := range gone {
		f.remove(uid, true)
	}
	return nil
}
