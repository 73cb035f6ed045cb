package desk

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/intent"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/allocator/stock"
)

// A ticket is a caller at the desk. While the caller awaits its outcome it is either in the line of a
// server or unserved, and the desk's mutex guards it.
type ticket struct {
	*request.Request
	ctx      context.Context
	arrival  uint64
	deadline time.Time
	outcome  chan outcome
	// record is that of the idempotency key. The caller and the line's writer use it in turn.
	record *intent.Record

	// selector is the one by which it has claimed a server.
	selector *request.Selector
	// due is set once it will not wait for capacity, and admitted once it counts toward MaxWaiting.
	due, admitted bool
	// squad is the one that it counts against, if any.
	squad  string
	losses int
	// refusal is the API server's word on the servers that it now shuns.
	refusal error
	shunned []string
}

type outcome struct {
	server *v1alpha1.GameServer
	err    error
}

func (d *Desk) newTicket(ctx context.Context, r *request.Request) *ticket {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.serial++
	return &ticket{Request: r, ctx: ctx, arrival: d.serial, deadline: time.Now().Add(r.Wait), outcome: make(chan outcome, 1)}
}

func (d *Desk) discard(t *ticket) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.unlist(t)
	if t.admitted {
		d.waiting--
	}
}

// await gets the ticket one outcome.
func (d *Desk) await(t *ticket) (*v1alpha1.GameServer, error) {
	var expiry <-chan time.Time
	d.mu.Lock()
	if left := time.Until(t.deadline); left > 0 {
		expiry = time.After(left)
	}
	t.due = expiry == nil
	d.seat(t)
	d.mu.Unlock()
	for {
		select {
		case o := <-t.outcome:
			return o.server, o.err
		case <-t.ctx.Done():
			return nil, t.ctx.Err()
		case <-expiry:
			d.mu.Lock()
			if t.due = true; d.unlist(t) {
				d.seat(t)
			}
			d.mu.Unlock()
		}
	}
}

// seat claims the best server for a ticket, or has it wait, or refuses it.
func (d *Desk) seat(t *ticket) {
	if t.ctx.Err() != nil {
		return
	}
	// Another manager that keeps winning is filling the same node, so a loser looks further afield.
	leeway := stock.Leeway{Shun: t.shunned}
	if t.losses > 0 {
		leeway.Skip = rand.N(16 << min(t.losses, 4))
	}
	if server, selector := d.stock.Choose(t.Request, leeway); server != nil {
		d.claim(t, server, selector)
		// A server that is now allocated may have rooms for others.
		d.offer(keyOf(server))
	} else if err := d.admit(t); err != nil {
		t.outcome <- outcome{err: err}
	} else {
		i, _ := slices.BinarySearchFunc(d.unserved[t.Namespace], t, byTurn)
		d.unserved[t.Namespace] = slices.Insert(d.unserved[t.Namespace], i, t)
		d.count(t, d.squadFor(t))
	}
}

// admit says why a ticket that matches no server cannot stay.
func (d *Desk) admit(t *ticket) error {
	if err := d.stock.Unknown(t.Request); err != nil {
		return fmt.Errorf("%w: %w", ErrUnknown, err)
	}
	switch {
	case t.refusal != nil:
		return t.refusal
	case t.due && !d.mayGetOneBack(t):
		return ErrNoServer
	case t.due:
	case d.closing:
		return ErrClosing
	case t.admitted:
	case d.waiting >= d.MaxWaiting && !d.displace(t.Namespace):
		return d.crowded()
	default:
		t.admitted = true
		d.waiting++
	}
	return nil
}

func byTurn(a, b *ticket) int {
	return cmp.Or(cmp.Compare(b.WaitPriority, a.WaitPriority), cmp.Compare(a.arrival, b.arrival))
}

// unlist reports whether the ticket was unserved, which it no longer is.
func (d *Desk) unlist(t *ticket) bool {
	tickets := d.unserved[t.Namespace]
	i, found := slices.BinarySearchFunc(tickets, t, byTurn)
	if !found {
		return false
	}
	if d.unserved[t.Namespace] = slices.Delete(tickets, i, i+1); len(tickets) == 1 {
		delete(d.unserved, t.Namespace)
	}
	d.count(t, "")
	return true
}

// mayGetOneBack reports whether a server would match but for claims, which may yet fail.
func (d *Desk) mayGetOneBack(t *ticket) bool {
	for key, l := range d.lines {
		if key.Namespace == t.Namespace && t.Match(l.stored) != nil {
			return true
		}
	}
	return false
}

// offer shows a server that has changed to the unserved tickets, for as long as one of them takes it.
func (d *Desk) offer(key client.ObjectKey) {
	for server := d.stock.Get(key); server != nil && server.IsServing(); server = d.stock.Get(key) {
		hasKey := func(t *ticket) bool { return t.Key != "" && server.HoldsKey(t.Key) }
		tickets := d.unserved[key.Namespace]
		i := slices.IndexFunc(tickets, func(t *ticket) bool { return hasKey(t) || t.Match(server) != nil })
		if i < 0 {
			return
		}
		t := tickets[i]
		if d.unlist(t); hasKey(t) {
			t.outcome <- outcome{err: errKeyInUse}
		} else {
			d.claim(t, server, t.Match(server))
		}
	}
}

// dismiss refuses the tickets that were kept only for claims that have now been settled.
func (d *Desk) dismiss(namespace string) {
	for _, t := range slices.Clone(d.unserved[namespace]) {
		if t.due && !d.mayGetOneBack(t) {
			d.unlist(t)
			t.outcome <- outcome{err: ErrNoServer}
		}
	}
}

// Close sends away the callers who wait for capacity, now and from now on, so that they try another manager.
func (d *Desk) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closing = true
	for _, tickets := range d.unserved {
		for _, t := range slices.Clone(tickets) {
			if !t.due {
				d.unlist(t)
				t.outcome <- outcome{err: ErrClosing}
			}
		}
	}
}
