// Package rights reports what a sidecar may not do under an account that its template names. The sidecar
// cannot, since the right to report may be among them.
package rights

import (
	"context"
	"fmt"
	"path"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/lanes"
	"github.com/squadron-dev/squadron/internal/pod"
)

// +kubebuilder:rbac:groups=authorization.k8s.io,resources=localsubjectaccessreviews,verbs=create

// answerLife is how long one answer serves all the servers of an account.
const answerLife = 15 * time.Second

// Reconciler keeps the SidecarForbidden condition.
type Reconciler struct {
	kube.API

	answers *cache.Expiring
}

// SetupWithManager starts the reconciler with the manager.
func (r *Reconciler) SetupWithManager(mgr ctrl.Manager) error {
	r.answers = cache.NewExpiring()
	return ctrl.NewControllerManagedBy(mgr).Named("sidecar-rights").
		For(&v1alpha1.GameServer{}, builder.WithPredicates(predicate.NewPredicateFuncs(func(server client.Object) bool {
			return isInDoubt(server.(*v1alpha1.GameServer))
		}))).
		WithOptions(lanes.Options(1, inflight.Retries())).
		Complete(reconcile.AsReconciler(r.Client, r))
}

// Reconcile checks one server's account, and goes on checking while it lacks a right.
func (r *Reconciler) Reconcile(ctx context.Context, server *v1alpha1.GameServer) (result reconcile.Result, err error) {
	if !isInDoubt(server) {
		return result, nil
	}
	lacking, err := r.lacking(ctx, server)
	if err != nil {
		return result, err
	}
	if len(lacking) > 0 {
		result.RequeueAfter = answerLife
	}
	if !report(server, lacking, time.Now()) {
		return result, nil
	}
	if err := inflight.IgnoreStale(r.Writer.Status(ctx, server)); err != nil {
		return reconcile.Result{}, fmt.Errorf("writing status: %w", err)
	}
	return result, nil
}

func (r *Reconciler) lacking(ctx context.Context, server *v1alpha1.GameServer) (lacking []string, err error) {
	for _, each := range neededBy(server) {
		allowed, err := r.allows(ctx, question{server.Namespace, pod.Account(&server.Spec), each})
		if err != nil {
			return nil, err
		}
		if !allowed {
			lacking = append(lacking, each.verb+" "+path.Join(each.resource, each.subresource))
		}
	}
	return lacking, nil
}

type question struct {
	namespace, account string
	right
}

func (r *Reconciler) allows(ctx context.Context, q question) (bool, error) {
	if answer, known := r.answers.Get(q); known {
		return answer.(bool), nil
	}
	review := &authorizationv1.LocalSubjectAccessReview{
		ObjectMeta: metav1.ObjectMeta{Namespace: q.namespace},
		Spec: authorizationv1.SubjectAccessReviewSpec{
			User:   "system:serviceaccount:" + q.namespace + ":" + q.account,
			Groups: []string{"system:authenticated", "system:serviceaccounts", "system:serviceaccounts:" + q.namespace},
			ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: q.namespace, Group: v1alpha1.SchemeGroupVersion.Group, Verb: q.verb, Resource: q.resource, Subresource: q.subresource,
			},
		},
	}
	if err := r.Client.Create(ctx, review); err != nil {
		return false, fmt.Errorf("reviewing the rights of the account %s: %w", q.account, err)
	}
	r.answers.Set(q, review.Status.Allowed, answerLife)
	return review.Status.Allowed, nil
}
