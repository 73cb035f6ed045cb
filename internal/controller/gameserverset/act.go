package gameserverset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// parallelWrites is enough to outrun a scheduler. With more, a busy API server drops the watches that fall
// behind, and spends more on each write.
const parallelWrites = 8

func (r *Reconciler) act(ctx context.Context, seen Observation, steps Steps, notes *notes) error {
	owner := client.ObjectKeyFromObject(seen.Set)
	var group errgroup.Group
	group.SetLimit(parallelWrites)
	// Each write is conditional on the version that the plan judged, so one taken on a stale view fails.
	each := func(servers []*v1alpha1.GameServer, doing string, write func(*v1alpha1.GameServer) error) {
		for _, server := range servers {
			group.Go(func() error {
				if err := r.writes.Write(owner, server, func() error { return write(server) }); inflight.IgnoreStale(err) != nil {
					return failedWrite(doing, server.Name, err)
				}
				return nil
			})
		}
	}
	each(steps.Delete, "deleting", func(server *v1alpha1.GameServer) error {
		return r.Client.Delete(ctx, server, inflight.Unchanged(server))
	})
	each(steps.Drain, "draining", func(server *v1alpha1.GameServer) error {
		return r.Writer.PatchServer(ctx, server, Drained(server, seen.Set, seen.Now))
	})
	each(steps.Evacuate, "evacuating", func(server *v1alpha1.GameServer) error {
		return r.Writer.PatchServer(ctx, server, Evacuated(server, seen.Now))
	})
	each(steps.Move, "moving", func(server *v1alpha1.GameServer) error {
		return r.Writer.PatchServer(ctx, server, Moved(server, seen.Set, seen.Successor))
	})
	return errors.Join(r.create(ctx, seen, steps.Create, notes), group.Wait())
}

// create stops at the first failure, since the rest would most likely meet the same.
func (r *Reconciler) create(ctx context.Context, seen Observation, count int, notes *notes) error {
	// A name that has been seen is spent, also on a pass that creates nothing: its server may be gone by the next.
	names := slices.DeleteFunc(notes.unanswered, func(name string) bool {
		return slices.ContainsFunc(seen.Servers, func(server *v1alpha1.GameServer) bool { return server.Name == name })
	})
	for len(names) < count {
		names = append(names, inherit.Name(seen.Set.Name, rand.String(inherit.SuffixLength), inherit.MaxServerName))
	}
	notes.unanswered = slices.Clone(names[count:])

	var group errgroup.Group
	var failed atomic.Bool
	var mu sync.Mutex
	group.SetLimit(parallelWrites)
	for _, name := range names[:count] {
		if failed.Load() {
			break
		}
		group.Go(func() error {
			server := NewServer(seen.Set, name)
			err := r.writes.Write(client.ObjectKeyFromObject(seen.Set), server, func() error { return r.Writer.CreateServer(ctx, server) })
			if inflight.IgnoreStale(err) == nil {
				return nil
			}
			failed.Store(true)
			mu.Lock()
			defer mu.Unlock()
			notes.unanswered = append(notes.unanswered, name)
			return failedWrite("creating", name, err)
		})
	}
	return group.Wait()
}

// failedWrite leaves out the server's name. Which write fails first is chance, and a message that changed
// with it would be stored each time, which wakes the set and so defeats its back-off.
func failedWrite(doing, name string, err error) error {
	return fmt.Errorf("%s a server: %s", doing, strings.ReplaceAll(err.Error(), name, "*"))
}
