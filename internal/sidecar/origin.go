package sidecar

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A caller is one connection to the sidecar. It ends with the process that opened it, if not before.
type caller struct {
	opened time.Time
	closed atomic.Bool
}

type callerKey struct{}

// WithCaller marks the context of a new connection, from which those of its calls derive.
func WithCaller(ctx context.Context) context.Context {
	return context.WithValue(ctx, callerKey{}, &caller{opened: time.Now()})
}

// HangUp records the end of the connection whose context is given.
func HangUp(ctx context.Context) {
	if c, ok := ctx.Value(callerKey{}).(*caller); ok {
		c.closed.Store(true)
	}
}

// An origin is when a change was made, and by whom if that is known.
type origin struct {
	// at has the precision of a MicroTime, and differs between any two changes.
	at time.Time
	by *caller
}

func (c *Core) originOf(ctx context.Context) origin {
	now := time.Now().Truncate(time.Microsecond)
	if !now.After(c.lastStamp) {
		now = c.lastStamp.Add(time.Microsecond)
	}
	c.lastStamp = now
	by, _ := ctx.Value(callerKey{}).(*caller)
	return origin{now, by}
}

// A speaker is the process that made a change, as far as can be told after a restart.
type speaker int

const (
	oldProcess speaker = iota
	newProcess
	// The others spoke in the very second of the restart, where the manager can only guess.
	oldInTie
	newInTie
	unknownInTie
)

func (o origin) speaker(restart *v1alpha1.Restart) speaker {
	switch order := restart.Compare(o.at); {
	case order < 0:
		return oldProcess
	case order > 0:
		return newProcess
	case o.by != nil && !o.by.closed.Load():
		return newInTie
	case o.by != nil && restart.Compare(o.by.opened) < 0:
		return oldInTie
	default:
		return unknownInTie
	}
}

func (s speaker) isNew() bool { return s == newProcess || s == newInTie }

func sameRestart(a, b *v1alpha1.Restart) bool {
	return b != nil && a.ExitTime.Equal(&b.ExitTime) && a.StartTime.Equal(b.StartTime)
}
