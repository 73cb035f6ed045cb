package sidecar

import (
	"context"
	"log/slog"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Store is where the server is kept. Each call returns the server as it then is.
type Store interface {
	Get(ctx context.Context) (*v1alpha1.GameServer, error)
	// WriteStatus fails with a conflict unless the given version is the latest.
	WriteStatus(ctx context.Context, server *v1alpha1.GameServer) (*v1alpha1.GameServer, error)
	PatchMetadata(ctx context.Context, patch Metadata) (*v1alpha1.GameServer, error)
}

// Run stores the game's changes, trying until each holds, and checks its health. It returns when the
// context ends.
func (c *Core) Run(ctx context.Context, store Store) {
	if _, err := c.Server(ctx); err != nil {
		return
	}
	go wait.UntilWithContext(ctx, func(context.Context) { c.checkPulse() }, beat)
	for pace := newPace(); ctx.Err() == nil; {
		need, flushing := c.need()
		var due <-chan time.Time
		if need != nothing {
			delay := pace.delay(need, flushing, time.Now())
			if delay <= 0 {
				err := c.write(ctx, store)
				if err != nil && !apierrors.IsConflict(err) && ctx.Err() == nil {
					slog.Error("Cannot store the game's changes; will try again", "error", err)
				}
				pace.wrote(need, err, time.Now())
				continue
			}
			due = time.After(delay)
		}
		select {
		case <-ctx.Done():
		case <-c.wake:
		case <-due:
		}
	}
}

// Flush has Run store all changes without delay, and waits until it has.
func (c *Core) Flush(ctx context.Context) error {
	hurry := func(by int) {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.flushing += by
		c.wakeWriter()
	}
	hurry(1)
	defer hurry(-1)
	return wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		need, _ := c.need()
		return need == nothing, nil
	})
}

func (c *Core) wakeWriter() {
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Core) checkPulse() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.pulse.tick(c.view); c.pulse.verdict(c.view) != nil {
		c.wakeWriter()
	}
}

func (c *Core) need() (need urgency, flushing bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.stored == nil || c.gone:
	case c.unsure || c.pulse.verdict(c.view) != nil:
		need = urgent
	default:
		need = c.changes.urgency(c.stored)
	}
	return need, c.flushing > 0
}
