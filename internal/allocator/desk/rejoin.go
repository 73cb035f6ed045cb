package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/budget"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/status"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=patch

// errInDoubt means that an allocation stands which its callers cannot be given.
var errInDoubt = errors.New("the allocated server could be neither protected from eviction nor ended")

func isEvictable(server *v1alpha1.GameServer) bool {
	return server.Status.IsTrue(v1alpha1.GameServerEvictable)
}

// allocate is write, except that an allocation counts as landed only with its Pod under the disruption budget.
func (s *Store) allocate(ctx context.Context, base, next *v1alpha1.GameServer) (latest *v1alpha1.GameServer, landed bool, err error) {
	// The Pod of a server that has a match cannot leave again, so it rejoins first and there is nothing to undo.
	if base.IsTaken() && isEvictable(base) {
		if err := s.rejoin(ctx, base); err != nil {
			return nil, false, err
		}
	}
	if latest, landed, err = s.write(ctx, next); !landed || base.IsTaken() || !isEvictable(base) {
		return latest, landed, err
	}
	latest, err = s.rejoinOrEnd(context.WithoutCancel(ctx), latest, next.Status.Allocation.ID)
	return latest, err == nil, err
}

// rejoinOrEnd ends the server rather than free it, since its game may have begun to set up the match.
func (s *Store) rejoinOrEnd(ctx context.Context, server *v1alpha1.GameServer, allocation string) (*v1alpha1.GameServer, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for pause := 25 * time.Millisecond; ; pause = min(2*pause, time.Second) {
		fault := s.rejoin(ctx, server)
		if fault == nil {
			return server, nil
		}
		// Once it is no longer evictable, or has a later allocation, someone may have been sent to it.
		if isEvictable(server) && server.IsAllocated() && server.Status.Allocation.ID == allocation {
			if latest, err := s.put(ctx, ended(server, fault)); err == nil {
				return latest, fault
			}
		}
		switch latest, err := s.get(ctx, server); {
		case apierrors.IsNotFound(err) || err == nil && latest.UID != server.UID:
			return nil, errGone
		case err == nil && !latest.IsLive():
			return latest, fault
		case err == nil && !isEvictable(latest) && !errors.Is(fault, budget.ErrEvicted):
			return latest, nil // another manager has put the Pod back
		case err == nil:
			server = latest
		}
		if sleep(ctx, pause); ctx.Err() != nil {
			return nil, fmt.Errorf("%w: %s", errInDoubt, fault.Error())
		}
	}
}

// recall is Book.Recall for a caller, whose first try may have got no further than its write.
func (d *Desk) recall(t *ticket) (server *v1alpha1.GameServer, err error) {
	for {
		if server, t.record, err = d.Intents.Recall(t.ctx, t.Key); server == nil || !isEvictable(server) {
			return server, err
		}
		var next *v1alpha1.GameServer
		switch fault := d.Store.rejoin(t.ctx, server); {
		case fault == nil:
			// This write keeps the first try, if its own rejoin has failed, from ending the server.
			next = withOwnConditions(server)
			next.Status.RemoveCondition(v1alpha1.GameServerEvictable)
		case errors.Is(fault, budget.ErrEvicted):
			next = ended(server, fault)
		default:
			// The caller may have been given the server before, so the key keeps it.
			return nil, fmt.Errorf("the key's server is not yet protected from eviction: %s", fault.Error())
		}
		if _, err := d.Store.put(t.ctx, next); inflight.IgnoreStale(err) != nil {
			return nil, err
		}
	}
}

// rejoin fails with budget.ErrEvicted or ErrRefused.
func (s *Store) rejoin(ctx context.Context, server *v1alpha1.GameServer) error {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err := budget.Rejoin(ctx, s.Client, keyOf(server))
	if err != nil && !errors.Is(err, budget.ErrEvicted) {
		return fmt.Errorf("%w: putting the Pod back under the disruption budget: %w", ErrRefused, err)
	}
	return err
}

func ended(server *v1alpha1.GameServer, cause error) *v1alpha1.GameServer {
	next, now := withOwnConditions(server), time.Now()
	next.Status.State, next.Status.ContainerID = v1alpha1.GameServerFailed, ""
	next.Status.SetCondition(v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionFalse, Reason: "RejoinFailed", Message: status.Clip(cause.Error()),
	}, now)
	next.RefreshReady(now)
	return next
}

func withOwnConditions(server *v1alpha1.GameServer) *v1alpha1.GameServer {
	next := *server
	next.Status.Conditions = slices.Clone(next.Status.Conditions)
	return &next
}
