package sidecar

import (
	"context"
	"fmt"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	// backlog is how many versions wait for one watcher. One that falls further behind loses the oldest,
	// and holds up nobody.
	backlog = 32
	// maxWatchers keeps a game that leaks them from running its sidecar out of memory.
	maxWatchers = 256
)

// ErrTooManyWatches refuses one more.
var ErrTooManyWatches = fmt.Errorf("a game may have at most %d watches open: close those that it no longer reads", maxWatchers)

// Watch shows the server as it is, and then each version, until the context ends or show fails.
func (c *Core) Watch(ctx context.Context, show func(*v1alpha1.GameServer) error) error {
	if err := c.lock(ctx); err != nil {
		return err
	}
	if len(c.watchers) >= maxWatchers {
		c.mu.Unlock()
		return ErrTooManyWatches
	}
	versions := make(chan *v1alpha1.GameServer, backlog)
	versions <- c.view
	c.watchers[versions] = struct{}{}
	c.mu.Unlock()
	defer func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.watchers, versions)
	}()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case server := <-versions:
			if err := show(server); err != nil {
				return err
			}
		}
	}
}

func (c *Core) publish() {
	for versions := range c.watchers {
		if len(versions) == backlog {
			select {
			case <-versions:
			default:
			}
		}
		versions <- c.view
	}
}
