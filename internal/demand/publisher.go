// Package demand tells a Squad's autoscaler how many callers wait for a server. Callers wait on every
// replica of the manager and the autoscaler runs on the leader, so the count goes through the API server.
package demand

import (
	"context"
	"encoding/json"
	"math"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/kube"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squadautoscalers,verbs=get;list;watch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squadautoscalers/status,verbs=patch

const (
	// Lag is how long any change but a rise waits to be written, so that one write carries many.
	Lag = time.Second
	// riseGap is the least time between one write and the next for a rise.
	riseGap = 100 * time.Millisecond
	// lifetime is how long the count of a replica that has died is believed.
	lifetime = 30 * time.Second
	renewal  = lifetime / 3
	writers  = 4
)

// A Publisher keeps this replica's counts in the statuses of autoscalers. Add it to the manager.
type Publisher struct {
	api kube.API
	// replica is this process's key in a status.
	replica string
	queue   workqueue.TypedDelayingInterface[client.ObjectKey]

	mu     sync.Mutex
	squads map[client.ObjectKey]*count
}

// A count exists while callers wait for a Squad, or its autoscaler may think so.
type count struct {
	callers, published int32
	// unheard is set if a caller has come since the last write said that none waits.
	unheard bool
	// written is when the last write began, and due is when the next is queued for, if one is.
	written, due time.Time
}

// NewPublisher returns a Publisher.
func NewPublisher(api kube.API) *Publisher {
	return &Publisher{
		api: api, replica: rand.String(10),
		queue: workqueue.NewTypedDelayingQueue[client.ObjectKey](), squads: map[client.ObjectKey]*count{},
	}
}

// Waiting says how many callers now wait on this replica for a Squad. Call it with every change, in
// order, down to 0. It does not block, so it may be called under a lock. A caller who is gone again
// before the write still wakes the Squad.
func (p *Publisher) Waiting(squad client.ObjectKey, callers int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	c, n := p.squads[squad], int32(min(max(callers, 0), math.MaxInt32))
	if c == nil {
		c = &count{}
	}
	if n == c.callers {
		return
	}
	p.squads[squad], c.callers = c, n
	if n > c.published {
		c.unheard = c.published == 0
		p.schedule(squad, c, time.Until(c.written.Add(riseGap)))
	} else {
		p.schedule(squad, c, Lag)
	}
}

func (p *Publisher) schedule(squad client.ObjectKey, c *count, wait time.Duration) {
	if due := time.Now().Add(max(wait, 0)); c.due.IsZero() || due.Before(c.due) {
		c.due = due
		p.queue.AddAfter(squad, wait)
	}
}

// NeedLeaderElection is false: callers wait on every replica.
func (p *Publisher) NeedLeaderElection() bool { return false }

// Start publishes until the context ends. What it leaves behind expires.
func (p *Publisher) Start(ctx context.Context) error {
	var running sync.WaitGroup
	for range writers {
		running.Go(func() {
			for squad, stop := p.queue.Get(); !stop; squad, stop = p.queue.Get() {
				p.publish(ctx, squad)
				p.queue.Done(squad)
			}
		})
	}
	<-ctx.Done()
	p.queue.ShutDown()
	running.Wait()
	return nil
}

func (p *Publisher) publish(ctx context.Context, squad client.ObjectKey) {
	p.mu.Lock()
	c := p.squads[squad]
	if c == nil {
		p.mu.Unlock()
		return
	}
	callers := c.callers
	if c.unheard {
		callers = max(callers, 1)
	}
	c.published, c.unheard, c.written, c.due = callers, false, time.Now(), time.Time{}
	p.mu.Unlock()

	heard, err := p.write(ctx, squad, callers)
	if err != nil && ctx.Err() == nil {
		log.FromContext(ctx).Error(err, "Cannot tell the autoscaler of waiting callers", "squad", squad)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case callers == 0 && c.due.IsZero():
		// If that write failed, the count expires.
		delete(p.squads, squad)
	case heard && callers == c.callers:
		p.schedule(squad, c, renewal)
	default:
		p.schedule(squad, c, Lag)
	}
}

// write reports whether an autoscaler has the count. The patch touches this replica's key alone, so it
// needs no precondition and never conflicts.
func (p *Publisher) write(ctx context.Context, squad client.ObjectKey, callers int32) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, renewal)
	defer cancel()
	autoscalers := p.api.View.AutoscalersOf(squad)
	if len(autoscalers) == 0 {
		return false, nil
	}
	var patch struct {
		Status struct {
			Waiting map[string]*v1alpha1.WaitingCallers `json:"waiting"`
		} `json:"status"`
	}
	patch.Status.Waiting = map[string]*v1alpha1.WaitingCallers{p.replica: nil}
	if callers > 0 {
		patch.Status.Waiting[p.replica] = &v1alpha1.WaitingCallers{Callers: callers, Expires: metav1.NewTime(time.Now().Add(lifetime))}
	}
	body, err := json.Marshal(patch)
	if err != nil {
		return false, err
	}
	target := &v1alpha1.SquadAutoscaler{ObjectMeta: metav1.ObjectMeta{Namespace: squad.Namespace, Name: autoscalers[0].Name}}
	err = p.api.Client.Status().Patch(ctx, target, client.RawPatch(types.MergePatchType, body))
	return err == nil, client.IgnoreNotFound(err)
}
