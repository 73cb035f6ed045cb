package index

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Store holds the cached objects of one kind.
type Store[T client.Object] struct {
	// parts has one entry for each watched namespace, or one for the whole cluster.
	parts   []toolscache.Indexer
	indexes toolscache.Indexers
}

// Get returns nil for an object that the cache lacks.
func (s *Store[T]) Get(key client.ObjectKey) (object T) {
	name := toolscache.NamespacedNameAsObjectName(key).String()
	for _, part := range s.parts {
		if found, ok, _ := part.GetByKey(name); ok { // a store in memory does not fail
			return found.(T)
		}
	}
	return object
}

// All returns the objects of every namespace.
func (s *Store[T]) All() []T {
	return s.gather(toolscache.Indexer.List)
}

// In returns the objects of a namespace.
func (s *Store[T]) In(namespace string) []T { return s.by(toolscache.NamespaceIndex, namespace) }

func (s *Store[T]) by(index, value string) []T {
	return s.gather(func(part toolscache.Indexer) []any {
		found, _ := part.ByIndex(index, value) // it fails only for an index that was never added
		return found
	})
}

func (s *Store[T]) gather(from func(toolscache.Indexer) []any) (all []T) {
	for _, part := range s.parts {
		found := from(part)
		all = slices.Grow(all, len(found))
		for _, object := range found {
			all = append(all, object.(T))
		}
	}
	return all
}

// index files each object under a value, and leaves out those whose value is empty.
func (s *Store[T]) index(name string, value func(T) string) {
	if s.indexes == nil {
		s.indexes = toolscache.Indexers{}
	}
	s.indexes[name] = func(object any) ([]string, error) {
		if v := value(object.(T)); v != "" {
			return []string{v}, nil
		}
		return nil, nil
	}
}

func (s *Store[T]) kind() client.Object {
	return reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T)
}

// adopt takes the informer's store as a part, if it is of this kind.
func (s *Store[T]) adopt(kind runtime.Object, informer toolscache.SharedIndexInformer) {
	if _, ours := kind.(T); ours {
		_ = informer.AddIndexers(s.indexes) // it fails only for an informer that has stopped, or a name used twice
		s.parts = append(s.parts, informer.GetIndexer())
	}
}
