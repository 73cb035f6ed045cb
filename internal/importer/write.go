package importer

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
)

// Manifest is an object as a person would write it: with no status, and none of the empty fields that
// Go's types add.
func Manifest(object runtime.Object) (*unstructured.Unstructured, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(object)
	if err != nil {
		return nil, err
	}
	delete(fields, "status")
	tidy(fields)
	return &unstructured.Unstructured{Object: fields}, nil
}

// tidy leaves other empty objects, since some have a meaning: health, emptyDir, a selector.
func tidy(value any) {
	switch value := value.(type) {
	case []any:
		for _, member := range value {
			tidy(member)
		}
	case map[string]any:
		for key, member := range value {
			tidy(member)
			inner, isObject := member.(map[string]any)
			if member == nil || isObject && len(inner) == 0 && (key == "metadata" || key == "resources" || key == "strategy") {
				delete(value, key)
			}
		}
	}
}
