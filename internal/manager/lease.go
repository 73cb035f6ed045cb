package manager

import (
	"context"
	"errors"
	"time"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/leaderelection"
)

const (
	// A standby takes the lease once it has seen no renewal for leaseDuration. A leader that cannot renew
	// exits after renewEvery and renewDeadline, which leaves three seconds between the two.
	leaseDuration = 15 * time.Second
	renewEvery    = 2 * time.Second
	renewDeadline = 10 * time.Second
	// lookEvery bounds a handover: a standby looks after one to 2.2 times this.
	lookEvery = 500 * time.Millisecond
)

var errLeaseLost = errors.New("the lease was not renewed in time")

// A lease mends two things in the library's election. That has one period for a standby's looks and the
// leader's renewals, so a quick handover would cost four times the writes. And a leader that fails to renew
// first tries to give the lease up, while its reconcilers go on for longer than the lease lasts.
type lease struct {
	resourcelock.Interface
	// renewed is when the last renewal that landed was sent. Only the election's goroutine has it.
	renewed time.Time
}

// useLease has a manager that is made with these options elect through a lease, which open must then complete.
func useLease(config *rest.Config, options *ctrl.Options) (open func(ctrl.Manager) error) {
	if !options.LeaderElection || options.LeaderElectionResourceLockInterface != nil {
		return func(ctrl.Manager) error { return nil }
	}
	l := &lease{}
	options.LeaderElectionResourceLockInterface = l
	options.LeaseDuration, options.RenewDeadline, options.RetryPeriod = new(leaseDuration), new(renewDeadline), new(lookEvery)
	return func(mgr ctrl.Manager) (err error) {
		l.Interface, err = leaderelection.NewResourceLock(rest.CopyConfig(config), mgr, leaderelection.Options{
			LeaderElection: true, LeaderElectionID: LeaseName, LeaderElectionNamespace: options.LeaderElectionNamespace, RenewDeadline: renewDeadline,
		})
		return err
	}
}

// isLost holds from shortly before the election gives up.
func (l *lease) isLost() bool {
	return !l.renewed.IsZero() && time.Since(l.renewed) > renewEvery+renewDeadline-lookEvery
}

func (l *lease) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	if l.isLost() {
		return nil, nil, errLeaseLost
	}
	return l.Interface.Get(ctx)
}

func (l *lease) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Create)
}

func (l *lease) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	if record.HolderIdentity == l.Identity() && time.Since(l.renewed) < renewEvery {
		return nil
	}
	return l.write(ctx, record, l.Interface.Update)
}

func (l *lease) write(ctx context.Context, record resourcelock.LeaderElectionRecord, send func(context.Context, resourcelock.LeaderElectionRecord) error) error {
	if l.isLost() {
		return errLeaseLost
	}
	sent := time.Now()
	err := send(ctx, record)
	if err == nil {
		l.renewed = sent
	}
	return err
}
