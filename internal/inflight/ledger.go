// Package inflight keeps a reconciler from planning on a cache that lacks its own writes.
//
// The client's own read-your-writes mode does not serve: it forgets a write whose answer was lost,
// and makes each list wait for every write of that kind.
package inflight

import (
	"context"
	"fmt"
	"reflect"
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Patience is how long the cache may take to show a write before the ledger doubts that it landed.
// A reconciler that finds its writes unsettled looks again after this, if no event comes first.
const Patience = time.Second

// A Ledger holds, for each reconciled object, the writes made for it that the cache does not show yet.
type Ledger struct {
	Cache client.Reader
	// Live settles doubts. Without it a doubtful write is forgotten, which suits a reconciler whose
	// writes are all safe to repeat.
	Live client.Reader

	mu   sync.Mutex
	open map[client.ObjectKey][]*entry
}

type entry struct {
	kind   reflect.Type
	key    client.ObjectKey
	before string // the version that was written against; empty for a create
	since  time.Time
}

// Write makes a write to object, on behalf of owner. The write must be a create, or conditional on the
// object's version, so that any other version in the cache shows that it has landed or never will.
func (l *Ledger) Write(owner client.ObjectKey, object client.Object, write func() error) error {
	e := &entry{kind: reflect.TypeOf(object).Elem(), key: client.ObjectKeyFromObject(object), before: object.GetResourceVersion()}
	err := write()
	if Refused(err) {
		return err
	}
	e.since = time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open == nil {
		l.open = map[client.ObjectKey][]*entry{}
	}
	l.open[owner] = append(l.open[owner], e)
	return err
}

// Settled reports whether the cache shows all of owner's writes. Call it before reading the cache, and
// never at the same time as a Write for that owner.
func (l *Ledger) Settled(ctx context.Context, owner client.ObjectKey) (bool, error) {
	l.mu.Lock()
	open := l.open[owner]
	l.mu.Unlock()

	var err error
	for ; len(open) > 0; open = open[1:] {
		var shown bool
		if shown, err = l.shown(ctx, open[0]); !shown {
			break
		}
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	if len(open) == 0 {
		delete(l.open, owner)
		return true, nil
	}
	l.open[owner] = open
	return false, err
}

func (l *Ledger) shown(ctx context.Context, e *entry) (bool, error) {
	cached, err := e.version(ctx, l.Cache)
	switch {
	case err != nil || cached != e.before:
		return err == nil, err
	case time.Since(e.since) < Patience:
		return false, nil
	case l.Live == nil:
		return true, nil
	}
	// The write was lost, or what it created is gone again, or else the cache is behind.
	e.since = time.Now()
	live, err := e.version(ctx, l.Live)
	return err == nil && live == cached, err
}

func (e *entry) version(ctx context.Context, from client.Reader) (string, error) {
	object := reflect.New(e.kind).Interface().(client.Object)
	if err := from.Get(ctx, e.key, object, client.UnsafeDisableDeepCopy); client.IgnoreNotFound(err) != nil {
		return "", fmt.Errorf("looking for a write to %s %s: %w", e.kind.Name(), e.key, err)
	}
	return object.GetResourceVersion(), nil
}
