package v1alpha1

import (
	v1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// WebhookConfiguration lists the hooks that probe the gates of the servers that name it in the
// annotation carrier.ocgi.dev/webhook-config-name.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=wc,categories=squadron
type WebhookConfiguration struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Webhooks are the hooks. An edit takes effect at once.
	// +required
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:XValidation:rule="self.all(a, a.type == 'ConstraintWebhook' || self.exists_one(b, b.type != 'ConstraintWebhook' && b.name == a.name))",message="two hooks may not set the condition of one name"
	Webhooks []Configurations `json:"webhooks"`
}

// WebhookConfigurationList is a list of WebhookConfigurations.
//
// +kubebuilder:object:root=true
type WebhookConfigurationList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []WebhookConfiguration `json:"items"`
}

// The types of hook.
const (
	ReadinessWebhook  = "ReadinessWebhook"
	DeletableWebhook  = "DeletableWebhook"
	ConstraintWebhook = "ConstraintWebhook"
)

// RequestPolicy is whether a hook is called again after it has succeeded.
//
// +kubebuilder:validation:Enum=Once;Always
type RequestPolicy string

// The request policies.
const (
	RequestPolicyOnce   RequestPolicy = "Once"
	RequestPolicyAlways RequestPolicy = "Always"
)

// Configurations is one hook.
type Configurations struct {
	// ClientConfig is where the hook is. A loopback URL means the server's own Pod.
	// +required
	// +kubebuilder:validation:XValidation:rule="has(self.url) != has(self.service)",message="give exactly one of url and service"
	// +kubebuilder:validation:XValidation:rule="!has(self.url) || self.url.matches('^(?i)https?://[^/?#\\\\s]+')",message="url must start with http:// or https:// and a host"
	// +kubebuilder:validation:XValidation:rule="!has(self.service) || !has(self.service.port) || (self.service.port >= 1 && self.service.port <= 65535)",message="service.port must be from 1 to 65535"
	ClientConfig v1.WebhookClientConfig `json:"clientConfig"`

	// Name is the condition that the hook's answer sets.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="!(self in ['Ready', 'PodReady', 'ProbeFailure', 'PodOutdated', 'Shutdown', 'Unhealthy', 'SidecarForbidden', 'NodeLeaving', 'Evictable', 'ServiceReady'])",message="this name is one of Squadron's own conditions"
	Name *string `json:"name,omitempty"`

	// Type is when the hook is called. A ReadinessWebhook is called while the game runs. A
	// ConstraintWebhook is told that the server is out of service. A DeletableWebhook is called after that.
	// +required
	// +kubebuilder:validation:Enum=ReadinessWebhook;DeletableWebhook;ConstraintWebhook
	Type *string `json:"type,omitempty"`

	// TimeoutSeconds limits each call. 0 means the default.
	// +kubebuilder:default=15
	// +kubebuilder:validation:Minimum=0
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`

	// PeriodSeconds is the time between calls. 0 means the default.
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=0
	PeriodSeconds *int32 `json:"periodSeconds,omitempty"`

	// RequestPolicy is Once, to stop after the first yes, or Always.
	// +kubebuilder:default=Always
	RequestPolicy RequestPolicy `json:"requestPolicy,omitempty"`
}
