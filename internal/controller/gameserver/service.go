package gameserver

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/inflight"
	"github.com/squadron-dev/squadron/internal/inherit"
	"github.com/squadron-dev/squadron/internal/service"
	"github.com/squadron-dev/squadron/internal/status"
)

// +kubebuilder:rbac:groups="",resources=services,verbs=get;list;watch;create;patch;delete

const (
	// reclaimPorts is how long a lost Service's node ports are asked for again, before any will do.
	reclaimPorts = 10 * time.Second
)

func serverOfService(_ context.Context, object client.Object) []reconcile.Request {
	name := object.GetLabels()[v1alpha1.GameServerLabel]
	if name == "" {
		return nil
	}
	return []reconcile.Request{{NamespacedName: client.ObjectKey{Namespace: object.GetNamespace(), Name: name}}}
}

// findService returns the Service that has the name of the server's, whoever owns it.
func (r *Reconciler) findService(ctx context.Context, server *v1alpha1.GameServer, p *corev1.Pod) (*corev1.Service, error) {
	if server.Spec.Service == nil {
		return nil, nil
	}
	key := client.ObjectKey{Namespace: server.Namespace, Name: service.Name(server.Name)}
	found, err := find[corev1.Service](ctx, r.Client, key)
	if err == nil && found == nil && p != nil && server.IsLive() {
		// The cache hides other people's Services, and one of ours that has lost its label.
		return find[corev1.Service](ctx, r.Live, key)
	}
	return found, err
}

// planService follows the plan for the Pod. A Service waits for the Pod to exist, so that a template
// that is refused costs no balancers.
func (s *Steps) planService(seen Observation) {
	server, found := s.Server, seen.Service
	owned := found != nil && metav1.IsControlledBy(found, server)
	switch {
	case server.Spec.Service == nil:
	case !server.IsLive():
		// A server without a set stays for its owner to read, but its balancer must not run up a bill.
		s.DeleteService = owned && found.DeletionTimestamp == nil && seen.Server.HasEnded() && !inherit.InSet(server)
	case seen.Pod == nil:
	case found == nil:
		s.awaitService(seen)
		s.CreateService = service.Build(server)
	case !owned:
		s.publishService(nil)
		s.RefuseService("the name "+found.Name+" is taken by a Service that is not this server's", seen.Now)
		s.LookAgainIn = due.Sooner(s.LookAgainIn, nameRecheck)
	case found.DeletionTimestamp != nil:
		s.publishService(nil)
		s.setServiceReady(v1alpha1.ReasonServicePending, "Service "+found.Name+" is being deleted, and will be made again", seen.Now)
	default:
		s.MarkService = !labels.SelectorFromValidatedSet(service.Marks(server)).Matches(labels.Set(found.Labels))
		s.followService(seen)
	}
}

func (s *Steps) awaitService(seen Observation) {
	if s.Server.ServiceRefusal() == "" {
		s.setServiceReady(v1alpha1.ReasonServicePending, "waiting for Service "+service.Name(s.Server.Name)+" to be created", seen.Now)
	}
	if c := s.Server.Status.Condition(v1alpha1.GameServerServiceReady); c != nil && seen.Now.Sub(c.LastTransitionTime.Time) > reclaimPorts {
		s.publishService(nil)
	}
}

func (s *Steps) followService(seen Observation) {
	entries, err := service.Entries(&s.Server.Spec, seen.Service, seen.NodeAddress)
	s.publishService(entries)
	switch {
	case err != nil:
		s.RefuseService(err.Error(), seen.Now)
	case len(entries) == 0:
		s.setServiceReady(v1alpha1.ReasonServicePending, "waiting for Service "+seen.Service.Name+" to get an address", seen.Now)
	default:
		s.setServiceReady("", "", seen.Now)
	}
}

// isQuiet reports whether the server is still saving its first status write for when it runs.
func (s *Steps) isQuiet() bool { return len(s.Server.Status.Conditions) == 0 }

func (s *Steps) publishService(entries []v1alpha1.LoadBalancerIngress) {
	if !s.isQuiet() {
		s.Server.Status.LoadBalancerStatus = service.Publish(s.Server.Status.LoadBalancerStatus, entries)
	}
}

// RefuseService records why the server can have no Service.
func (s *Steps) RefuseService(cause string, now time.Time) {
	s.setServiceReady(v1alpha1.ReasonServiceRefused, cause, now)
}

func (s *Steps) setServiceReady(reason, message string, now time.Time) {
	if s.isQuiet() && reason != v1alpha1.ReasonServiceRefused {
		return
	}
	s.Server.Status.SetCondition(v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerServiceReady, Status: v1alpha1.StatusOf(reason == ""), Reason: reason, Message: status.Clip(message),
	}, now)
}

// actOnService adds to steps any refusal that a person should read of.
func (r *Reconciler) actOnService(ctx context.Context, seen Observation, steps *Steps) error {
	key := client.ObjectKeyFromObject(seen.Server)
	switch {
	case steps.CreateService != nil:
		err := r.writes.Write(key, steps.CreateService, func() error { return r.Client.Create(ctx, steps.CreateService) })
		if inflight.IgnoreStale(err) != nil && !isPassing(err) {
			steps.RefuseService(fmt.Sprintf("Service %s cannot be created: %v", steps.CreateService.Name, err), seen.Now)
		}
		return err
	case steps.DeleteService:
		return inflight.IgnoreStale(r.Client.Delete(ctx, seen.Service, inflight.Unchanged(seen.Service)))
	case steps.MarkService:
		marked := seen.Service.DeepCopy()
		marked.Labels = labels.Merge(marked.Labels, service.Marks(seen.Server))
		return r.Client.Patch(ctx, marked, inflight.From(seen.Service))
	}
	return nil
}
