package intent

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
)

const (
	sweepPeriod    = time.Minute
	pageSize       = 500
	parallelSweeps = 8
)

// Start deletes void records, on the leader. One must outlast its allocation: without it, a manager
// whose cache is behind would take the key for new. Records are not cached, as rooms can make them many.
func (b *Book) Start(ctx context.Context) error {
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := b.sweep(ctx); err != nil && ctx.Err() == nil {
			log.FromContext(ctx).Error(err, "Cannot clear away the records of idempotency keys")
		}
	}, sweepPeriod)
	return nil
}

func (b *Book) sweep(ctx context.Context) error {
	var group errgroup.Group
	group.SetLimit(parallelSweeps)
	for from := ""; ; {
		var page coordinationv1.LeaseList
		err := b.Live.List(ctx, &page, client.InNamespace(b.Namespace), client.MatchingLabels{v1alpha1.RoleLabel: role}, client.Limit(pageSize), client.Continue(from))
		for _, lease := range page.Items {
			group.Go(func() error { return b.deleteIfVoid(ctx, &Record{lease}) })
		}
		if from = page.Continue; from == "" {
			return errors.Join(err, group.Wait())
		}
	}
}

func (b *Book) deleteIfVoid(ctx context.Context, record *Record) error {
	var cached v1alpha1.GameServer
	if key, _ := record.target(); b.Client.Get(ctx, key, &cached, client.UnsafeDisableDeepCopy) == nil && cached.HoldsKey(record.key()) {
		return nil
	}
	if server, err := b.settle(ctx, record); server != nil || err != nil {
		return err
	}
	if err := b.Client.Delete(ctx, &record.lease, inflight.Unchanged(&record.lease)); inflight.IgnoreStale(err) != nil {
		return fmt.Errorf("deleting %s: %w", record.lease.Name, err)
	}
	return nil
}
