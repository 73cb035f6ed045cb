package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

const (
	// answerTimeout is how long the manager gets to take notice of a change.
	answerTimeout = 15 * time.Second
	answerPeriod  = 100 * time.Millisecond
)

// A change is a write to a Squad, and what to say after its name once that is done.
type change struct {
	// patch is nil if there is nothing to do.
	patch client.Patch
	done  string
}

// merged patches just the fields that edit changes. It names no resourceVersion, which in a busy Squad
// is out of date at once.
func merged(squad *v1alpha1.Squad, done string, edit func(next *v1alpha1.Squad)) (change, error) {
	next := squad.DeepCopy()
	edit(next)
	data, err := client.MergeFrom(squad).Data(next)
	return change{client.RawPatch(types.MergePatchType, data), done}, err
}

// editing completes a command that changes a Squad, and then says what the manager makes of it.
func (s *session) editing(cmd *cobra.Command, plan func(ctx context.Context, squad *v1alpha1.Squad, args []string) (change, error)) *cobra.Command {
	s.addDryRunFlag(cmd)
	return s.on(squads, cmd, func(ctx context.Context, name string, args []string) error {
		squad, err := s.squad(ctx, name)
		if err != nil {
			return err
		}
		if squad.DeletionTimestamp != nil {
			return fmt.Errorf("%s is being deleted\nSee what it waits for with: %s", name, s.command("status", name))
		}
		c, err := plan(ctx, squad, args)
		if err != nil {
			return err
		}
		if c.patch != nil {
			if err := s.client.Patch(ctx, squad, c.patch); err != nil {
				return err
			}
		}
		if s.format == "" {
			s.sayDone("squad/"+name, c.done)
		}
		isAnswered := false
		if c.patch != nil && !s.dryRun {
			// The change is made, so what goes wrong from here on is no failure.
			err := s.awaitAnswer(ctx, squad)
			if isAnswered = err == nil; !isAnswered {
				s.messages.Alert(screen.Yellow, "warning", s.explain(err))
			}
		}
		return s.printObject(squads, squad, func() {
			if isAnswered {
				s.sayStanding(squad)
			}
		})
	})
}

func (s *session) addDryRunFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&s.dryRun, "dry-run", false, "Have the API server check the change, and store nothing")
}

func (s *session) sayDone(subject, done string) {
	if s.dryRun {
		done += " (dry run)"
	}
	s.out.Say("%s %s", subject, done)
}

// awaitAnswer refreshes a Squad until its status takes account of all that was asked of it. A promotion
// that came before its rollout had begun would otherwise be lost.
func (s *session) awaitAnswer(ctx context.Context, squad *v1alpha1.Squad) error {
	err := s.poll(ctx, answerTimeout, answerPeriod, func(ctx context.Context) (bool, error) {
		if report.IsAnswered(squad) {
			return true, nil
		}
		fresh, err := s.squad(ctx, squad.Name)
		if err == nil {
			*squad = *fresh
		}
		return report.IsAnswered(squad), err
	})
	if errors.Is(err, errTimedOut) {
		return fmt.Errorf("the manager has not answered the latest change to %s in %s\nCheck that it is running, and that it watches the namespace %s", squad.Name, answerTimeout, squad.Namespace)
	}
	return err
}
