// Package v1alpha1 holds the types of the carrier.ocgi.dev API, and the few predicates that all
// parts of Squadron share.
//
// Go clients of this API send null or "" for unset fields that have no omitempty, so fields are
// optional unless marked.
//
// +kubebuilder:object:generate=true
// +kubebuilder:validation:Optional
// +groupName=carrier.ocgi.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

var (
	// SchemeGroupVersion is the group and version of these types.
	SchemeGroupVersion = schema.GroupVersion{Group: "carrier.ocgi.dev", Version: "v1alpha1"}

	// SchemeBuilder registers these types.
	SchemeBuilder = runtime.NewSchemeBuilder(func(scheme *runtime.Scheme) error {
		scheme.AddKnownTypes(SchemeGroupVersion,
			&Squad{}, &SquadList{},
			&GameServerSet{}, &GameServerSetList{},
			&GameServer{}, &GameServerList{},
			&WebhookConfiguration{}, &WebhookConfigurationList{},
			&SquadAutoscaler{}, &SquadAutoscalerList{},
		)
		metav1.AddToGroupVersion(scheme, SchemeGroupVersion)
		return nil
	})

	// AddToScheme adds these types to a scheme.
	AddToScheme = SchemeBuilder.AddToScheme
)

// Kind qualifies a kind with this API's group.
func Kind(kind string) schema.GroupKind {
	return SchemeGroupVersion.WithKind(kind).GroupKind()
}

// Resource qualifies a resource with this API's group.
func Resource(resource string) schema.GroupResource {
	return SchemeGroupVersion.WithResource(resource).GroupResource()
}

// The kinds that own others.
const (
	SquadKind         = "Squad"
	GameServerSetKind = "GameServerSet"
	GameServerKind    = "GameServer"
)
