package cli

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
)

func (s *session) history() *cobra.Command {
	cmd := &cobra.Command{Use: "history NAME", Short: "List a Squad's revisions and their images"}
	return s.on(squads, cmd, func(ctx context.Context, name string, _ []string) error {
		squad, err := s.squad(ctx, name)
		if err != nil {
			return err
		}
		revisions, err := s.revisions(ctx, squad)
		if err != nil {
			return err
		}
		slices.Reverse(revisions)
		return s.print(revisions, func() { s.out.Draw(report.History(revisions, time.Now())) })
	})
}

func (s *session) undo() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo NAME",
		Short: "Roll back to the last good revision",
		Long:  "Roll back to the last good revision, or to a given one. A rollback passes all thresholds and steps, and ends no match.",
	}
	wanted := cmd.Flags().Int64("to-revision", 0, `The revision to return to, from "kubectl squad history"`)
	return s.editing(cmd, func(ctx context.Context, squad *v1alpha1.Squad, _ []string) (change, error) {
		if err := s.awaitAnswer(ctx, squad); err != nil {
			return change{}, err
		}
		revisions, err := s.revisions(ctx, squad)
		if err != nil {
			return change{}, err
		}
		to := report.Previous(squad, revisions)
		if *wanted != 0 {
			if to = report.Numbered(revisions, *wanted); to == nil {
				return change{}, fmt.Errorf("%s has no revision %d\nList them with: %s", squad.Name, *wanted, s.command("history", squad.Name))
			}
		}
		switch {
		case to == nil:
			return change{}, fmt.Errorf("%s has no earlier revision\nGive it another image with: %s", squad.Name, s.command("set", "image", squad.Name, "IMAGE"))
		case to.HasTemplate():
			return change{done: fmt.Sprintf("unchanged: it has the template of revision %d already", to.Number)}, nil
		}
		return merged(squad, fmt.Sprintf("rolling back to revision %d (%s)", to.Number, to.ImageList()), func(next *v1alpha1.Squad) {
			next.Spec.RollbackTo = &v1alpha1.RollbackConfig{Revision: to.Number}
		})
	})
}
