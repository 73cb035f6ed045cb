// Package hooks runs a server's gate probes from inside its Pod, when one of them is on loopback.
package hooks

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/probe"
	"github.com/squadron-dev/squadron/internal/sidecar/kube"
)

const retryDelay = 2 * time.Second

// Runner probes one server. It reads and writes the server as stored, apart from the game's changes.
type Runner struct {
	client *kube.Client
	caller *probe.Caller
	server atomic.Pointer[v1alpha1.GameServer]
	woken  chan struct{}

	config  *followed
	session *probe.Session
}

// followed is the WebhookConfiguration that the server names.
type followed struct {
	name string
	stop context.CancelFunc
	// hooks is nil while the configuration is missing, or the manager's to run.
	hooks atomic.Pointer[probe.Config]
}

// New returns a runner that waits for its server.
func New(client *kube.Client) *Runner {
	return &Runner{client: client, caller: probe.NewCallerInPod(), woken: make(chan struct{}, 1), config: &followed{stop: func() {}}}
}

// Observe takes in the latest version of the server, or nil once it is gone.
func (r *Runner) Observe(server *v1alpha1.GameServer) {
	r.server.Store(server)
	r.wake()
}

func (r *Runner) wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

// Run probes until the context ends.
func (r *Runner) Run(ctx context.Context) {
	defer r.endSession()
	for ctx.Err() == nil {
		var due <-chan time.Time
		if delay := r.step(ctx); delay > 0 {
			due = time.After(delay)
		}
		select {
		case <-ctx.Done():
		case <-r.woken:
		case <-due:
		}
	}
}

// step starts the calls that are due and reports those that have ended. It returns when to look again.
func (r *Runner) step(ctx context.Context) time.Duration {
	server := r.server.Load()
	config := r.configOf(ctx, server)
	if config == nil || !probe.CanProbe(server) {
		r.endSession()
		return 0
	}
	if r.session == nil {
		r.session = r.caller.NewSession(r.wake)
	}
	now := time.Now()
	next := r.session.Advance(ctx, server, *config, now)
	if changed := next.Apply(server, now); changed != nil {
		written, err := r.client.WriteStatus(ctx, changed)
		if err != nil {
			if !apierrors.IsConflict(err) && ctx.Err() == nil {
				slog.Error("Cannot store the hooks' answers; will try again", "error", err)
			}
			return retryDelay
		}
		r.server.CompareAndSwap(server, written)
	}
	r.session.Recorded()
	return next.LookAgainIn
}

// configOf returns the hooks that are the sidecar's to run, if any. Only a server that names a
// configuration pays for a second watch.
func (r *Runner) configOf(ctx context.Context, server *v1alpha1.GameServer) *probe.Config {
	var name string
	if server != nil {
		name = server.Annotations[v1alpha1.WebhookConfigAnnotation]
	}
	if name != r.config.name {
		r.config.stop()
		r.config = r.follow(ctx, name)
	}
	return r.config.hooks.Load()
}

func (r *Runner) follow(ctx context.Context, name string) *followed {
	ctx, stop := context.WithCancel(ctx)
	f := &followed{name: name, stop: stop}
	if name == "" {
		return f
	}
	go r.client.FollowConfiguration(ctx, name, func(object *v1alpha1.WebhookConfiguration) {
		var ours *probe.Config
		if object != nil {
			if config := probe.Resolve(object.Webhooks); config.HasLoopback() {
				ours = &config
			}
		}
		f.hooks.Store(ours)
		r.wake()
	})
	return f
}

func (r *Runner) endSession() {
	if r.session != nil {
		r.session.Close()
		r.session = nil
	}
}
