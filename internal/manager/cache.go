package manager

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// cacheOptions keep the cache to the servers' own Pods and Services, and to the fields that the reconcilers read.
// Nodes have no namespace, so all of them are cached whichever namespaces are given.
func cacheOptions(namespaces []string) (cache.Options, error) {
	watched := map[string]cache.Config{}
	for _, name := range namespaces {
		// To the cache, an empty name would mean every namespace.
		if problems := validation.ValidateNamespaceName(name, false); len(problems) > 0 {
			return cache.Options{}, fmt.Errorf("%q cannot name a namespace: %s", name, strings.Join(problems, "; "))
		}
		watched[name] = cache.Config{}
	}
	ours := cache.ByObject{Label: labels.SelectorFromSet(labels.Set{v1alpha1.RoleLabel: v1alpha1.RoleGameServer})}
	return cache.Options{
		DefaultNamespaces: watched,
		DefaultTransform:  newTrimmer().trim,
		ByObject:          map[client.Object]cache.ByObject{&corev1.Pod{}: ours, &corev1.Service{}: ours},
	}, nil
}
