// Crdpolish finishes the CRDs that controller-gen writes, in the ways that markers cannot express
// for types that are not ours. It rewrites the files that it is given.
package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"strconv"
	"strings"

	apiext "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"
)

// The API server's own date-time check passes forms that Go cannot decode, such as a lower-case z.
const timePattern = `^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$`

// Go decodes a MicroTime only with exactly six decimals.
var microTimePattern = strings.Replace(timePattern, `(\.\d+)?`, `\.\d{6}`, 1)

// Go takes minutes to decode a quantity such as 1e-999999999, and a watch of its kind waits for that.
const quantityPattern = `^[+-]?([0-9]{1,32}(\.[0-9]{0,32})?|\.[0-9]{1,32})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2}(\.[0-9]{0,32})?)?$`

const dnsLabelPattern = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`

const labelValuePattern = `^(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])?$`

func main() {
	for _, path := range os.Args[1:] {
		if err := rewrite(path); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func rewrite(path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var crd struct {
		APIVersion string                              `json:"apiVersion"`
		Kind       string                              `json:"kind"`
		Metadata   json.RawMessage                     `json:"metadata"`
		Spec       apiext.CustomResourceDefinitionSpec `json:"spec"`
	}
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return fmt.Errorf("decoding: %w", err)
	}
	for _, version := range crd.Spec.Versions {
		polish(version.Schema.OpenAPIV3Schema)
	}
	if text, err = yaml.Marshal(crd); err != nil {
		return fmt.Errorf("encoding: %w", err)
	}
	return os.WriteFile(path, append([]byte("---\n"), text...), 0o644)
}

type schema = apiext.JSONSchemaProps

func polish(s *schema) {
	if _, ok := s.Properties["metadata"].Properties["labels"]; ok {
		edit(s, "metadata", polishMetadata)
	}
	if _, ok := s.Properties["spec"].Properties["containers"]; ok {
		polishPodTemplate(s)
		return
	}
	// The API server admits a CEL rule only if the strings that it reads are bounded.
	if s.XIntOrString {
		s.MaxLength = new(int64(16))
	}
	if _, ok := s.Properties["caBundle"]; ok {
		edit(s, "url", func(url *schema) { url.MaxLength = new(int64(2048)) })
	}
	if _, ok := s.Properties["loadBalancerClass"]; ok {
		boundLabelValues(s)
	}
	// These go into the write that drains a server, which must never be refused.
	if _, ok := s.Properties["allocationOverflow"]; ok {
		edit(s, "allocationOverflow", func(marks *schema) {
			boundLabelValues(marks)
			marks.Properties["annotations"].AdditionalProperties.Schema.MaxLength = new(int64(1024))
		})
	}
	keepDecodable(s)
	eachChild(s, polish)
	polishGameState(s)
}

// polishGameState finishes the allocation, counters and lists.
func polishGameState(s *schema) {
	microTime := func(t *schema) { t.Pattern = microTimePattern }
	if _, ok := s.Properties["reservedUntil"]; ok {
		edit(s, "time", microTime)
		edit(s, "reservedUntil", microTime)
		boundLabelValues(s)
		s.Properties["annotations"].AdditionalProperties.Schema.MaxLength = new(int64(validation.TotalAnnotationSizeLimitB))
	}
	if _, ok := s.Properties["lastGameWrite"]; ok {
		edit(s, "lastGameWrite", microTime)
	} else if _, ok := s.Properties["capacity"]; ok {
		// A name with nothing after it is null in YAML, which would drop the counter or the list.
		s.Default = &apiext.JSON{Raw: []byte("{}")}
	}
}

// keepDecodable closes the gaps between what the schema admits and what Go decodes, since one
// object that fails to decode stalls the watch of its whole kind.
func keepDecodable(s *schema) {
	switch s.Format {
	case "date-time":
		s.Pattern = timePattern
	case "int32":
		s.Minimum = cmp.Or(s.Minimum, new(float64(math.MinInt32)))
		s.Maximum = cmp.Or(s.Maximum, new(float64(math.MaxInt32)))
	}
}

func polishMetadata(s *schema) {
	// Manifests written by Go programs carry "creationTimestamp: null".
	s.Properties["creationTimestamp"] = schema{Type: "string", Format: "date-time", Nullable: true}
	boundLabelValues(s)
}

func boundLabelValues(s *schema) {
	labels := s.Properties["labels"].AdditionalProperties.Schema
	labels.MaxLength, labels.Pattern = new(int64(63)), labelValuePattern
}

// polishPodTemplate keeps the template's types, so that a typo is refused, and drops the rest.
// Without descriptions the CRDs fit a client-side apply. As one atomic value, the template costs
// the API server far less to track in each server's managed fields.
func polishPodTemplate(s *schema) {
	eachChild(s, strip)
	s.XMapType = new("atomic")
	s.Required = []string{"spec"}
	edit(s, "spec", func(spec *schema) {
		edit(spec, "containers", func(containers *schema) {
			containers.MinItems, containers.MaxItems = new(int64(1)), new(int64(64))
			container := containers.Items.Schema
			container.Required = append(container.Required, "image")
			edit(container, "name", func(name *schema) { name.Pattern, name.MaxLength = dnsLabelPattern, new(int64(63)) })
			edit(container, "image", func(image *schema) { image.MinLength = new(int64(1)) })
			edit(container, "imagePullPolicy", oneOf("Always", "IfNotPresent", "Never"))
			edit(container, "ports", func(ports *schema) {
				edit(ports.Items.Schema, "containerPort", between(1, math.MaxUint16))
				edit(ports.Items.Schema, "hostPort", between(0, math.MaxUint16))
				edit(ports.Items.Schema, "protocol", oneOf("TCP", "UDP", "SCTP"))
			})
		})
		edit(spec, "dnsPolicy", oneOf("ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"))
		edit(spec, "restartPolicy", oneOf("Always", "OnFailure", "Never"))
	})
}

// strip also drops the list keys, and the defaults that are there for them: Pods allow duplicates
// that a keyed list refuses, and a stored template should stay as it was written.
func strip(s *schema) {
	s.Description, s.Default = "", nil
	s.XListType, s.XListMapKeys, s.XMapType = nil, nil, nil
	if strings.Contains(s.Pattern, "KMGTPE") {
		s.Pattern = quantityPattern
	}
	eachChild(s, strip)
}

func between(least, most float64) func(*schema) {
	return func(s *schema) { s.Minimum, s.Maximum = &least, &most }
}

func oneOf(values ...string) func(*schema) {
	return func(s *schema) {
		for _, value := range values {
			s.Enum = append(s.Enum, apiext.JSON{Raw: []byte(strconv.Quote(value))})
		}
	}
}

func edit(s *schema, property string, change func(*schema)) {
	child := s.Properties[property]
	change(&child)
	s.Properties[property] = child
}

func eachChild(s *schema, change func(*schema)) {
	for name := range s.Properties {
		edit(s, name, change)
	}
	if s.Items != nil {
		change(s.Items.Schema)
	}
	if s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil {
		change(s.AdditionalProperties.Schema)
	}
}
