package metrics

import (
	"maps"
	"slices"
	"sync"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A mirror points to the cache's own objects of a kind. Listing the cache would copy each, at every scrape.
type mirror[T client.Object] struct {
	// These are optional. They are called in order, once the mirror shows the change.
	added, removed func(client.ObjectKey)
	changed        func(was, is T)

	mu      sync.RWMutex
	objects map[client.ObjectKey]T
}

func (m *mirror[T]) put(object T) {
	key := client.ObjectKeyFromObject(object)
	m.mu.Lock()
	if m.objects == nil {
		m.objects = map[client.ObjectKey]T{}
	}
	was, known := m.objects[key]
	m.objects[key] = object
	m.mu.Unlock()
	switch {
	case !known && m.added != nil:
		m.added(key)
	case known && m.changed != nil && was.GetUID() == object.GetUID():
		m.changed(was, object)
	}
}

func (m *mirror[T]) remove(object T) {
	key := client.ObjectKeyFromObject(object)
	m.mu.Lock()
	delete(m.objects, key)
	m.mu.Unlock()
	if m.removed != nil {
		m.removed(key)
	}
}

// whileHeld calls do if the object is there, keeps it there meanwhile, and reports whether it was.
func (m *mirror[T]) whileHeld(key client.ObjectKey, do func()) bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	_, held := m.objects[key]
	if held {
		do()
	}
	return held
}

func (m *mirror[T]) snapshot() map[client.ObjectKey]T {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return maps.Clone(m.objects)
}

func (m *mirror[T]) values() []T {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return slices.AppendSeq(make([]T, 0, len(m.objects)), maps.Values(m.objects))
}
