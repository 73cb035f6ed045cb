package local

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kjson "sigs.k8s.io/json"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/documents"
)

// manifest is a GameServer of either API. The two agree on most of what a game sees, and the fields
// here cover the rest. Those that are raw are accepted and play no part without a cluster.
type manifest struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     struct {
		plainSpec
		// These hide the embedded fields of the same names.
		Counters map[string]counter `json:"counters"`
		Lists    map[string]list    `json:"lists"`
		Ports    []struct {
			v1alpha1.GameServerPort
			Range string `json:"range"`
		} `json:"ports"`
		Eviction json.RawMessage `json:"eviction"`
	} `json:"spec"`
	Status struct {
		plainStatus
		Counters map[string]counter `json:"counters"`
		Lists    map[string]list    `json:"lists"`
		Ports    []agones.Port      `json:"ports"`
		Players  *struct {
			Capacity int64    `json:"capacity"`
			Count    int64    `json:"count"`
			IDs      []string `json:"ids"`
		} `json:"players"`
		ReservedUntil     *metav1.Time    `json:"reservedUntil"`
		Addresses         json.RawMessage `json:"addresses"`
		Eviction          json.RawMessage `json:"eviction"`
		ImmutableReplicas json.RawMessage `json:"immutableReplicas"`
	} `json:"status"`
}

// These have no decoders of their own, which would let a misspelt field pass.
type (
	plainSpec   v1alpha1.GameServerSpec
	plainStatus v1alpha1.GameServerStatus
)

// counter and list tell an absent capacity from 0, since no API server fills in the default.
type counter struct {
	v1alpha1.CounterStatus
	Capacity *int64 `json:"capacity"`
}

type list struct {
	v1alpha1.ListStatus
	Capacity *int64 `json:"capacity"`
}

// parse reads the one GameServer among the documents of a YAML or JSON file.
func parse(text []byte) (*manifest, error) {
	all, err := documents.Read(bytes.NewReader(text), maxFileBytes)
	if err != nil {
		return nil, err
	}
	var found *manifest
	for _, document := range all {
		m, err := parseDocument(document)
		switch {
		case err != nil:
			return nil, err
		case m != nil && found != nil:
			return nil, errors.New("there is more than one GameServer")
		case m != nil:
			found = m
		}
	}
	if found == nil {
		return nil, errors.New(`there is no document with "kind: GameServer"`)
	}
	return found, nil
}

// parseDocument returns nil for an object of another kind.
func parseDocument(data []byte) (*manifest, error) {
	m := &manifest{}
	if err := kjson.UnmarshalCaseSensitivePreserveInts(data, &m.TypeMeta); err != nil {
		return nil, fmt.Errorf("this is not a Kubernetes object: %w", err)
	}
	if m.Kind != "GameServer" {
		return nil, nil
	}
	unknown, err := kjson.UnmarshalStrict(data, m)
	return m, errors.Join(append(unknown, documents.Plain(err))...)
}
