package lanes

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
)

func TestLanes(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Lanes")
}

var _ = Describe("A queue with two workers for each namespace", func() {
	var q *queue
	var given chan request
	BeforeEach(func() {
		options := Options(2, workqueue.DefaultTypedControllerRateLimiter[request]())
		q, given = options.NewQueue("", options.RateLimiter).(*queue), make(chan request, 1000)
		DeferCleanup(q.ShutDown)
		go func(q *queue, given chan request) {
			defer close(given)
			for item, over := q.Get(); !over; item, over = q.Get() {
				given <- item
			}
		}(q, given)
	})
	in := func(namespace string, n int) request {
		return request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: fmt.Sprint(n)}}
	}
	next := func() (item request) {
		GinkgoHelper()
		Eventually(given).Should(Receive(&item))
		return item
	}

	It("serves another namespace while one is stuck with a backlog, and then that one by priority", func() {
		for n := range 500 {
			q.Add(in("stuck", n))
		}
		Expect([]request{next(), next()}).To(ConsistOf(in("stuck", 0), in("stuck", 1)))
		q.Add(in("other", 0))
		Expect(next()).To(Equal(in("other", 0)))
		q.AddWithOpts(priorityqueue.AddOpts{Priority: new(1)}, in("stuck", 499))
		Expect(q.Len()).To(Equal(498))
		q.Done(in("stuck", 0))
		Expect(next()).To(Equal(in("stuck", 499)))
	})

	It("gives a request to one worker at a time", func() {
		q.Add(in("a", 0))
		Expect(next()).To(Equal(in("a", 0)))
		q.Add(in("a", 0))
		q.Add(in("a", 1))
		Expect(next()).To(Equal(in("a", 1)))
		q.Done(in("a", 0))
		Expect(next()).To(Equal(in("a", 0)))
	})

	It("drops an empty lane, but none with a request that is under way or still to come", func() {
		q.AddAfter(in("later", 0), time.Hour)
		q.Add(in("busy", 0))
		next()
		q.Add(in("over", 0))
		q.Done(next())
		Eventually(func(g Gomega) {
			q.mu.Lock()
			defer q.mu.Unlock()
			// Only the keys, since a failure prints what it was given, and the lanes are at work.
			g.Expect(slices.Collect(maps.Keys(q.lanes))).To(ConsistOf("later", "busy"))
		}).Should(Succeed())
		q.AddRateLimited(in("over", 0))
		Expect(next()).To(Equal(in("over", 0)))
	})

	It("releases its workers at a shutdown", func() {
		q.Add(in("a", 0))
		item := next()
		q.ShutDown()
		q.Add(item)
		q.Done(item)
		Eventually(given).Should(BeClosed())
	})
})
