package kube

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/tools/pager"
)

type newInformer = func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer

// pagedInformers makes informers that trim a list page by page, where the API server cannot stream it.
// Left to itself an informer takes all Pods in one reply, which needs several times the memory of the cache.
// It would also accept an old reply, on which a new leader would plan as if it were the present.
func pagedInformers(trim toolscache.TransformFunc) newInformer {
	return func(source toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexes toolscache.Indexers) toolscache.SharedIndexInformer {
		whole := toolscache.ToListerWatcherWithContext(source)
		pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			page, err := whole.ListWithContext(ctx, options)
			if err != nil || trim == nil {
				return page, err
			}
			return page, meta.EachListItem(page, func(object runtime.Object) error {
				_, err := trim(object)
				return err
			})
		})
		return toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
				list, _, err := pages.ListWithAlloc(ctx, metav1.ListOptions{})
				return list, err
			},
			WatchFuncWithContext: whole.WatchWithContext,
		}, kind, resync, indexes)
	}
}
