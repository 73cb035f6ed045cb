package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/distribution/reference"
	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
)

func (s *session) set() *cobra.Command {
	cmd := &cobra.Command{
		Use: "set", Short: "Change a Squad's images, or its threshold", Args: arguments(cobra.NoArgs),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return misuse(cmd, errors.New("say what to set: image or threshold"))
		},
	}
	cmd.AddCommand(s.setImage(), s.setThreshold())
	return cmd
}

func (s *session) setImage() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "image NAME [CONTAINER=]IMAGE...",
		Short: "Roll out new images",
		Long:  "Roll out new images. An image with no container is for the game's.",
		Example: `  kubectl squad set image arena my-game:2
  kubectl squad set image arena server=my-game:2 logger=my-logger:7`,
		Args: cobra.MinimumNArgs(2),
	}
	return s.editing(cmd, func(_ context.Context, squad *v1alpha1.Squad, args []string) (change, error) {
		if err := s.checkTemplate(squad); err != nil {
			return change{}, err
		}
		return imageChange(&squad.Spec.Template.Spec, args)
	})
}

// An operation is a step of a JSON patch. A merge patch would write back every container as it was read.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value string `json:"value"`
}

func imageChange(spec *v1alpha1.GameServerSpec, args []string) (change, error) {
	var operations []operation
	var done []string
	given := map[string]bool{}
	for _, arg := range args {
		name, image, isNamed := strings.Cut(arg, "=")
		if !isNamed {
			name, image = spec.GameContainer(), arg
		}
		if _, err := reference.ParseNormalizedNamed(image); err != nil {
			return change{}, fmt.Errorf("%.200q is not the name of an image: %w", image, err)
		}
		if given[name] {
			return change{}, fmt.Errorf("container %s is given two images\nName each image's container, as in CONTAINER=IMAGE", name)
		}
		given[name] = true
		container, path, err := findContainer(&spec.Template.Spec, name)
		if err != nil {
			return change{}, err
		}
		if container.Image != image {
			operations = append(operations, operation{"test", path + "/name", name}, operation{"add", path + "/image", image})
			done = append(done, name+"="+image)
		}
	}
	if len(operations) == 0 {
		return change{done: "unchanged: it has that image already"}, nil
	}
	data, err := json.Marshal(operations)
	return change{client.RawPatch(types.JSONPatchType, data), "image set: " + strings.Join(done, " ")}, err
}

func findContainer(spec *corev1.PodSpec, name string) (*corev1.Container, string, error) {
	var names []string
	for field, containers := range map[string][]corev1.Container{"containers": spec.Containers, "initContainers": spec.InitContainers} {
		for i := range containers {
			if containers[i].Name == name {
				return &containers[i], fmt.Sprintf("/spec/template/spec/template/spec/%s/%d", field, i), nil
			}
			names = append(names, containers[i].Name)
		}
	}
	slices.Sort(names)
	return nil, "", fmt.Errorf("the template has no container %q\nIt has: %s", name, strings.Join(names, ", "))
}

var thresholdForm = regexp.MustCompile(`^(\d{1,5}|100000|\d{1,2}%|100%)$`)

func (s *session) setThreshold() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "threshold NAME COUNT|PERCENT",
		Short:   "Set how many servers run the new template, in a canary or in place",
		Example: "  kubectl squad set threshold arena 25%",
		Args:    cobra.ExactArgs(2),
	}
	return s.editing(cmd, func(ctx context.Context, squad *v1alpha1.Squad, args []string) (change, error) {
		// The manager resets the threshold as a rollout completes, and must not be overtaken.
		if err := s.awaitAnswer(ctx, squad); err != nil {
			return change{}, err
		}
		stops, rollout := report.StopsOf(squad), &squad.Status.Rollout
		switch {
		case !thresholdForm.MatchString(args[0]):
			return change{}, fmt.Errorf("%.40q is neither a number of servers nor a percentage from 0%% to 100%%", args[0])
		case stops.Block == "":
			return change{}, fmt.Errorf("%s has the strategy %s, which has no threshold\nChoose CanaryUpdate or InplaceUpdate with: %s",
				squad.Name, squad.Spec.Strategy.Type, s.kubectl("edit", "squad", squad.Name))
		case !stops.IsPlain():
			return change{}, fmt.Errorf("%s has steps, which take the place of a threshold\nPass one with: %s", squad.Name, s.command("promote", squad.Name))
		case rollout.IsUnderWay() && rollout.Full:
			return change{}, fmt.Errorf("the rollout of %s goes all the way, so no threshold applies\nHold it with: %s", squad.Name, s.command("pause", squad.Name))
		}
		threshold := intstr.Parse(args[0])
		value, err := json.Marshal(threshold)
		patch := fmt.Appendf(nil, `{"spec":{"strategy":{%q:{"threshold":%s}}}}`, stops.Block, value)
		return change{client.RawPatch(types.MergePatchType, patch), "threshold set to " + threshold.String()}, err
	})
}
