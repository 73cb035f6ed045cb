package v1alpha1

// KeyPrefix starts every label and annotation of this API.
const KeyPrefix = "carrier.ocgi.dev/"

// Labels that Squadron writes.
const (
	// SquadLabel names the Squad of a set, a server or a Pod.
	SquadLabel = KeyPrefix + "squad"
	// GameServerSetLabel names the set of a server or a Pod.
	GameServerSetLabel = KeyPrefix + "gameserverset"
	// GameServerLabel names the server of a Pod.
	GameServerLabel = KeyPrefix + "gameserver"
	// RoleLabel is RoleGameServer on every server's Pod.
	RoleLabel = KeyPrefix + "role"
	// RoleGameServer is the value of RoleLabel.
	RoleGameServer = "gameserver"
	// TemplateHashLabel tells a Squad's templates apart, on sets, servers and Pods.
	TemplateHashLabel = KeyPrefix + "gameserver-template-hash"
)

// Annotations that users write.
const (
	// DeletionCostAnnotation is an integer on a server. Scale-down takes the lowest first.
	DeletionCostAnnotation = KeyPrefix + "gs-deletion-cost"
	// SDKDeletionCostAnnotation is DeletionCostAnnotation as a game sets it, through an SDK.
	SDKDeletionCostAnnotation = KeyPrefix + "sdk-gs-deletion-cost"
	// WebhookConfigAnnotation names the WebhookConfiguration that probes a server's gates.
	WebhookConfigAnnotation = KeyPrefix + "webhook-config-name"
	// ExternalNetworkAnnotation, with any value, adds the readiness gate LoadBalancerReadyGate.
	ExternalNetworkAnnotation = KeyPrefix + "external-network-type"
	// PromoteAnnotation moves a Squad's rollout on by one step each time that its value changes.
	PromoteAnnotation = KeyPrefix + "promote"
	// PromoteFullAnnotation sends a Squad's rollout all the way when its value changes.
	PromoteFullAnnotation = KeyPrefix + "promote-full"
	// RetryAnnotation starts a Squad's aborted rollout again when its value changes.
	RetryAnnotation = KeyPrefix + "retry"
)

// Annotations that Squadron writes.
const (
	// RevisionAnnotation numbers a Squad's sets from 1. On the Squad it is the current number.
	RevisionAnnotation = KeyPrefix + "revision"
	// DesiredReplicasAnnotation, on a set, is the Squad's replicas when the set was last sized.
	DesiredReplicasAnnotation = KeyPrefix + "desired-replicas"
	// MaxReplicasAnnotation is DesiredReplicasAnnotation plus the surge.
	MaxReplicasAnnotation = KeyPrefix + "max-replicas"
	// InplaceUpdatedAnnotation is "true" on a server that has been updated in place.
	InplaceUpdatedAnnotation = KeyPrefix + "inplace-updated"
	// CopiedAllocationAnnotation is the ID of the last allocation whose labels and annotations were
	// copied to the server's own.
	CopiedAllocationAnnotation = KeyPrefix + "copied-allocation"
	// FenceAnnotation is changed on a server to rule out a write that a stalled manager may still make.
	FenceAnnotation = KeyPrefix + "fence"
)

// LoadBalancerReadyGate is the readiness gate that a load balancer's controller sets.
const LoadBalancerReadyGate = "externalnetwork.ocgi.dev/lb-ready"

// SDKReadyGate is the condition that Ready sets in Agones' SDK. List it as a readiness gate.
const SDKReadyGate = KeyPrefix + "ready"

// The prefixes of the labels and annotations that a game sets, by SDK.
const (
	CarrierSDKPrefix = KeyPrefix + "sdk-"
	AgonesSDKPrefix  = "agones.dev/sdk-"
)

// DefaultGameContainer names the game's container in a Pod that has several.
const DefaultGameContainer = "server"
