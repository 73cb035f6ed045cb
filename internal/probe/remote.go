package probe

import (
	"context"
	"errors"
	"time"

	admissionv1 "k8s.io/api/admissionregistration/v1"
)

// A Remote is an endpoint that belongs to no server, called under the same rules as a hook. Its errors
// may be shown on objects.
type Remote struct {
	caller   *Caller
	endpoint *endpoint
}

// Open prepares calls to an endpoint, and makes none. Close the Remote when it is no longer needed.
func (c *Caller) Open(config admissionv1.WebhookClientConfig, timeout time.Duration) (*Remote, error) {
	hook := &Hook{}
	hook.timeout = timeout
	if err := hook.locate(config); err != nil {
		return nil, err
	}
	if hook.podPort != 0 {
		return nil, errors.New("loopback addresses are not allowed")
	}
	return &Remote{c, c.acquire(hook, endpointKey{destination: hook.destination})}, nil
}

// Post sends JSON and returns the reply. It takes none of the endpoint's slots, so it waits for no other call.
func (r *Remote) Post(ctx context.Context, body []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, r.endpoint.key.timeout)
	defer cancel()
	reply, err := r.endpoint.post(ctx, body)
	if err != nil {
		return nil, failure(causeOf(err))
	}
	return reply, nil
}

// Close gives up the Remote's connections.
func (r *Remote) Close() { r.caller.release(r.endpoint) }
