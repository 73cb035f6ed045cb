// Package cli is "kubectl squad".
package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"

	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// Run runs one command line, and returns its exit code.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	s := &session{flags: genericclioptions.NewConfigFlags(true), in: streams.In, out: screen.New(streams.Out), messages: screen.New(streams.ErrOut)}
	root := s.root()
	root.SetArgs(append([]string{}, args...)) // nil would mean the process's own
	root.SetOut(streams.Out)
	root.SetErr(streams.ErrOut)
	err := root.ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case ctx.Err() != nil && errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	s.messages.Alert(screen.Red, "error", s.explain(err))
	switch exit, ok := errors.AsType[exitError](err); {
	case ok:
		return exit.code
	case ctx.Err() != nil:
		return exitInterrupted
	default:
		return exitFailed
	}
}

func (s *session) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-squad",
		Short:         "Operate Squadron's fleets of game servers",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl squad"},
		SilenceErrors: true, SilenceUsage: true,
	}
	s.flags.CacheDir = nil // nothing is discovered, so nothing is cached
	s.flags.AddFlags(root.PersistentFlags())
	complete(root, "namespace", s.completeNamespaces)
	complete(root, "context", s.completeContexts)
	root.SetFlagErrorFunc(misuse)
	// As in kubectl, the many flags that all commands share have a page of their own.
	root.SetUsageTemplate(usage)
	root.AddCommand(&cobra.Command{
		Use: "options", Short: "List the flags that every command takes, such as --namespace", Args: cobra.NoArgs,
		Run: func(cmd *cobra.Command, _ []string) { cmd.Print(root.PersistentFlags().FlagUsages()) },
	})
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Look:", []*cobra.Command{s.status(), s.history(), s.why()}},
		{"Release:", []*cobra.Command{s.set(), s.restart(), s.promote(), s.pause(), s.resume(), s.retry(), s.undo()}},
		{"Servers:", []*cobra.Command{s.allocate(), s.drain()}},
		{"Migrate:", []*cobra.Command{s.importCommand()}},
	} {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	return root
}

const usage = `Usage:
  {{if .HasAvailableSubCommands}}{{.CommandPath}} COMMAND{{else}}{{.UseLine}}{{end}}
{{- if .HasExample}}

Examples:
{{.Example}}{{end}}
{{- range $group := .Groups}}

{{.Title}}{{range $.Commands}}{{if eq .GroupID $group.ID}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if .HasAvailableSubCommands}}

{{if .Groups}}Other:{{else}}Commands:{{end}}{{range .Commands}}{{if and (not .GroupID) .IsAvailableCommand}}
  {{rpad .Name .NamePadding}} {{.Short}}{{end}}{{end}}{{end}}
{{- if .LocalNonPersistentFlags.HasAvailableFlags}}

Flags:
{{.LocalNonPersistentFlags.FlagUsagesWrapped 100 | trimTrailingWhitespaces}}{{end}}

"kubectl squad options" lists the flags that every command takes, such as --namespace.
`

func misuse(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee: %s --help", err, cmd.UseLine(), cmd.CommandPath())
}

// arguments has a wrong number of arguments answered with the usage.
func arguments(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return misuse(cmd, err)
		}
		return nil
	}
}
