package cli

import (
	"errors"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A format is the value of --output. Empty means text for people.
type format string

const (
	asJSON format = "json"
	asYAML format = "yaml"
)

func (f *format) String() string { return string(*f) }
func (*format) Type() string     { return "json|yaml" }

func (f *format) Set(value string) error {
	if *f = format(value); *f != asJSON && *f != asYAML {
		return errors.New("it must be json or yaml")
	}
	return nil
}

func (s *session) addFormatFlag(cmd *cobra.Command) {
	cmd.Flags().VarP(&s.format, "output", "o", "Print the result for programs")
	complete(cmd, "output", cobra.FixedCompletions([]string{string(asJSON), string(asYAML)}, cobra.ShellCompDirectiveNoFileComp))
}

// print prints the value if --output asks for that, and otherwise calls forPeople.
func (s *session) print(value any, forPeople func()) error {
	switch s.format {
	case asJSON:
		return s.out.JSON(value)
	case asYAML:
		return s.out.YAML(value)
	default:
		forPeople()
		return nil
	}
}

// printObject is print for an object from the API server, as kubectl would show it.
func (s *session) printObject(k kind, object client.Object, forPeople func()) error {
	object.GetObjectKind().SetGroupVersionKind(v1alpha1.SchemeGroupVersion.WithKind(k.name))
	object.SetManagedFields(nil)
	return s.print(object, forPeople)
}
