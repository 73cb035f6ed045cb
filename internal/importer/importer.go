// Package importer turns Agones' manifests into Squadron's, keeping their meaning. It needs no cluster.
package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	kjson "sigs.k8s.io/json"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/documents"
)

// A Source is a stream of YAML or JSON manifests.
type Source struct {
	Name string
	io.Reader
}

// Result is what the sources came to.
type Result struct {
	// Objects are in the order of the input.
	Objects []runtime.Object
	// Notes name everything that was left out, or that now means something else.
	Notes []string
}

// Import converts every Fleet, GameServer and FleetAutoscaler. If any cannot be converted there are no
// objects, since half of a deployment is not safe to apply.
func Import(sources ...Source) (Result, error) {
	var all []*conversion
	for _, source := range sources {
		documents, err := read(source)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", source.Name, err)
		}
		for _, d := range documents {
			all = append(all, &conversion{document: d, source: source.Name})
		}
	}
	// Autoscalers go second, since one may need the size of a Fleet that comes after it.
	sizes := map[types.NamespacedName]int32{}
	for _, c := range all {
		if c.Kind != autoscalerKind {
			c.convert(sizes)
		}
	}
	var result Result
	var faults []error
	for _, c := range all {
		if c.Kind == autoscalerKind {
			c.convert(sizes)
		}
		if c.object != nil {
			result.Objects = append(result.Objects, c.object)
		}
		result.Notes, faults = append(result.Notes, c.notes...), append(faults, c.faults...)
	}
	if len(faults) == 0 && len(result.Objects) == 0 {
		faults = append(faults, errors.New("the input has no Fleet, GameServer or FleetAutoscaler to import"))
	}
	if len(faults) > 0 {
		result.Objects = nil
	}
	return result, errors.Join(faults...)
}

const (
	fleetKind      = "Fleet"
	autoscalerKind = "FleetAutoscaler"
)

// A conversion is the work on one object.
type conversion struct {
	document
	source string

	object runtime.Object
	notes  []string
	faults []error
}

func (c *conversion) convert(sizes map[types.NamespacedName]int32) {
	switch c.APIVersion + " " + c.Kind {
	case "agones.dev/v1 " + fleetKind:
		if in, ok := decode[fleetSpec](c); ok {
			c.object = c.squad(in)
			sizes[types.NamespacedName{Namespace: in.Metadata.Namespace, Name: in.Metadata.Name}] = in.Spec.Replicas
		}
	case "agones.dev/v1 " + v1alpha1.GameServerKind:
		if owner := metav1.GetControllerOfNoCopy(&c.Metadata); owner != nil && owner.Kind == v1alpha1.GameServerSetKind {
			c.note("", "left out: it belongs to GameServerSet %s, so import its Fleet", owner.Name)
		} else if in, ok := decode[serverSpec](c); ok {
			c.object = c.server(in)
		}
	case "autoscaling.agones.dev/v1 " + autoscalerKind:
		if in, ok := decode[autoscalerSpec](c); ok {
			c.object = c.autoscaler(in, sizes)
		}
	case "agones.dev/v1 " + v1alpha1.GameServerSetKind:
		c.note("", "left out: a Squad makes its own sets, so import the Fleet")
	case "allocation.agones.dev/v1 GameServerAllocation":
		c.note("", "left out: Squadron has no such resource, so send the request to its allocator")
	default:
		if strings.Contains(c.APIVersion, "agones.dev") && !strings.HasPrefix(c.APIVersion, "multicluster.") {
			c.fail("", "%s has no such kind; Fleet and GameServer are in agones.dev/v1, and FleetAutoscaler in autoscaling.agones.dev/v1", c.APIVersion)
		} else {
			c.note("", "left out: only Agones' Fleets, GameServers and FleetAutoscalers are imported, and this is of %s", c.APIVersion)
		}
	}
}

// manifest is an object of Agones.
type manifest[Spec any] struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     Spec              `json:"spec"`
	Status   json.RawMessage   `json:"status"`
}

// mostStrictErrors is where the decoder stops collecting.
const mostStrictErrors = 100

func decode[Spec any](c *conversion) (*manifest[Spec], bool) {
	in := &manifest[Spec]{}
	unknown, err := kjson.UnmarshalStrict(c.json, in, kjson.DisallowUnknownFields)
	if err != nil {
		c.fail("", "%s", documents.Plain(err))
		return nil, false
	}
	for _, field := range unknown {
		c.note("", "%v is left out", field)
	}
	if len(unknown) >= mostStrictErrors {
		c.fail("", "there are too many unknown fields to name")
	}
	return in, true
}

func (c *conversion) note(field, format string, args ...any) {
	c.notes = append(c.notes, c.at(field)+fmt.Sprintf(format, args...))
}

func (c *conversion) fail(field, format string, args ...any) {
	c.faults = append(c.faults, errors.New(c.at(field)+fmt.Sprintf(format, args...)))
}

func (c *conversion) at(field string) string {
	place := fmt.Sprintf("%s: %s %s: ", c.source, c.Kind, cmp.Or(c.Metadata.Name, c.Metadata.GenerateName, "without a name"))
	if field != "" {
		place += field + ": "
	}
	return place
}

func typeOf(kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: kind}
}
