package v1alpha1

import (
	"encoding/json"
	"math"

	corev1 "k8s.io/api/core/v1"
	kjson "k8s.io/apimachinery/pkg/util/json"
)

// The schema admits values that Go refuses, and a list or a watch fails as a unit: one such object
// would stall its whole kind, in every namespace. These decoders take all that the schema admits.

// UnmarshalJSON records in TemplateError, and does not return, a failure to decode the Pod template,
// as for the quantity 1e1.5.
func (s *GameServerSpec) UnmarshalJSON(data []byte) error {
	type plain GameServerSpec
	*s = GameServerSpec{}
	cause := decodeWhole(data, (*plain)(s))
	if cause == nil {
		return nil
	}
	var rest struct {
		plain
		Template json.RawMessage `json:"template"`
	}
	if err := decodeWhole(data, &rest); err != nil {
		return err
	}
	*s = GameServerSpec(rest.plain)
	s.Template, s.TemplateError = corev1.PodTemplateSpec{}, "the Pod template cannot be read: "+cause.Error()
	return nil
}

// UnmarshalJSON reads numbers as the API server does.
func (s *GameServerStatus) UnmarshalJSON(data []byte) error {
	type plain GameServerStatus
	return decodeWhole(data, (*plain)(s))
}

// UnmarshalJSON reads numbers as the API server does.
func (s *GameServerSet) UnmarshalJSON(data []byte) error {
	type plain GameServerSet
	return decodeWhole(data, (*plain)(s))
}

// UnmarshalJSON reads numbers as the API server does.
func (s *Squad) UnmarshalJSON(data []byte) error {
	type plain Squad
	return decodeWhole(data, (*plain)(s))
}

// UnmarshalJSON reads numbers as the API server does.
func (a *SquadAutoscaler) UnmarshalJSON(data []byte) error {
	type plain SquadAutoscaler
	return decodeWhole(data, (*plain)(a))
}

// UnmarshalJSON reads numbers as the API server does.
func (c *WebhookConfiguration) UnmarshalJSON(data []byte) error {
	type plain WebhookConfiguration
	return decodeWhole(data, (*plain)(c))
}

// decodeWhole decodes a value whose numbers are all integers. For one of those the API server takes, and
// stores as it is, any number within a billionth part of a whole one, such as a script's 110.00000000000001.
func decodeWhole[T any](data []byte, into *T) error {
	err := kjson.Unmarshal(data, into)
	var value any
	if err == nil || kjson.Unmarshal(data, &value) != nil {
		return err
	}
	if data, err = json.Marshal(rounded(value)); err != nil {
		return err
	}
	return kjson.Unmarshal(data, into)
}

func rounded(value any) any {
	switch value := value.(type) {
	case float64:
		// This is wider than the API server's margin, so that none of its numbers is missed.
		if whole := math.Round(value); math.Abs(value-whole) <= 1e-8*max(1, math.Abs(whole)) {
			return whole
		}
	case []any:
		for i, member := range value {
			value[i] = rounded(member)
		}
	case map[string]any:
		for key, member := range value {
			value[key] = rounded(member)
		}
	}
	return value
}
