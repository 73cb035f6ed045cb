package access

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/clock"
)

const (
	// A grant serves until it expires, and once it is stale each use renews it in the background.
	grantStale, grantExpires = 10 * time.Second, time.Minute
	denialExpires            = 2 * time.Second

	maxDecisions    = 4096
	parallelReviews = 16
	reviewTimeout   = 10 * time.Second
)

// decisions remembers who was let in, and who was not. It keeps the two apart, so that a flood of bad
// tokens pushes out no matchmaker.
type decisions struct {
	clock           clock.PassiveClock
	grants, denials *cache.LRUExpireCache
	flights         singleflight.Group
	reviews         *semaphore.Weighted
}

type grant struct {
	user string
	made time.Time
}

func newDecisions(now clock.PassiveClock) *decisions {
	return &decisions{
		clock: now, reviews: semaphore.NewWeighted(parallelReviews),
		grants: cache.NewLRUExpireCacheWithClock(maxDecisions, now), denials: cache.NewLRUExpireCacheWithClock(maxDecisions, now),
	}
}

func (d *decisions) get(ctx context.Context, key string, review func(context.Context) (string, error)) (string, error) {
	decide := func() <-chan singleflight.Result {
		return d.flights.DoChan(key, func() (any, error) { return d.decide(key, review) })
	}
	if known, ok := d.grants.Get(key); ok {
		if d.clock.Since(known.(grant).made) > grantStale {
			decide()
		}
		return known.(grant).user, nil
	}
	if denial, ok := d.denials.Get(key); ok {
		return "", denial.(error)
	}
	select {
	case result := <-decide():
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// decide has a context of its own, since it serves every caller with that credential. A review that
// fails decides nothing.
func (d *decisions) decide(key string, review func(context.Context) (string, error)) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), reviewTimeout)
	defer cancel()
	if err := d.reviews.Acquire(ctx, 1); err != nil {
		return "", errors.New("too many credentials are being checked")
	}
	defer d.reviews.Release(1)
	user, err := review(ctx)
	switch {
	case err == nil:
		d.grants.Add(key, grant{user, d.clock.Now()}, grantExpires)
	case errors.Is(err, ErrUnauthenticated) || errors.Is(err, ErrForbidden):
		d.denials.Add(key, err, denialExpires)
		d.grants.Remove(key)
	}
	return user, err
}
