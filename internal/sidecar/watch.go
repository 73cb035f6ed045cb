package sidecar

import (
	"context"
	"iter"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// backlog is how many versions wait for one watcher. One that falls further behind loses the oldest,
// and holds up nobody.
const backlog = 32

// Watch yields the server as it is, and then each version, until the context ends.
func (c *Core) Watch(ctx context.Context) iter.Seq[*v1alpha1.GameServer] {
	return func(yield func(*v1alpha1.GameServer) bool) {
		if c.lock(ctx) != nil {
			return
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
				return
			case server := <-versions:
				if !yield(server) {
					return
				}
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
