// Package documents reads the YAML or JSON of a manifest file, and refuses what would cost far more than its size.
package documents

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	yamlv2 "go.yaml.in/yaml/v2"
	yamlv3 "go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"sigs.k8s.io/yaml"
)

// maxDepth is several times the nesting of the deepest manifest.
const maxDepth = 100

var errTooDeep = fmt.Errorf("it is nested more than %d levels deep", maxDepth)

// Read returns each document of a source as JSON. The source may hold limit bytes, a whole number of MiB,
// with its aliases written out.
func Read(source io.Reader, limit int) ([]json.RawMessage, error) {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), int64(limit)+1))
	if err != nil {
		return nil, err
	}
	if len(text) > limit {
		return nil, fmt.Errorf("it is larger than %d MiB", limit>>20)
	}
	// YAML takes neither all of JSON's escapes nor one object after another, as jq prints them.
	var documents []json.RawMessage
	err = each(json.NewDecoder(bytes.NewReader(text)), func(document json.RawMessage) error {
		documents = append(documents, document)
		return nil
	})
	if err != nil {
		if documents, err = fromYAML(text, limit); err != nil {
			return nil, err
		}
	}
	for i, document := range documents {
		if err := checkJSON(document); err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
	}
	return documents, nil
}

// fromYAML reads values with version 2 of the library, as kubectl does. Only version 3 shows the text's own form.
func fromYAML(text []byte, limit int) (documents []json.RawMessage, err error) {
	form := yamlCheck{limit: limit}
	if err := each(yamlv3.NewDecoder(bytes.NewReader(text)), func(node yamlv3.Node) error { return form.check(&node, 0) }); err != nil {
		return nil, err
	}
	err = each(yamlv2.NewDecoder(bytes.NewReader(text)), func(value any) error {
		alone, err := yamlv2.Marshal(value)
		if err == nil {
			alone, err = yaml.YAMLToJSON(alone)
		}
		if err != nil {
			return fmt.Errorf("document %d: %w", len(documents)+1, err)
		}
		documents = append(documents, alone)
		return nil
	})
	return documents, err
}

func each[T any](decoder interface{ Decode(any) error }, take func(T) error) error {
	for {
		var value T
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = take(value)
		}
		if err != nil {
			return err
		}
	}
}
