package v1alpha1

import (
	"cmp"
	"time"
)

// Health configures the check on a game's health pings.
type Health struct {
	// Disabled turns the check off.
	Disabled bool `json:"disabled,omitempty"`

	// InitialDelaySeconds is the time from the start of the game's container to the start of the
	// first period. 0 means the default.
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	InitialDelaySeconds int32 `json:"initialDelaySeconds,omitempty"`

	// PeriodSeconds is how often the game must ping. 0 means the default.
	// +kubebuilder:default=5
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=86400
	PeriodSeconds int32 `json:"periodSeconds,omitempty"`

	// FailureThreshold is how many periods in a row without a ping fail the server, even during a
	// match. 0 means the default.
	// +kubebuilder:default=3
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	FailureThreshold int32 `json:"failureThreshold,omitempty"`
}

// Enabled reports whether pings are checked. The receiver may be nil.
func (h *Health) Enabled() bool { return h != nil && !h.Disabled }

// InitialDelay is InitialDelaySeconds with its default applied.
func (h *Health) InitialDelay() time.Duration {
	return time.Duration(cmp.Or(h.InitialDelaySeconds, 5)) * time.Second
}

// Period is PeriodSeconds with its default applied.
func (h *Health) Period() time.Duration {
	return time.Duration(cmp.Or(h.PeriodSeconds, 5)) * time.Second
}

// Threshold is FailureThreshold with its default applied.
func (h *Health) Threshold() int32 { return cmp.Or(h.FailureThreshold, 3) }

// The loopback ports on which the SDKs look for the sidecar, unless told otherwise.
const (
	DefaultCarrierGRPCPort = 9020
	DefaultCarrierHTTPPort = 9021
	DefaultAgonesGRPCPort  = 9357
	DefaultAgonesHTTPPort  = 9358
)

// The sidecar's names are Carrier's.
const (
	// SidecarContainer names the sidecar in a Pod.
	SidecarContainer = "carrier-gameserver-sidecar"
	// SDKAccount names the sidecar's service account, its ClusterRole, and the binding of the two.
	SDKAccount = "carrier-sdk"
)

// Annotations that shape the sidecar, on a Pod template or on anything that a Pod inherits from.
const (
	// GRPCPortAnnotation and HTTPPortAnnotation are the ports of Carrier's SDK.
	GRPCPortAnnotation = KeyPrefix + "grpc-port"
	HTTPPortAnnotation = KeyPrefix + "http-port"
	// SidecarCPUAnnotation and SidecarMemoryAnnotation are both request and limit. 0 means neither.
	SidecarCPUAnnotation    = KeyPrefix + "sdkserver-cpu"
	SidecarMemoryAnnotation = KeyPrefix + "sdkserver-memory"
)

// SDKServer configures the sidecar that serves the SDKs.
//
// +kubebuilder:validation:XValidation:rule="self.?grpcPort.orValue(9357) != self.?httpPort.orValue(9358)",message="grpcPort and httpPort must differ"
type SDKServer struct {
	// Disabled leaves the sidecar out of the Pod, for a game that uses no SDK.
	Disabled bool `json:"disabled,omitempty"`

	// LogLevel is how much the sidecar logs. The default is Info.
	// +kubebuilder:validation:Enum=Error;Info;Debug;Trace
	LogLevel string `json:"logLevel,omitempty"`

	// GRPCPort is the loopback port of Agones' SDK over gRPC. The default is 9357. If Carrier's SDK
	// has the same port, both are served on it.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	GRPCPort int32 `json:"grpcPort,omitempty"`

	// HTTPPort is the loopback port of Agones' SDK over REST. The default is 9358. If Carrier's SDK
	// has the same port, only Carrier's is served on it.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPPort int32 `json:"httpPort,omitempty"`
}

// WantsSidecar reports whether the server's Pod is to have the sidecar.
func (s *GameServerSpec) WantsSidecar() bool { return s.SDKServer == nil || !s.SDKServer.Disabled }
