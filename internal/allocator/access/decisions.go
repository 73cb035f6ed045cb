package access

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/utils/clock"
	"k8s.io/utils/lru"
)

const (
	// A grant serves until it expires, and once it is stale each use renews it in the background.
	grantStale, grantExpires = 10 * time.Second, time.Minute
	// grantForgotten is when the holder of an expired grant becomes a newcomer again.
	grantForgotten = 24 * time.Hour
	denialExpires  = 2 * time.Second

	maxDecisions    = 4096
	parallelReviews = 16
	reviewTimeout   = 10 * time.Second

	// Newcomers' reviews are bounded for each source, and so is the number that wait from all together.
	newcomersPerSecond, newcomerBurst = 20, 500
	maxNewcomers                      = 1024
)

// decisions remembers who was let in, and who was not. It keeps the two apart, and reviews newcomers apart
// from those whom it knows, so that a flood of bad tokens neither pushes out nor holds up a known credential.
type decisions[T any] struct {
	clock                  clock.PassiveClock
	grants, denials        *cache.LRUExpireCache
	flights                singleflight.Group
	renewals, firstReviews *semaphore.Weighted
	newcomers              atomic.Int32

	mu      sync.Mutex
	sources *lru.Cache // of *rate.Limiter
}

type grant[T any] struct {
	value T
	made  time.Time
}

type review[T any] func(context.Context) (T, error)

func newDecisions[T any](now clock.PassiveClock) *decisions[T] {
	return &decisions[T]{
		clock: now, renewals: semaphore.NewWeighted(parallelReviews), firstReviews: semaphore.NewWeighted(parallelReviews),
		grants: cache.NewLRUExpireCacheWithClock(maxDecisions, now), denials: cache.NewLRUExpireCacheWithClock(maxDecisions, now),
		sources: lru.New(maxDecisions),
	}
}

// get returns the decision on a key. The source, which must be a value that the caller cannot choose
// freely, pays for the review of a new one.
func (d *decisions[T]) get(ctx context.Context, key, source string, ask review[T]) (none T, _ error) {
	stored, known := d.grants.Get(key)
	decide := func() <-chan singleflight.Result {
		return d.flights.DoChan(key, func() (any, error) {
			if known {
				return d.decide(key, d.renewals, ask)
			}
			return d.decideFirst(key, source, ask)
		})
	}
	if last, _ := stored.(grant[T]); known && d.clock.Since(last.made) <= grantExpires {
		if d.clock.Since(last.made) > grantStale {
			decide()
		}
		return last.value, nil
	}
	if denial, ok := d.denials.Get(key); ok {
		return none, denial.(error)
	}
	select {
	case result := <-decide():
		return result.Val.(T), result.Err
	case <-ctx.Done():
		return none, ctx.Err()
	}
}

func (d *decisions[T]) decideFirst(key, source string, ask review[T]) (none T, _ error) {
	if !d.limiterOf(source).AllowN(d.clock.Now(), 1) {
		return none, fmt.Errorf("%w: %s has sent more than %d new ones a second", ErrBusy, source, newcomersPerSecond)
	}
	defer d.newcomers.Add(-1)
	if d.newcomers.Add(1) > maxNewcomers {
		return none, ErrBusy
	}
	return d.decide(key, d.firstReviews, ask)
}

func (d *decisions[T]) limiterOf(source string) *rate.Limiter {
	d.mu.Lock()
	defer d.mu.Unlock()
	limiter, ok := d.sources.Get(source)
	if !ok {
		limiter = rate.NewLimiter(newcomersPerSecond, newcomerBurst)
		d.sources.Add(source, limiter)
	}
	return limiter.(*rate.Limiter)
}

// decide has a context of its own, since it serves every caller with that credential. A review that
// fails decides nothing.
func (d *decisions[T]) decide(key string, turns *semaphore.Weighted, ask review[T]) (none T, _ error) {
	ctx, cancel := context.WithTimeout(context.Background(), reviewTimeout)
	defer cancel()
	if err := turns.Acquire(ctx, 1); err != nil {
		return none, ErrBusy
	}
	defer turns.Release(1)
	value, err := ask(ctx)
	switch {
	case err == nil:
		d.grants.Add(key, grant[T]{value, d.clock.Now()}, grantForgotten)
	case errors.Is(err, ErrUnauthenticated) || errors.Is(err, ErrForbidden):
		d.denials.Add(key, err, denialExpires)
		d.grants.Remove(key)
	}
	return value, err
}
