// Package autoscaler sizes Squads by the policies of their SquadAutoscalers.
package autoscaler

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/probe"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squadautoscalers;squads;gameserversets;gameservers,verbs=get;list;watch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squadautoscalers/status,verbs=update
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squads/scale,verbs=patch

// Reconciler reconciles SquadAutoscalers. Its requests name Squads, so that one pass sees all the
// autoscalers that claim one.
type Reconciler struct {
	kube.API
	// Dial, if set, takes the place of the network for webhooks.
	Dial probe.DialFunc

	census census
	writes inflight.Ledger
	notes  sync.Map // of notebook, by the Squad's key

	caller *probe.Caller
	// lifetime bounds the pollers, which outlast the pass that starts them.
	lifetime context.Context
	enqueue  func(squad client.ObjectKey)
}

// A notebook holds the notes on each autoscaler of one Squad.
type notebook map[types.UID]*notes

// notes are what the reconciler remembers of an autoscaler between passes. They can be lost at any time.
type notes struct {
	last    decision
	pollers pollers
	refusal string
	written written
}

// Reconcile brings a Squad's autoscalers up to date, and the Squad to the size that one of them decides.
func (r *Reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	key := request.NamespacedName
	if settled, err := r.writes.Settled(ctx, key); !settled {
		return inflight.Wait(err)
	}
	autoscalers := r.View.AutoscalersOf(key)
	book := r.notebookFor(key, autoscalers)
	if len(autoscalers) == 0 {
		return reconcile.Result{}, nil
	}
	seen := r.observe(key)

	var next time.Duration
	var err error
	for _, autoscaler := range autoscalers {
		n := book[autoscaler.UID]
		seen.autoscaler, seen.last, seen.memory = autoscaler, n.last.status, n.last.memory
		seen.answers, seen.refusal = n.pollers.answers(autoscaler.Spec.Policies), n.refusal
		n.last = plan(seen)
		r.poll(key, n.pollers, n.last.webhooks)
		writeIn, actErr := r.act(ctx, key, seen, n)
		next, err = due.Sooner(next, due.Sooner(writeIn, n.last.lookAgainIn)), errors.Join(err, actErr)
		seen.rival = autoscalers[0].Name
	}
	if err != nil || next == 0 {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: max(next-time.Since(seen.now), time.Millisecond)}, nil
}

func (r *Reconciler) observe(key client.ObjectKey) observation {
	seen := observation{now: time.Now(), squad: r.View.Squads.Get(key)}
	if seen.squad != nil {
		seen.load = r.census.of(r.View.SetsOf(seen.squad))
	}
	return seen
}

// notebookFor starts notes on the autoscalers that are new, and ends those on the ones that are gone.
func (r *Reconciler) notebookFor(key client.ObjectKey, autoscalers []*v1alpha1.SquadAutoscaler) notebook {
	stored, _ := r.notes.LoadAndDelete(key)
	old, _ := stored.(notebook)
	book := notebook{}
	for _, a := range autoscalers {
		if book[a.UID] = old[a.UID]; old[a.UID] == nil {
			book[a.UID] = &notes{last: decision{status: a.Status}, pollers: pollers{}}
		}
		delete(old, a.UID)
	}
	for _, gone := range old {
		r.poll(key, gone.pollers, nil)
	}
	if len(book) > 0 {
		r.notes.Store(key, book)
	}
	return book
}
