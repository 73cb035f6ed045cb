package manager

import (
	"context"
	"fmt"
	"slices"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	authorization "k8s.io/client-go/kubernetes/typed/authorization/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// barred are the namespaces to watch in which the manager has no rights. Its Role goes with a deleted
// namespace, and a cache that waited for that one would stop the games in all the others.
type barred struct {
	reviews    authorization.SelfSubjectAccessReviewInterface
	namespaces []string
}

// dropBarred takes the barred namespaces out of watched.
func dropBarred(ctx context.Context, config *rest.Config, watched map[string]cache.Config) (*barred, error) {
	api, err := authorization.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	b := &barred{reviews: api.SelfSubjectAccessReviews()}
	for namespace := range watched {
		if allowed, err := b.mayWatch(ctx, namespace); err != nil {
			return nil, err
		} else if !allowed {
			b.namespaces = append(b.namespaces, namespace)
			delete(watched, namespace)
		}
	}
	slices.Sort(b.namespaces)
	// To the cache, no namespace would mean every namespace.
	if len(watched) == 0 && len(b.namespaces) > 0 {
		return nil, fmt.Errorf("the manager has no rights in any of %q", b.namespaces)
	}
	return b, nil
}

func (b *barred) mayWatch(ctx context.Context, namespace string) (bool, error) {
	review, err := b.reviews.Create(ctx, &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace, Verb: "watch", Group: v1alpha1.SchemeGroupVersion.Group, Resource: "gameservers",
		},
	}}, metav1.CreateOptions{})
	return err == nil && review.Status.Allowed, err
}

// NeedLeaderElection is false, since a standby has a cache too.
func (*barred) NeedLeaderElection() bool { return false }

// Start ends the manager once it has rights in a barred namespace, since a running cache cannot take one on.
func (b *barred) Start(ctx context.Context) error {
	if len(b.namespaces) == 0 {
		return nil
	}
	ctrl.Log.Error(nil, "Leaving out namespaces that are gone, or that lack the manager's Role", "namespaces", b.namespaces)
	for tick := time.Tick(3 * time.Second); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-tick:
		}
		for _, namespace := range b.namespaces {
			if allowed, _ := b.mayWatch(ctx, namespace); allowed { // the next round makes up for an error
				return fmt.Errorf("restarting to watch namespace %s, in which the manager now has rights", namespace)
			}
		}
	}
}
