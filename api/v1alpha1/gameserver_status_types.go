package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// GameServerStatus is a server as last seen.
type GameServerStatus struct {
	// State follows the Pod. Exited and Failed are final.
	// +kubebuilder:default=Starting
	State GameServerState `json:"state,omitempty"`

	// Conditions hold the gates, and Squadron's own PodReady, Ready and ProbeFailure.
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=128
	Conditions []GameServerCondition `json:"conditions,omitempty"`

	// Address is the Pod's IP.
	Address string `json:"address,omitempty"`

	// NodeName is the Pod's node.
	NodeName string `json:"nodeName,omitempty"`

	// LoadBalancerStatus is where players connect.
	LoadBalancerStatus *LoadBalancerStatus `json:"loadBalancerStatus,omitempty"`

	// ContainerID identifies the running game process, to which the conditions belong.
	ContainerID string `json:"containerID,omitempty"`

	// LastRestart is when the game's process was last replaced, if it ever was.
	LastRestart *Restart `json:"lastRestart,omitempty"`

	// TemplateHash is the revision to which the conditions belong. It trails the server's label for
	// a moment when an in-place update starts.
	TemplateHash string `json:"templateHash,omitempty"`

	// Allocation is present while the server is allocated or reserved.
	Allocation *Allocation `json:"allocation,omitempty"`

	// Counters holds the counters that have changed. The others are as in the spec.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=1000
	Counters map[string]CounterStatus `json:"counters,omitempty"`

	// Lists holds the lists that have changed. The others are as in the spec.
	// +mapType=atomic
	// +kubebuilder:validation:MaxProperties=1001
	Lists map[string]ListStatus `json:"lists,omitempty"`
}

// GameServerState is the stage of a server's life.
//
// +kubebuilder:validation:Enum=Starting;Running;Exited;Failed;Unknown
type GameServerState string

// The states of a server.
const (
	GameServerStarting GameServerState = "Starting"
	GameServerRunning  GameServerState = "Running"
	GameServerExited   GameServerState = "Exited"
	GameServerFailed   GameServerState = "Failed"
	GameServerUnknown  GameServerState = "Unknown"
)

// GameServerConditionType names a condition. Users choose the names of gates.
type GameServerConditionType string

// The conditions that Squadron itself keeps on a server.
const (
	// GameServerPodReady mirrors the Pod. While it is False, it says what is in the way.
	GameServerPodReady GameServerConditionType = "PodReady"
	// GameServerReady is: running, PodReady, and every readiness gate True. It is absent until it
	// first holds for the game's present process.
	GameServerReady GameServerConditionType = "Ready"
	// GameServerProbeFailure is present while a hook gives no usable answer.
	GameServerProbeFailure GameServerConditionType = "ProbeFailure"
	// GameServerPodOutdated is present while the Pod differs from an edited template.
	GameServerPodOutdated GameServerConditionType = "PodOutdated"
	// GameServerSidecarForbidden is present while the template's account lacks a right that the sidecar needs.
	GameServerSidecarForbidden GameServerConditionType = "SidecarForbidden"
	// GameServerShutdown is True once the game has called Shutdown. The server then exits.
	GameServerShutdown GameServerConditionType = "Shutdown"
	// GameServerUnhealthy is True once the game has missed its health pings. The server then fails.
	GameServerUnhealthy GameServerConditionType = "Unhealthy"
)

// IsOwn reports whether Squadron gives the condition a meaning, so that a game may not set it by name.
func (t GameServerConditionType) IsOwn() bool {
	switch t {
	case GameServerPodReady, GameServerReady, GameServerProbeFailure, GameServerPodOutdated, GameServerShutdown, GameServerUnhealthy,
		GameServerSidecarForbidden, GameServerNodeLeaving, GameServerEvictable, GameServerServiceReady:
		return true
	}
	return false
}

// Reasons on PodReady that other parts act on.
const (
	// ReasonPodRefused means that the Pod cannot be created.
	ReasonPodRefused = "PodRefused"
	// ReasonCrashLoop means that the game keeps crashing.
	ReasonCrashLoop = "CrashLoop"
	// ReasonUpdating means that the Pod is being updated in place.
	ReasonUpdating = "Updating"
	// ReasonUpdateRefused means that the server ended because its Pod could not be updated in place.
	ReasonUpdateRefused = "UpdateRefused"
)

// ConditionStatus is whether a condition holds.
//
// +kubebuilder:validation:Enum=True;False;Unknown
type ConditionStatus string

// The values of a condition.
const (
	ConditionTrue  ConditionStatus = "True"
	ConditionFalse ConditionStatus = "False"
)

// ConditionSource says who speaks for the game in a condition.
//
// +kubebuilder:validation:Enum=Game;Probe
type ConditionSource string

// The sources whose conditions end with the game's process.
const (
	SourceGame  ConditionSource = "Game"
	SourceProbe ConditionSource = "Probe"
)

// GameServerCondition is one fact about a server.
//
// +structType=atomic
type GameServerCondition struct {
	// Type is the condition's name.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=316
	Type GameServerConditionType `json:"type"`

	// Status is True or False.
	// +required
	Status ConditionStatus `json:"status"`

	// LastProbeTime is when the condition was last written.
	LastProbeTime metav1.Time `json:"lastProbeTime"`

	// LastTransitionTime is when Status last changed.
	LastTransitionTime metav1.Time `json:"lastTransitionTime"`

	// Message is free text, such as a player count.
	Message string `json:"message,omitempty"`

	// Reason is the cause in one word.
	Reason string `json:"reason,omitempty"`

	// Source is set if the game or a probe wrote the condition. A restart of the game resets those.
	Source ConditionSource `json:"source,omitempty"`
}
