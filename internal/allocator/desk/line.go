package desk

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/budget"
	"github.com/squadron-dev/squadron/internal/inflight"
)

// A line is the claims on one server. One goroutine writes them, so a manager has at most one write
// to a server under way, and those who come meanwhile share the next.
type line struct {
	stored  *v1alpha1.GameServer
	tickets []*ticket
}

// A batch is the claims that one write carries.
type batch struct {
	base    *v1alpha1.GameServer
	tickets []*ticket
	// results has the server as each ticket leaves it. The last is written.
	results []*v1alpha1.GameServer
}

// maxShunned is how many servers a request tries while the API server refuses each.
const maxShunned = 3

func (d *Desk) claim(t *ticket, server *v1alpha1.GameServer, selector *request.Selector) {
	l := d.lines[keyOf(server)]
	if l == nil {
		l = &line{stored: server}
		d.lines[keyOf(server)] = l
		go d.serve(l, server)
	}
	t.selector, l.tickets = selector, append(l.tickets, t)
	d.stock.Put(t.Apply(server, d.stamp()))
}

func (d *Desk) stamp() request.Stamp {
	d.serial++
	return request.Stamp{Writer: d.writer, Serial: strconv.FormatUint(d.serial, 36), Time: time.Now()}
}

func (d *Desk) serve(l *line, server *v1alpha1.GameServer) {
	slots, leave := d.joinWriters(server.Namespace)
	defer leave()
	for {
		time.Sleep(d.breather(server))
		slots <- struct{}{}
		b := d.plan(l)
		if len(b.tickets) > 0 {
			d.commit(l, b)
		}
		<-slots
		// Those who have lost the server should not wait for a slot to hear of it.
		if len(b.tickets) > 0 {
			b = d.plan(l)
		}
		if server = b.base; len(b.tickets) == 0 {
			return
		}
	}
}

// breather now and then leaves a gap in a run of writes to one server. Whoever wrote last knows the
// version first, and would otherwise shut out the game and the other managers for as long as callers come.
func (d *Desk) breather(server *v1alpha1.GameServer) time.Duration {
	const oneIn, writeTimes, longest = 4, 4, 250 * time.Millisecond
	last := server.Status.Allocation
	if last == nil || !(request.Stamp{Writer: d.writer}).IsWriterOf(last.ID) || rand.N(oneIn) > 0 {
		return 0
	}
	return min(writeTimes*time.Duration(d.writeTime.Load())-time.Since(last.Time.Time), longest)
}

// plan lays a line's claims over the stored server again. It drops those whose callers have gone, seats
// elsewhere those that no longer fit, and closes a line that is then empty.
func (d *Desk) plan(l *line) batch {
	d.mu.Lock()
	defer d.mu.Unlock()
	key, stamp := keyOf(l.stored), d.stamp()
	b, server, exists := batch{base: l.stored}, l.stored, d.lines[key] == l
	var kept, moved []*ticket
	for _, t := range l.tickets {
		if t.ctx.Err() != nil || !exists || !t.Fits(t.selector, server) || slices.Contains(t.shunned, server.Name) {
			moved = append(moved, t)
			continue
		}
		server = t.Apply(server, stamp)
		if len(kept) == len(b.tickets) && !slices.ContainsFunc(kept, func(earlier *ticket) bool { return t.Hides(earlier.Request) }) {
			b.tickets, b.results = append(b.tickets, t), append(b.results, server)
		}
		kept = append(kept, t)
	}
	if l.tickets = kept; exists {
		if len(kept) == 0 {
			delete(d.lines, key)
		}
		d.stock.Put(server)
		d.offer(key)
	}
	for _, t := range moved {
		t.losses++
		d.seat(t)
	}
	d.dismiss(key.Namespace)
	return b
}

// commit tries to write a batch. Tickets that it does not answer stay in the line.
func (d *Desk) commit(l *line, b batch) {
	if !d.pin(l, b) || slices.ContainsFunc(b.tickets, func(t *ticket) bool { return t.ctx.Err() != nil }) {
		return
	}
	ctx, stop := whileAnyWaits(b.tickets)
	defer stop()
	start := time.Now()
	latest, landed, err := d.Store.allocate(ctx, b.base, b.results[len(b.results)-1])
	d.writeTime.Store(int64(time.Since(start)))
	if latest != nil {
		d.learn(latest)
	}

	d.mu.Lock()
	defer d.mu.Unlock()
	if errors.Is(err, errGone) {
		d.forget(b.base)
	}
	for i, t := range b.tickets {
		switch {
		case landed:
			l.answer(t, outcome{server: b.results[i]})
		case errors.Is(err, errInDoubt):
			l.answer(t, outcome{err: err})
		case errors.Is(err, budget.ErrEvicted):
			t.shunned = append(t.shunned, b.base.Name)
		case errors.Is(err, ErrRefused):
			// The fault may lie with this one server, which would otherwise block all the others.
			if t.refusal, t.shunned = err, append(t.shunned, b.base.Name); len(t.shunned) >= maxShunned {
				l.answer(t, outcome{err: err})
			}
		}
	}
}

// pin records, for each idempotency key of the batch, which version of which server it may be written
// to. It answers the tickets for which that fails, and reports whether there were none.
func (d *Desk) pin(l *line, b batch) bool {
	faults := make([]error, len(b.tickets))
	var pinning sync.WaitGroup
	for i, t := range b.tickets {
		if t.Key != "" {
			pinning.Go(func() { faults[i] = d.Intents.Pin(t.ctx, t.record, b.base) })
		}
	}
	pinning.Wait()

	d.mu.Lock()
	defer d.mu.Unlock()
	for i, err := range faults {
		if inflight.Stale(err) {
			err = errKeyInUse
		}
		if err != nil {
			l.answer(b.tickets[i], outcome{err: err})
		}
	}
	return errors.Join(faults...) == nil
}

func (l *line) answer(t *ticket, o outcome) {
	l.tickets = slices.DeleteFunc(l.tickets, func(other *ticket) bool { return other == t })
	t.outcome <- o
}

// whileAnyWaits is a context that ends when the last of the callers has gone. The API server then
// drops the write, unless it has stored it.
func whileAnyWaits(tickets []*ticket) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		for _, t := range tickets {
			select {
			case <-t.ctx.Done():
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}
