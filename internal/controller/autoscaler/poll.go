package autoscaler

import (
	"context"
	"encoding/json"
	"reflect"
	"sync/atomic"

	"k8s.io/apimachinery/pkg/util/uuid"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/probe"
)

// A poller calls one webhook in a goroutine of its own, so that no pass waits for it.
type poller struct {
	webhook *v1alpha1.WebhookPolicy
	stop    context.CancelFunc
	latest  atomic.Pointer[request]
}

// pollers are an autoscaler's, by policy.
type pollers map[string]*poller

// answers returns the latest outcome of each webhook that has had one, and has not been edited since.
func (ps pollers) answers(policies []v1alpha1.ScalingPolicy) (answers map[string]request) {
	for _, policy := range policies {
		if p := ps[policy.Name]; p != nil && reflect.DeepEqual(p.webhook, policy.Webhook) && p.latest.Load() != nil {
			put(&answers, policy.Name, *p.latest.Load())
		}
	}
	return answers
}

// poll starts and stops pollers until there is one for each wanted webhook, and no other.
func (r *Reconciler) poll(squad client.ObjectKey, running pollers, wanted map[string]*v1alpha1.WebhookPolicy) {
	for name, p := range running {
		if !reflect.DeepEqual(p.webhook, wanted[name]) {
			p.stop()
			delete(running, name)
		}
	}
	for name, webhook := range wanted {
		if running[name] == nil {
			ctx, stop := context.WithCancel(r.lifetime)
			running[name] = &poller{webhook: webhook, stop: stop}
			go r.run(ctx, squad, running[name])
		}
	}
}

func (r *Reconciler) run(ctx context.Context, squad client.ObjectKey, p *poller) {
	tell := func(answer request) {
		// A call that a shutdown cut short says nothing of the webhook.
		if ctx.Err() == nil {
			p.latest.Store(&answer)
			r.enqueue(squad)
		}
	}
	remote, err := r.caller.Open(p.webhook.WebhookClientConfig, seconds(p.webhook.TimeoutSeconds))
	if err != nil {
		tell(request{state: invalidWebhook, message: err.Error()})
		return
	}
	defer remote.Close()
	wait.UntilWithContext(ctx, func(ctx context.Context) { tell(r.call(ctx, squad, remote)) }, seconds(p.webhook.PeriodSeconds))
}

func (r *Reconciler) call(ctx context.Context, key client.ObjectKey, remote *probe.Remote) request {
	var squad v1alpha1.Squad
	if err := r.Client.Get(ctx, key, &squad, client.UnsafeDisableDeepCopy); err != nil {
		return failed(err.Error())
	}
	body, err := json.Marshal(reviewOf(&squad, uuid.NewUUID()))
	if err == nil {
		body, err = remote.Post(ctx, body)
	}
	if err != nil {
		return failed(err.Error())
	}
	return decodeAnswer(body)
}
