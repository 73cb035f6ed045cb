package sidecar

import (
	"context"
	"fmt"
	"maps"
	"strings"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// maxLabels keeps a game from growing its server past what the API server stores.
const maxLabels = 1000

type markKey struct {
	isLabel bool
	name    string
}

// A mark is the value that the game gave a label or an annotation.
type mark struct {
	value string
	// during is the ID of the allocation that the server had at the time.
	during string
}

// SetLabel sets a label, given its whole key.
func (c *Core) SetLabel(ctx context.Context, key, value string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	if faults := validation.IsValidLabelValue(value); len(faults) > 0 {
		return fmt.Errorf("%w: label value %.80q: %s", ErrInvalid, value, strings.Join(faults, "; "))
	}
	return c.change(ctx, func(origin) error {
		if _, known := c.view.Labels[key]; !known && len(c.view.Labels) >= maxLabels {
			return fmt.Errorf("%w: a server has at most %d labels", ErrInvalid, maxLabels)
		}
		c.changes.marks[markKey{true, key}] = &mark{value, c.storedAllocationID()}
		return nil
	})
}

// SetAnnotation sets an annotation, given its whole key.
func (c *Core) SetAnnotation(ctx context.Context, key, value string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	return c.change(ctx, func(origin) error {
		if err := apivalidation.ValidateAnnotationsSize(with(c.view.EffectiveAnnotations(), key, value)); err != nil {
			return fmt.Errorf("%w: %w", ErrInvalid, err)
		}
		c.changes.marks[markKey{false, key}] = &mark{value, c.storedAllocationID()}
		return nil
	})
}

func checkKey(key string) error {
	if len(validation.IsQualifiedName(key)) > 0 {
		return fmt.Errorf("%w: key %.100q: after its prefix a key has 1 to 59 letters, digits, '-', '_' or '.', and ends in a letter or a digit", ErrInvalid, key)
	}
	return nil
}

// apply also overwrites the value that came with the allocation, which would hide the game's. That of
// a later allocation stands.
func (m *mark) apply(key markKey, server *v1alpha1.GameServer, isOwn func(*v1alpha1.Allocation) bool) {
	var requested map[string]string
	allocation := server.Status.Allocation
	if allocation == nil || allocation.ID != m.during && !isOwn(allocation) {
		allocation = &v1alpha1.Allocation{}
	}
	if key.isLabel {
		server.Labels, requested = with(server.Labels, key.name, m.value), allocation.Labels
	} else {
		server.Annotations, requested = with(server.Annotations, key.name, m.value), allocation.Annotations
	}
	if _, ok := requested[key.name]; ok {
		requested[key.name] = m.value
	}
}

// Metadata is labels and annotations to merge into a server's.
type Metadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// metadataToWrite returns the marks, and those among them that the stored server may lack.
func (c *Core) metadataToWrite() (map[markKey]*mark, Metadata) {
	var patch Metadata
	for key, m := range c.changes.marks {
		stored, missing := c.stored.Annotations, &patch.Annotations
		if key.isLabel {
			stored, missing = c.stored.Labels, &patch.Labels
		}
		if value, ok := stored[key.name]; !ok || value != m.value || c.unsure {
			*missing = with(*missing, key.name, m.value)
		}
	}
	return maps.Clone(c.changes.marks), patch
}

// with sets a key in a map that may be nil.
func with[V any](m map[string]V, key string, value V) map[string]V {
	if m == nil {
		m = map[string]V{}
	}
	m[key] = value
	return m
}
