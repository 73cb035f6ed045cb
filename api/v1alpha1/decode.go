package v1alpha1

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// UnmarshalJSON records in TemplateError, and does not return, a failure to decode the Pod template.
// The schema admits values that Go refuses, such as the quantity 1e1.5, and a list or a watch fails
// as a unit: one such object would otherwise stall its whole kind, in every namespace.
func (s *GameServerSpec) UnmarshalJSON(data []byte) error {
	type plain GameServerSpec
	*s = GameServerSpec{}
	cause := kjson.Unmarshal(data, (*plain)(s))
	if cause == nil {
		return nil
	}
	var rest struct {
		plain
		Template json.RawMessage `json:"template"`
	}
	if err := kjson.Unmarshal(data, &rest); err != nil {
		return err
	}
	*s = GameServerSpec(rest.plain)
	s.Template, s.TemplateError = corev1.PodTemplateSpec{}, "the Pod template cannot be read: "+cause.Error()
	return nil
}
