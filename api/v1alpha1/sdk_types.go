package v1alpha1

// Health configures the check on a game's health pings.
type Health struct {
	// Disabled turns the check off.
	Disabled bool `json:"disabled,omitempty"`
}

// SDKServer configures the sidecar that serves the SDKs.
type SDKServer struct {
	// LogLevel is how much the sidecar logs.
	// +kubebuilder:validation:Enum=Error;Info;Debug;Trace
	LogLevel string `json:"logLevel,omitempty"`

	// GRPCPort is the loopback port for gRPC.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	GRPCPort int32 `json:"grpcPort,omitempty"`

	// HTTPPort is the loopback port for REST.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	HTTPPort int32 `json:"httpPort,omitempty"`
}
