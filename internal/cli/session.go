package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// A session is one run of the program.
type session struct {
	flags *genericclioptions.ConfigFlags
	in    io.Reader
	// out takes results, and messages everything else.
	out, messages *screen.Screen
	format        format
	dryRun        bool

	// These are set by connect.
	config    *rest.Config
	client    client.Client
	namespace string
}

// A kind is one that commands take by name.
type kind struct {
	name string
	// spellings may come before a name and a slash, as kubectl prints it. The first is the usual one.
	spellings []string
}

var (
	squads  = kind{v1alpha1.SquadKind, []string{"squads", "squad", "sqd"}}
	servers = kind{v1alpha1.GameServerKind, []string{"gameservers", "gameserver", "gs"}}
)

// on completes a command whose first argument names an object.
func (s *session) on(k kind, cmd *cobra.Command, run func(ctx context.Context, name string, rest []string) error) *cobra.Command {
	if cmd.Args == nil {
		cmd.Args = cobra.ExactArgs(1)
	}
	cmd.Args = arguments(cmd.Args)
	cmd.ValidArgsFunction = s.completeNames(k)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		name, err := k.parse(args[0])
		if err == nil {
			err = s.connect()
		}
		if err != nil {
			return err
		}
		return run(cmd.Context(), name, args[1:])
	}
	s.addFormatFlag(cmd)
	return cmd
}

func (k kind) parse(arg string) (string, error) {
	name := arg
	if prefix, rest, ok := strings.Cut(arg, "/"); ok {
		if prefix = strings.TrimSuffix(strings.ToLower(prefix), "."+v1alpha1.SchemeGroupVersion.Group); slices.Contains(k.spellings, prefix) {
			name = rest
		}
	}
	if len(validation.IsDNS1123Subdomain(name)) > 0 || len(name) > validation.LabelValueMaxLength {
		return "", fmt.Errorf("%.80q cannot be the name of a %s\nList them with: kubectl get %s", arg, k.name, k.spellings[0])
	}
	return name, nil
}

func (s *session) connect() (err error) {
	if s.config, err = s.flags.ToRESTConfig(); err != nil {
		return fmt.Errorf("reading the kubeconfig: %w", err)
	}
	if s.namespace, _, err = s.flags.ToRawKubeConfigLoader().Namespace(); err != nil {
		return fmt.Errorf("reading the kubeconfig: %w", err)
	}
	s.config.QPS, s.config.WarningHandlerWithContext = -1, warnings{s.messages}
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	// The kinds are known, so no time goes on discovery.
	mapper := meta.NewDefaultRESTMapper(nil)
	for known := range scheme.AllKnownTypes() {
		mapper.Add(known, meta.RESTScopeNamespace)
	}
	mapper.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	s.client, err = client.New(s.config, client.Options{Scheme: scheme, Mapper: mapper, FieldOwner: "kubectl-squad", DryRun: &s.dryRun})
	return err
}

type warnings struct{ to *screen.Screen }

func (w warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	w.to.Alert(screen.Yellow, "warning", text)
}

func (s *session) get(ctx context.Context, k kind, name string, into client.Object) error {
	err := s.client.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: name}, into)
	switch {
	case !apierrors.IsNotFound(err):
		return err
	case apierrors.IsUnexpectedServerError(err):
		return errors.New("this cluster does not know Squadron's kinds\nInstall Squadron, or choose another cluster with --context")
	default:
		return fmt.Errorf("%w in namespace %s\nList them with: %s", err, s.namespace, s.kubectl("get", k.spellings[0]))
	}
}

func (s *session) squad(ctx context.Context, name string) (*v1alpha1.Squad, error) {
	squad := &v1alpha1.Squad{}
	return squad, s.get(ctx, squads, name, squad)
}

func (s *session) server(ctx context.Context, name string) (*v1alpha1.GameServer, error) {
	server := &v1alpha1.GameServer{}
	return server, s.get(ctx, servers, name, server)
}

func (s *session) revisions(ctx context.Context, squad *v1alpha1.Squad) ([]report.Revision, error) {
	var sets v1alpha1.GameServerSetList
	err := s.client.List(ctx, &sets, client.InNamespace(squad.Namespace), client.MatchingLabels{v1alpha1.SquadLabel: squad.Name})
	return report.Revisions(squad, sets.Items), err
}

// fromCache has the API server list from its memory. From etcd it decodes every server of the namespace to
// find those that match, which takes seconds. The usual version "0" would have it ignore a limit.
func fromCache() client.ListOption {
	return &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "1", ResourceVersionMatch: metav1.ResourceVersionMatchNotOlderThan}}
}
