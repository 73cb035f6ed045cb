package cli

import (
	"context"
	"errors"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/squadron-dev/squadron/internal/cli/screen"
)

const (
	// lookPeriod paces the waits that may last for hours.
	lookPeriod = 500 * time.Millisecond
	// firstLook is the time that even the shortest timeout leaves for one look.
	firstLook = 5 * time.Second
)

var errTimedOut = errors.New("timed out")

// poll looks until it is done, or a timeout other than 0 passes. A watch would be sent every change of
// every server, where a look costs the same for any fleet. Once the cluster has answered, a wait of hours
// outlives its restarts.
func (s *session) poll(ctx context.Context, timeout, period time.Duration, look wait.ConditionWithContextFunc) error {
	if timeout < 0 {
		return errors.New("--timeout must not be negative")
	}
	first := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		first, cancel = context.WithTimeoutCause(ctx, max(timeout, firstLook), errTimedOut)
		defer cancel()
		ctx, cancel = context.WithTimeoutCause(ctx, timeout, errTimedOut)
		defer cancel()
	}
	if done, err := look(first); err != nil && first.Err() != nil {
		return context.Cause(first)
	} else if done || err != nil {
		return err
	}
	isAway := false
	err := wait.PollUntilContextCancel(ctx, period, false, func(ctx context.Context) (bool, error) {
		done, err := look(ctx)
		wasAway := isAway
		if isAway = isPassing(err) && ctx.Err() == nil; !isAway {
			return done, err
		}
		if !wasAway {
			s.messages.Alert(screen.Yellow, "warning", "the cluster does not answer; still trying: "+err.Error())
			s.out.Release()
		}
		return false, nil
	})
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

func isPassing(err error) bool {
	_, isUnreachable := errors.AsType[*url.Error](err)
	return isUnreachable || apierrors.IsInternalError(err) || apierrors.IsServiceUnavailable(err) || apierrors.IsTooManyRequests(err) ||
		apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err)
}
