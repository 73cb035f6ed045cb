package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/squadron-dev/squadron/internal/cli/screen"
	"github.com/squadron-dev/squadron/internal/importer"
)

func (s *session) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import -f FILE",
		Short: "Convert Agones' manifests to Squadron's",
		Long: `Convert Agones' Fleets, GameServers and FleetAutoscalers to Squadron's manifests, on standard output.
It needs no cluster. Whatever is left out, or changes its meaning, is named on standard error.`,
		Example: `  kubectl squad import -f fleet.yaml -f autoscaler.yaml >squad.yaml
  kubectl get fleets,fleetautoscalers -o yaml | kubectl squad import -f -`,
	}
	files := cmd.Flags().StringArrayP("filename", "f", nil, `A YAML or JSON file, or "-" for standard input; may be repeated`)
	strict := cmd.Flags().Bool("strict", false, "Fail if there is any warning")
	cobra.CheckErr(cmd.MarkFlagFilename("filename", "yaml", "yml", "json"))
	s.addFormatFlag(cmd)
	cmd.ValidArgsFunction = cobra.NoFileCompletions
	cmd.Args = arguments(func(_ *cobra.Command, args []string) error {
		if len(args) > 0 || len(*files) == 0 {
			return errors.New(`give each file with -f, or "-f -" for standard input`)
		}
		return nil
	})
	cmd.RunE = func(*cobra.Command, []string) error {
		result, err := s.importFiles(*files)
		for _, note := range result.Notes {
			s.messages.Alert(screen.Yellow, "warning", screen.Clean(note))
		}
		if err != nil {
			return err
		}
		if *strict && len(result.Notes) > 0 {
			return errors.New("there are warnings, so --strict prints nothing")
		}
		return s.printImported(result)
	}
	return cmd
}

func (s *session) importFiles(names []string) (importer.Result, error) {
	sources := make([]importer.Source, len(names))
	for i, name := range names {
		if name == "-" {
			sources[i] = importer.Source{Name: "standard input", Reader: s.in}
			continue
		}
		file, err := os.Open(name)
		if err != nil {
			return importer.Result{}, err
		}
		defer file.Close()
		sources[i] = importer.Source{Name: name, Reader: file}
	}
	return importer.Import(sources...)
}

func (s *session) printImported(result importer.Result) error {
	list := &unstructured.UnstructuredList{}
	list.SetAPIVersion("v1")
	list.SetKind("List")
	for _, object := range result.Objects {
		manifest, err := importer.Manifest(object)
		if err != nil {
			return err
		}
		if namespace := *s.flags.Namespace; namespace != "" {
			manifest.SetNamespace(namespace)
		}
		list.Items = append(list.Items, *manifest)
	}
	switch {
	case s.format == asJSON && len(list.Items) == 1:
		return s.out.JSON(&list.Items[0])
	case s.format == asJSON:
		return s.out.JSON(list)
	}
	for i := range list.Items {
		if err := s.out.YAML(&list.Items[i]); err != nil {
			return fmt.Errorf("printing %s: %w", list.Items[i].GetName(), err)
		}
	}
	return nil
}
