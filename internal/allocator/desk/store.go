package desk

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=get;list;watch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers/status,verbs=update

// callTimeout is when a call to the API server is taken for lost.
const callTimeout = 10 * time.Second

var errGone = errors.New("the server is gone")

// Store is the desk's way to the API server.
type Store struct {
	kube.API
	// secondLooks keeps a flood of refusals from reaching the API server.
	secondLooks *rate.Limiter
}

// NewStore returns a store.
func NewStore(api kube.API) *Store {
	return &Store{API: api, secondLooks: rate.NewLimiter(10, 50)}
}

// write stores a server's status, unless the server has changed. It goes on until it knows whether
// the write has landed, or the context ends. With no error and no landing, the write never will.
func (s *Store) write(ctx context.Context, next *v1alpha1.GameServer) (latest *v1alpha1.GameServer, landed bool, err error) {
	inDoubt := false
	for pause := 25 * time.Millisecond; ctx.Err() == nil; pause = min(2*pause, time.Second) {
		latest, err = s.put(ctx, next)
		switch {
		case err == nil:
			return latest, true, nil
		case apierrors.IsTooManyRequests(err) && !inDoubt:
			// Callers may leave meanwhile, so the write is planned afresh.
			seconds, _ := apierrors.SuggestsClientDelay(err)
			sleep(ctx, max(time.Duration(seconds)*time.Second, 10*pause))
			return nil, false, nil
		case inflight.Refused(err) && !inDoubt:
			return nil, false, fmt.Errorf("%w: %w", ErrRefused, err)
		}
		inDoubt = inDoubt || !inflight.Stale(err)

		switch latest, err = s.get(ctx, next); {
		case apierrors.IsNotFound(err) || err == nil && latest.UID != next.UID:
			return nil, false, errGone
		case err == nil && latest.ResourceVersion != next.ResourceVersion:
			// An allocation that has landed and is over already counts as none.
			return latest, latest.IsAllocated() && slices.Contains(latest.Status.Allocation.Receipts, next.Status.Allocation.ID), nil
		}
		// The write may be on its way still. Of it and its repeat, only one can land.
		sleep(ctx, pause)
	}
	return nil, false, ctx.Err()
}

func (s *Store) put(ctx context.Context, next *v1alpha1.GameServer) (_ *v1alpha1.GameServer, err error) {
	written := *next
	written.ResourceVersion, err = s.Writer.StatusOnce(ctx, next, callTimeout)
	return &written, err
}

func (s *Store) get(ctx context.Context, server *v1alpha1.GameServer) (*v1alpha1.GameServer, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	latest := &v1alpha1.GameServer{}
	return latest, s.Live.Get(ctx, keyOf(server), latest)
}

// untaken looks past the cache, which may not know yet of a server that has become available.
func (s *Store) untaken(ctx context.Context, r *request.Request) (servers []*v1alpha1.GameServer) {
	const enough, briefly = 100, 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, briefly)
	defer cancel()
	for _, selector := range r.Selectors {
		if selector.Allocated || !s.secondLooks.Allow() {
			continue
		}
		wanted := labels.Set{}
		for _, label := range selector.Labels {
			wanted[label.Key] = label.Value
		}
		var list v1alpha1.GameServerList
		err := s.Live.List(ctx, &list, client.InNamespace(r.Namespace), client.MatchingLabels(wanted), client.Limit(enough),
			client.MatchingFields{"status.state": string(v1alpha1.GameServerRunning), "status.allocation.state": ""},
			// The API server answers this from memory at once, and unlike with version 0 keeps to the limit.
			&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "1", ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}})
		if err != nil {
			log.FromContext(ctx).V(1).Info("Cannot look past the cache for a server", "error", err)
		}
		for _, server := range list.Items {
			servers = append(servers, &server)
		}
	}
	return servers
}

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
