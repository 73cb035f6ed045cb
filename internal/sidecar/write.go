package sidecar

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// maxPatches keeps a game that never stops changing its metadata from holding back its status.
const maxPatches = 4

// write makes one attempt. Metadata goes first, so that whoever sees a server ready or finished also
// sees what its game said before that. Metadata that is refused does not hold the status back.
func (c *Core) write(ctx context.Context, store Store) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	var marks map[markKey]*mark
	var err error
	for range maxPatches {
		marks, err = c.writeMetadata(ctx, store)
		// The game may have set more while the patch was on its way, and then called Ready.
		if err != nil || maps.Equal(marks, c.changes.marks) || c.changes.urgency(c.stored) != urgent {
			break
		}
	}
	if err == nil || apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsRequestEntityTooLargeError(err) {
		err = errors.Join(c.writeStatus(ctx, store, marks), err)
	}
	if apierrors.IsConflict(err) {
		// The watch may be far behind.
		latest, err := c.unlocked(func() (*v1alpha1.GameServer, error) { return store.Get(ctx) })
		if err != nil {
			return fmt.Errorf("reading the server after a conflict: %w", err)
		}
		c.observe(latest)
	}
	return err
}

// writeMetadata returns the marks that it has stored.
func (c *Core) writeMetadata(ctx context.Context, store Store) (map[markKey]*mark, error) {
	marks, patch := c.metadataToWrite()
	if patch.Labels == nil && patch.Annotations == nil {
		return marks, nil
	}
	written, err := c.unlocked(func() (*v1alpha1.GameServer, error) { return store.PatchMetadata(ctx, patch) })
	if err != nil {
		c.unsure = c.unsure || mayHaveLanded(err)
		return nil, fmt.Errorf("writing labels and annotations: %w", err)
	}
	c.observe(written)
	return marks, nil
}

func (c *Core) writeStatus(ctx context.Context, store Store, marks map[markKey]*mark) error {
	next, sent := c.applied(), c.changes.batch(marks)
	// The verdict is no change that waits its turn: a ping or an allocation before this write voids it.
	if verdict := c.pulse.verdict(next); verdict != nil {
		next.Status.SetCondition(*verdict, time.Now())
		next.RefreshReady(time.Now())
	}
	written := c.stored
	if c.unsure || !equality.Semantic.DeepEqual(next.Status, c.stored.Status) {
		var err error
		if written, err = c.unlocked(func() (*v1alpha1.GameServer, error) { return store.WriteStatus(ctx, next) }); err != nil {
			c.unsure = c.unsure || mayHaveLanded(err)
			return fmt.Errorf("writing the status: %w", err)
		}
		slog.Debug("Wrote the status", "resourceVersion", written.ResourceVersion)
	}
	c.unsure = false
	c.changes.settle(sent)
	c.observe(written)
	c.refresh()
	return nil
}

// unlocked makes a request, and lets the game go on meanwhile.
func (c *Core) unlocked(request func() (*v1alpha1.GameServer, error)) (*v1alpha1.GameServer, error) {
	c.mu.Unlock()
	defer c.mu.Lock()
	return request()
}

// mayHaveLanded is false if the API server has answered that it refused the write.
func mayHaveLanded(err error) bool {
	refusal, ok := errors.AsType[*apierrors.StatusError](err)
	return !ok || refusal.Status().Code >= 500
}
