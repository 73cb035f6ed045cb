package screen

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"

	"sigs.k8s.io/yaml"
)

// JSON prints a value for programs.
func (s *Screen) JSON(value any) error {
	var text, safe strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "    ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	// The encoder leaves the C1 controls, which some terminals obey.
	for _, r := range text.String() {
		if r == '\n' || unicode.IsGraphic(r) || r > 0xffff {
			safe.WriteRune(r)
		} else {
			fmt.Fprintf(&safe, `\u%04x`, r)
		}
	}
	_, err := fmt.Fprint(s.Out, safe.String())
	return err
}

// YAML prints a value as the next document of a stream.
func (s *Screen) YAML(value any) error {
	// yaml.Marshal goes through JSON too, and fails on the controls that it leaves bare.
	var escaped strings.Builder
	if err := (&Screen{Out: &escaped}).JSON(value); err != nil {
		return err
	}
	text, err := yaml.JSONToYAML([]byte(escaped.String()))
	if err != nil {
		return err
	}
	if s.documents++; s.documents > 1 {
		text = append([]byte("---\n"), text...)
	}
	_, err = s.Out.Write(text)
	return err
}
