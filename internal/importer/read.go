package importer

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/squadron-dev/squadron/internal/documents"
)

// MaxBytes is the most that one source may hold.
const MaxBytes = 16 << 20

// maxNesting bounds lists within lists, each level of which is decoded again.
const maxNesting = 4

// A document is one object, with the part that all kinds share.
type document struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Items    []json.RawMessage `json:"items"`

	json []byte
}

// read returns the objects in a source, with those of lists in their places.
func read(source io.Reader) (objects []document, err error) {
	values, err := documents.Read(source, MaxBytes)
	if err != nil {
		return nil, err
	}
	for i, value := range values {
		if objects, err = unpack(objects, value, metav1.TypeMeta{}, 0); err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	return objects, nil
}

// unpack appends an object, or the members of a list. Those of a FleetList need not state their kind.
func unpack(objects []document, value []byte, implied metav1.TypeMeta, depth int) ([]document, error) {
	d := document{TypeMeta: implied, json: value}
	var err error
	switch {
	case string(value) == "null":
		return objects, nil
	case depth > maxNesting:
		return nil, errors.New("lists are nested too deeply")
	case value[0] == '[':
		d.Kind, err = "List", json.Unmarshal(value, &d.Items)
	case value[0] == '{':
		err = documents.Plain(kjson.UnmarshalCaseSensitivePreserveInts(value, &d))
	default:
		err = fmt.Errorf("%.40s is not a Kubernetes object", value)
	}
	if err != nil {
		return nil, err
	}
	member, isList := strings.CutSuffix(d.Kind, "List")
	if !isList || member != "" && d.Items == nil {
		if d.Kind == "" || d.APIVersion == "" {
			return nil, errors.New("apiVersion and kind are required")
		}
		return append(objects, d), nil
	}
	if implied = (metav1.TypeMeta{}); member != "" {
		implied = metav1.TypeMeta{APIVersion: d.APIVersion, Kind: member}
	}
	for i, item := range d.Items {
		if objects, err = unpack(objects, item, implied, depth+1); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return objects, nil
}
