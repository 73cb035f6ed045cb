package kube

import (
	"context"
	"errors"
	"strconv"
	"sync/atomic"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

func TestKube(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Kube")
}

var _ = Describe("An informer whose API server cannot stream a list", func() {
	It("asks for the present state, and trims each page before it asks for the next", func(ctx context.Context) {
		const stored = 1200
		var trimmed atomic.Int64
		source := &toolscache.ListWatch{
			ListWithContextFunc: func(_ context.Context, options metav1.ListOptions) (runtime.Object, error) {
				defer GinkgoRecover()
				from, _ := strconv.ParseInt(options.Continue, 10, 64)
				Expect(options.ResourceVersion).To(BeEmpty())
				Expect(options.Limit).To(BeNumerically("~", 300, 200))
				Expect(trimmed.Load()).To(Equal(from))
				page := &corev1.PodList{}
				for i := from; i < min(from+options.Limit, stored); i++ {
					page.Items = append(page.Items, corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: strconv.FormatInt(i, 10)}})
				}
				if from+options.Limit < stored {
					page.Continue = strconv.FormatInt(from+options.Limit, 10)
				}
				return page, nil
			},
			WatchFuncWithContext: func(_ context.Context, options metav1.ListOptions) (watch.Interface, error) {
				if options.SendInitialEvents != nil {
					return nil, errors.New("lists are not streamed")
				}
				return watch.NewFake(), nil
			},
		}
		trim := func(object any) (any, error) { trimmed.Add(1); return object, nil }
		informer := pagedInformers(trim)(source, &corev1.Pod{}, 0, nil)
		go informer.RunWithContext(ctx)
		Eventually(informer.HasSynced, "30s").Should(BeTrue())
		Expect(informer.GetStore().List()).To(HaveLen(stored))
	})
})
