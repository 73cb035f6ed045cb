package cli

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// completionTimeout keeps a cluster that is away from freezing the shell.
const completionTimeout = 5 * time.Second

func complete(cmd *cobra.Command, flag string, with cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, with)) // it fails only for a flag that does not exist
}

// offer completes with those of the candidates that start as typed. A failure gives none.
func (s *session) offer(cmd *cobra.Command, typed string, candidates func(context.Context) []string) (fits []string, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	if s.connect() == nil {
		for _, candidate := range candidates(ctx) {
			if strings.HasPrefix(candidate, typed) {
				fits = append(fits, screen.Clean(candidate))
			}
		}
	}
	return fits, cobra.ShellCompDirectiveNoFileComp
}

func (s *session) names(ctx context.Context, kind schema.GroupVersionKind) (names []string) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind)
	_ = s.client.List(ctx, &list, client.InNamespace(s.namespace), fromCache()) // a shell has nowhere to show an error
	for _, item := range list.Items {
		names = append(names, item.Name)
	}
	return names
}

func (s *session) completeNames(k kind) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return s.offer(cmd, typed, func(ctx context.Context) []string { return s.names(ctx, v1alpha1.SchemeGroupVersion.WithKind(k.name)) })
	}
}

func (s *session) completeNamespaces(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return s.offer(cmd, typed, func(ctx context.Context) []string {
		return s.names(ctx, corev1.SchemeGroupVersion.WithKind("Namespace"))
	})
}

func (s *session) completeContexts(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	return s.offer(cmd, typed, func(context.Context) []string {
		config, _ := s.flags.ToRawKubeConfigLoader().RawConfig() // connect has read it already
		return slices.Sorted(maps.Keys(config.Contexts))
	})
}
