// Package lanes gives each namespace a work queue of its own, and a share of a controller's workers. A
// namespace with a huge backlog, or whose writes hang in a slow admission webhook, then holds up no other.
package lanes

import (
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// shares is how many namespaces must all be stuck before another has to wait for a worker.
	shares = 4
	// linger is how long an empty lane is kept. Each has goroutines, and namespaces come and go.
	linger = 2 * time.Second
)

type (
	request = reconcile.Request
	limiter = workqueue.TypedRateLimiter[request]
)

// Options are those of a controller that has so many workers for each namespace. Retries paces the passes
// that follow a failed one.
func Options(workers int, retries limiter) controller.Options {
	return controller.Options{
		MaxConcurrentReconciles: shares * workers,
		RateLimiter:             retries,
		NewQueue: func(name string, retries limiter) workqueue.TypedRateLimitingInterface[request] {
			return &queue{name: name, workers: workers, limiter: retries, lanes: map[string]*lane{}, offers: make(chan offer), done: make(chan struct{})}
		},
	}
}

type queue struct {
	limiter
	name    string
	workers int
	// offers has no buffer. A channel serves its senders in turn, and so the lanes take turns.
	offers chan offer
	done   chan struct{}

	mu    sync.Mutex
	lanes map[string]*lane // nil after a shutdown
}

var _ priorityqueue.PriorityQueue[request] = &queue{}

type lane struct {
	priorityqueue.PriorityQueue[request]
	// turns holds a value for each request that is with a worker, and for the one that is being fetched.
	turns chan struct{}
	// queued and working, which the queue's mutex guards, tell when the lane is empty.
	queued  sets.Set[request]
	working int
	expiry  *time.Timer
}

type offer struct {
	request
	priority int
}

func (q *queue) Add(item request) { q.AddWithOpts(priorityqueue.AddOpts{}, item) }

func (q *queue) AddAfter(item request, after time.Duration) {
	q.AddWithOpts(priorityqueue.AddOpts{After: after}, item)
}

func (q *queue) AddRateLimited(item request) {
	q.AddWithOpts(priorityqueue.AddOpts{RateLimited: true}, item)
}

func (q *queue) AddWithOpts(options priorityqueue.AddOpts, items ...request) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lanes == nil {
		return
	}
	for _, item := range items {
		l := q.laneOf(item.Namespace)
		l.queued.Insert(item)
		l.AddWithOpts(options, item)
	}
}

func (q *queue) laneOf(namespace string) *lane {
	if l := q.lanes[namespace]; l != nil {
		return l
	}
	l := &lane{
		// Under one name the lanes' depths and counts add up. The two gauges of unfinished work show any one lane's.
		PriorityQueue: priorityqueue.New(q.name, func(o *priorityqueue.Opts[request]) { o.RateLimiter = q.limiter }),
		turns:         make(chan struct{}, q.workers), queued: sets.New[request](),
	}
	q.lanes[namespace] = l
	l.expiry = time.AfterFunc(linger, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		if q.lanes[namespace] == l && l.isEmpty() {
			delete(q.lanes, namespace)
			l.ShutDown()
		}
	})
	go q.feed(l)
	return l
}

func (l *lane) isEmpty() bool { return l.working == 0 && len(l.queued) == 0 }

// feed offers a lane's requests to the workers, until the lane is shut down.
func (q *queue) feed(l *lane) {
	for {
		select {
		case l.turns <- struct{}{}:
		case <-q.done:
			return
		}
		item, priority, over := l.GetWithPriority()
		if over || !q.begin(l, item) {
			return
		}
		select {
		case q.offers <- offer{item, priority}:
		case <-q.done:
			return
		}
	}
}

// begin may overlook that the item has been added again since it was fetched. The lane can then expire
// with it, which loses nothing: the pass that is about to start comes after that news.
func (q *queue) begin(l *lane, item request) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	l.queued.Delete(item)
	l.working++
	return q.lanes[item.Namespace] == l
}

func (q *queue) GetWithPriority() (item request, priority int, shutdown bool) {
	select {
	case o := <-q.offers:
		return o.request, o.priority, false
	case <-q.done:
		return request{}, 0, true
	}
}

func (q *queue) Get() (item request, shutdown bool) {
	item, _, shutdown = q.GetWithPriority()
	return item, shutdown
}

func (q *queue) Done(item request) {
	q.mu.Lock()
	l := q.lanes[item.Namespace]
	q.mu.Unlock()
	if l == nil {
		return
	}
	l.Done(item)
	<-l.turns
	q.mu.Lock()
	defer q.mu.Unlock()
	if l.working--; l.isEmpty() {
		l.expiry.Reset(linger)
	}
}

func (q *queue) Len() (ready int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, l := range q.lanes {
		ready += l.Len()
	}
	return ready
}

func (q *queue) ShutDown() {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lanes == nil {
		return
	}
	for _, l := range q.lanes {
		l.expiry.Stop()
		l.ShutDown()
	}
	q.lanes = nil
	close(q.done)
}

func (q *queue) ShutDownWithDrain() { q.ShutDown() }

func (q *queue) ShuttingDown() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.lanes == nil
}
