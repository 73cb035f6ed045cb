package manager

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
)

// MinKubernetes is the first version in which native sidecars are stable and Pods can be resized.
const MinKubernetes = "1.33.0"

// checkVersion refuses an older cluster. The chart does too, but kustomize cannot.
func checkVersion(config *rest.Config) error {
	server, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return fmt.Errorf("connecting to the cluster: %w", err)
	}
	info, err := server.ServerVersion()
	if err != nil {
		return fmt.Errorf("connecting to the cluster: %w", err)
	}
	found, err := version.ParseGeneric(info.GitVersion)
	if err != nil {
		return fmt.Errorf("reading the cluster's version: %w", err)
	}
	if found.LessThan(version.MustParseGeneric(MinKubernetes)) {
		return fmt.Errorf("the cluster runs Kubernetes %s, and Squadron needs %s or later", found, MinKubernetes)
	}
	return nil
}
