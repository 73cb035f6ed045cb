package manager

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/pager"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// caughtUp is a manager whose reconcilers start only once its cache shows all that the last leader wrote.
// A standby's watch can be far behind, and what is planned from counts is conditional on nothing: the new
// leader would create the same servers again, or undo a scaling.
type caughtUp struct {
	ctrl.Manager
	namespaces []string
	done       chan struct{}
}

func afterCatchingUp(mgr ctrl.Manager, watched map[string]cache.Config) (ctrl.Manager, error) {
	c := &caughtUp{Manager: mgr, namespaces: slices.Collect(maps.Keys(watched)), done: make(chan struct{})}
	if len(watched) == 0 {
		c.namespaces = []string{metav1.NamespaceAll}
	}
	return c, mgr.Add(manager.RunnableFunc(c.catchUp))
}

// Add holds back what only the leader runs.
func (c *caughtUp) Add(runnable manager.Runnable) error {
	if r, ok := runnable.(manager.LeaderElectionRunnable); ok && !r.NeedLeaderElection() {
		return c.Manager.Add(runnable)
	}
	return c.Manager.Add(manager.RunnableFunc(func(ctx context.Context) error {
		select {
		case <-c.done:
			return runnable.Start(ctx)
		case <-ctx.Done():
			return nil
		}
	}))
}

// catchUp leaves out Pods and Services: whatever the cache says of one is checked before it counts.
func (c *caughtUp) catchUp(ctx context.Context) error {
	kinds, waiting := errgroup.WithContext(ctx)
	for _, kind := range []string{"Squad", "SquadAutoscaler", "GameServerSet", "GameServer"} {
		kinds.Go(func() error {
			for _, namespace := range c.namespaces {
				if err := c.insist(waiting, kind, namespace); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := kinds.Wait(); err != nil && ctx.Err() == nil {
		return fmt.Errorf("catching up before reconciling: %w", err)
	} else if err == nil {
		close(c.done)
	}
	return nil
}

// insist gives up only if the manager has lost its rights, as in a namespace that has gone. It would otherwise
// hold the lease and do nothing, where a restart leaves that namespace out.
func (c *caughtUp) insist(ctx context.Context, kind, namespace string) error {
	return wait.PollUntilContextCancel(ctx, 200*time.Millisecond, true, func(ctx context.Context) (bool, error) {
		err := c.await(ctx, kind, namespace)
		if err == nil || apierrors.IsForbidden(err) {
			return true, err
		}
		if ctx.Err() == nil {
			ctrl.Log.Error(err, "Waiting for the cache to catch up before reconciling", "kind", kind)
		}
		return false, nil
	})
}

// await returns once the cache has reached the present state of a kind, or has passed it. A cache that has
// passed it by deletions alone cannot show that, so it gives up after a while, to be called again.
func (c *caughtUp) await(ctx context.Context, kind, namespace string) error {
	listKind, stored, present := v1alpha1.SchemeGroupVersion.WithKind(kind+"List"), map[client.ObjectKey]string{}, ""
	err := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		page := &metav1.PartialObjectMetadataList{}
		page.SetGroupVersionKind(listKind)
		err := c.GetAPIReader().List(ctx, page, client.InNamespace(namespace), client.Limit(options.Limit), client.Continue(options.Continue))
		present = page.ResourceVersion
		return page, err
	}).EachListItem(ctx, metav1.ListOptions{}, noteVersion(stored))
	if err != nil {
		return fmt.Errorf("listing what is stored: %w", err)
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Second, true, func(ctx context.Context) (bool, error) {
		list, err := c.GetScheme().New(listKind)
		if err != nil {
			return false, err
		}
		if err := c.GetCache().List(ctx, list.(client.ObjectList), client.InNamespace(namespace), client.UnsafeDisableDeepCopy); err != nil {
			return false, err
		}
		cached := map[client.ObjectKey]string{}
		err = meta.EachListItem(list, noteVersion(cached))
		return maps.Equal(cached, stored) || slices.ContainsFunc(slices.Collect(maps.Values(cached)), func(version string) bool {
			order, _ := resourceversion.CompareResourceVersion(version, present) // stored objects' are well formed
			return order > 0
		}), err
	})
}

func noteVersion(versions map[client.ObjectKey]string) func(runtime.Object) error {
	return func(item runtime.Object) error {
		object := item.(client.Object)
		versions[client.ObjectKeyFromObject(object)] = object.GetResourceVersion()
		return nil
	}
}
