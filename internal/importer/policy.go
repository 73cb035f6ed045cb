package importer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/probe"
)

type policy struct {
	// ID is set in the entries of a chain.
	ID     string `json:"id"`
	Type   string `json:"type"`
	Buffer *struct {
		BufferSize  intstr.IntOrString `json:"bufferSize"`
		MinReplicas int32              `json:"minReplicas"`
		MaxReplicas int32              `json:"maxReplicas"`
	} `json:"buffer"`
	Counter  *capacityPolicy                  `json:"counter"`
	List     *capacityPolicy                  `json:"list"`
	Webhook  *admissionv1.WebhookClientConfig `json:"webhook"`
	Schedule *schedulePolicy                  `json:"schedule"`
	Chain    []policy                         `json:"chain"`
	Wasm     *json.RawMessage                 `json:"wasm"`
}

type capacityPolicy struct {
	Key         string             `json:"key"`
	BufferSize  intstr.IntOrString `json:"bufferSize"`
	MinCapacity int64              `json:"minCapacity"`
	MaxCapacity int64              `json:"maxCapacity"`
}

// policies flattens a policy into a list, in order of precedence.
func (c *conversion) policies(field string, in *policy) (out []v1alpha1.ScalingPolicy) {
	if !c.hasBlock(field, in) {
		return nil
	}
	one := v1alpha1.ScalingPolicy{Name: strings.ToLower(in.Type)}
	field += "." + one.Name
	switch in.Type {
	case "Buffer":
		one.Buffer = &v1alpha1.BufferPolicy{Size: c.bufferSize(field, in.Buffer.BufferSize)}
		one.MinReplicas, one.MaxReplicas = in.Buffer.MinReplicas, new(c.atMost(field+".maxReplicas", in.Buffer.MaxReplicas, v1alpha1.MaxReplicas))
		if *one.MaxReplicas < max(1, one.MinReplicas) {
			c.fail(field+".maxReplicas", "it is required, and must not be below minReplicas")
		}
	case "Counter":
		// Agones always leaves one server.
		one.Counter, one.MinReplicas = c.capacity(field, in.Counter), 1
	case "List":
		one.List, one.MinReplicas = c.capacity(field, in.List), 1
	case "Webhook":
		one.Webhook = c.webhook(field, in.Webhook)
	case "Schedule":
		return c.scheduled(field, in.Schedule)
	case "Chain":
		for i := range in.Chain {
			for _, entry := range c.policies(fmt.Sprintf("%s[%d]", field, i), &in.Chain[i]) {
				entry.Name = cmp.Or(in.Chain[i].ID, entry.Name)
				out = append(out, entry)
			}
		}
		return out
	default:
		c.fail(field, "Squadron runs no Wasm policy; serve the same JSON from a webhook")
		return nil
	}
	return append(out, one)
}

// hasBlock checks that a policy has the block that its type names, and notes any other.
func (c *conversion) hasBlock(field string, in *policy) (found bool) {
	for _, block := range []struct {
		kind  string
		given bool
	}{
		{"Buffer", in.Buffer != nil}, {"Counter", in.Counter != nil}, {"List", in.List != nil}, {"Webhook", in.Webhook != nil},
		{"Schedule", in.Schedule != nil}, {"Chain", len(in.Chain) > 0}, {"Wasm", in.Wasm != nil},
	} {
		if block.given && block.kind != in.Type {
			c.note(field+"."+strings.ToLower(block.kind), "left out, since the type is %q", in.Type)
		}
		found = found || block.given && block.kind == in.Type
	}
	if !found {
		c.fail(field, "type %q must be Buffer, Counter, List, Webhook, Schedule or Chain, with a block of that name in lower case", in.Type)
	}
	return found
}

func (c *conversion) bufferSize(field string, size intstr.IntOrString) intstr.IntOrString {
	if n, err := intstr.GetScaledValueFromIntOrPercent(&size, 100, true); err != nil || n < 1 || size.Type == intstr.String && n > 99 {
		c.fail(field+".bufferSize", "%q is neither a number above 0, without quotes, nor a percentage from 1%% to 99%%", size.String())
	}
	return size
}

func (c *conversion) capacity(field string, in *capacityPolicy) *v1alpha1.CapacityPolicy {
	// This is the schema's limit, and more than any fleet has.
	const mostCapacity = 1e12
	if in.MaxCapacity < max(1, in.MinCapacity) {
		c.fail(field+".maxCapacity", "it is required, and must not be below minCapacity")
	}
	return &v1alpha1.CapacityPolicy{Key: in.Key, Size: c.bufferSize(field, in.BufferSize), MinCapacity: in.MinCapacity, MaxCapacity: new(min(in.MaxCapacity, mostCapacity))}
}

func (c *conversion) webhook(field string, in *admissionv1.WebhookClientConfig) *v1alpha1.WebhookPolicy {
	if (in.URL == nil) == (in.Service == nil) {
		c.fail(field, "give exactly one of url and service")
	}
	if service := in.Service; service != nil {
		service.Namespace = cmp.Or(service.Namespace, "default")
		if service.Path != nil {
			service.Path = new("/" + strings.TrimPrefix(*service.Path, "/"))
		}
	}
	if probe.Resolve([]v1alpha1.Configurations{{ClientConfig: *in}}).HasLoopback() {
		c.note(field+".url", "Squadron calls no webhook on loopback, so the policy will stall; put it behind a Service")
	}
	c.note(field, "Agones puts no bound on a webhook, so maxReplicas is %d; lower it to what you would pay for", v1alpha1.MaxReplicas)
	return &v1alpha1.WebhookPolicy{WebhookClientConfig: *in}
}
