package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"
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
func read(source io.Reader) ([]document, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if err != nil {
		return nil, err
	}
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB; import it in parts", MaxBytes>>20)
	}
	// YAML takes neither all of JSON's escapes nor one object after another, as jq prints them.
	values, err := decodeAll[json.RawMessage](json.NewDecoder(bytes.NewReader(text)))
	if err != nil {
		if values, err = fromYAML(text); err != nil {
			return nil, err
		}
	}
	var documents []document
	for i, value := range values {
		if documents, err = unpack(documents, value, metav1.TypeMeta{}, 0); err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	return documents, nil
}

func fromYAML(text []byte) ([]json.RawMessage, error) {
	// Version 2 reads values as kubectl does. Only version 3 can refuse a repeated key, which is how a
	// forgotten "---" shows, and yet allow one that overrides a merge.
	if _, err := decodeAll[any](yamlv3.NewDecoder(bytes.NewReader(text))); err != nil {
		return nil, err
	}
	values, err := decodeAll[any](yamlv2.NewDecoder(bytes.NewReader(text)))
	if err != nil {
		return nil, err
	}
	converted := make([]json.RawMessage, len(values))
	for i, value := range values {
		alone, err := yamlv2.Marshal(value)
		if err == nil {
			converted[i], err = yaml.YAMLToJSON(alone)
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	return converted, nil
}

func decodeAll[T any](decoder interface{ Decode(any) error }) (values []T, err error) {
	for {
		var value T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			return values, nil
		} else if err != nil {
			return nil, err
		}
		values = append(values, value)
	}
}

// unpack appends an object, or the members of a list. Those of a FleetList need not state their kind.
func unpack(documents []document, value []byte, implied metav1.TypeMeta, depth int) ([]document, error) {
	d := document{TypeMeta: implied, json: value}
	var err error
	switch {
	case string(value) == "null":
		return documents, nil
	case depth > maxNesting:
		return nil, errors.New("lists are nested too deeply")
	case value[0] == '[':
		d.Kind, err = "List", json.Unmarshal(value, &d.Items)
	case value[0] == '{':
		var repeated []error
		repeated, err = kjson.UnmarshalStrict(value, new(any), kjson.DisallowDuplicateFields)
		err = errors.Join(append(repeated, err, plain(kjson.UnmarshalCaseSensitivePreserveInts(value, &d)))...)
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
		return append(documents, d), nil
	}
	if implied = (metav1.TypeMeta{}); member != "" {
		implied = metav1.TypeMeta{APIVersion: d.APIVersion, Kind: member}
	}
	for i, item := range d.Items {
		if documents, err = unpack(documents, item, implied, depth+1); err != nil {
			return nil, fmt.Errorf("item %d: %w", i+1, err)
		}
	}
	return documents, nil
}

// plain words a value of the wrong type without the names of Go's.
func plain(err error) error {
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := map[string]string{"struct": "an object", "map": "an object", "slice": "a list", "string": "text in quotes", "bool": "true or false"}[mismatch.Type.Kind().String()]
	if wanted == "" {
		wanted = "a whole number that fits " + mismatch.Type.Kind().String()
	}
	return fmt.Errorf("%s: found %s, where %s belongs", mismatch.Field, mismatch.Value, wanted)
}
