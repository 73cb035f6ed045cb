// Package probes keeps the conditions of the servers that name a WebhookConfiguration.
package probes

import (
	"context"
	"fmt"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/probe"
)

// Reconciler calls hooks, off its workers, and writes their answers to the servers.
type Reconciler struct {
	kube.API
	// Dial, if set, replaces the network, as a cluster without DNS needs. See probe.NewCaller.
	Dial probe.DialFunc
	// Called, if set, is told how each call went.
	Called func(kind string, err error)

	caller  *probe.Caller
	configs configs
	// lifetime bounds the calls, which outlast the pass that starts them.
	lifetime context.Context
	enqueue  func(reconcile.Request)

	mu       sync.Mutex
	sessions map[types.NamespacedName]*session
}

// session needs no lock: the queue gives a server to one worker at a time.
type session struct {
	*probe.Session
	// superseded is a version of the server that is known not to be the latest.
	superseded string
}

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers;webhookconfigurations,verbs=get;list;watch
// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers/status,verbs=update

// Reconcile starts the calls that are due for a server, and reports those that have ended.
func (r *Reconciler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	server := r.View.Servers.Get(req.NamespacedName)
	if server == nil || !isProbed(server) || !probe.CanProbe(server) {
		r.endSession(req)
		return reconcile.Result{}, nil
	}
	config, err := r.configs.of(ctx, r.Client, server)
	if err != nil {
		return reconcile.Result{}, err
	}
	// Its sidecar runs such a configuration.
	if config.HasLoopback() && server.Spec.WantsSidecar() {
		r.endSession(req)
		return reconcile.Result{}, nil
	}

	s, now := r.sessionFor(req), time.Now()
	next := s.Advance(r.lifetime, server, config, now)
	if err := r.report(ctx, s, server, next, now); err != nil {
		return reconcile.Result{}, err
	}
	// A requeue would otherwise inherit the low priority of the initial list.
	return reconcile.Result{RequeueAfter: next.LookAgainIn, Priority: new(0)}, nil
}

// report writes the planned conditions, if they are news. After a write or a conflict, the watch is
// sure to bring a later version of the server, and any write before that would only conflict.
func (r *Reconciler) report(ctx context.Context, s *session, server *v1alpha1.GameServer, next probe.Plan, now time.Time) error {
	if server.ResourceVersion == s.superseded {
		return nil
	}
	changed := next.Apply(server, now)
	if changed == nil {
		s.Recorded()
		return nil
	}
	switch err := r.Writer.Status(ctx, changed); {
	case err == nil:
		s.Recorded()
	case !apierrors.IsConflict(err) && !apierrors.IsNotFound(err):
		return fmt.Errorf("writing the hooks' answers: %w", err)
	}
	s.superseded = server.ResourceVersion
	return nil
}

func (r *Reconciler) sessionFor(req reconcile.Request) *session {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := r.sessions[req.NamespacedName]
	if s == nil {
		s = &session{Session: r.caller.NewSession(func() { r.enqueue(req) })}
		r.sessions[req.NamespacedName] = s
	}
	return s
}

func (r *Reconciler) endSession(req reconcile.Request) {
	r.mu.Lock()
	s := r.sessions[req.NamespacedName]
	delete(r.sessions, req.NamespacedName)
	r.mu.Unlock()
	if s != nil {
		s.Close()
	}
}
