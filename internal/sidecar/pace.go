package sidecar

import (
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

const (
	firstRetry   = 100 * time.Millisecond
	longestRetry = 3 * time.Second
)

// pace spaces the writes of one sidecar, of which a cluster has thousands.
type pace struct {
	budgets   map[urgency]*rate.Limiter
	retry     time.Duration
	notBefore time.Time
}

func newPace() *pace {
	return &pace{budgets: map[urgency]*rate.Limiter{
		// Only a game that flaps a condition, or loses race after race, comes up against this one.
		urgent:  rate.NewLimiter(10, 20),
		routine: rate.NewLimiter(3, 1),
		// A repeat that waits is not lost: it is urgent as soon as the stored condition differs.
		repeat: rate.NewLimiter(rate.Every(time.Minute), 3),
	}}
}

// delay is the time until a write may be made.
func (p *pace) delay(need urgency, flushing bool, now time.Time) time.Duration {
	if flushing {
		need = urgent
	}
	return max(p.notBefore.Sub(now), untilToken(p.budgets[urgent], now), untilToken(p.budgets[need], now))
}

func untilToken(budget *rate.Limiter, now time.Time) time.Duration {
	return time.Duration((1 - budget.TokensAt(now)) / float64(budget.Limit()) * float64(time.Second))
}

func (p *pace) wrote(need urgency, err error, now time.Time) {
	p.budgets[urgent].AllowN(now, 1)
	if need != urgent && err == nil {
		p.budgets[need].AllowN(now, 1)
	}
	if err == nil || apierrors.IsConflict(err) {
		p.retry = 0
		return
	}
	p.retry = min(max(2*p.retry, firstRetry), longestRetry)
	p.notBefore = now.Add(wait.Jitter(p.retry, 0.5))
}
