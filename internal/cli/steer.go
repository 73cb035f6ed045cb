package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
)

func (s *session) promote() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "promote NAME",
		Short: "Move a rollout past its step or threshold",
		Long:  "Move a rollout past its present step. With --full, or with a plain threshold, it goes all the way.",
	}
	full := cmd.Flags().Bool("full", false, "Pass all the steps that are left")
	return s.editing(cmd, func(ctx context.Context, squad *v1alpha1.Squad, _ []string) (change, error) {
		if err := s.awaitSteerable(ctx, squad); err != nil {
			return change{}, err
		}
		stops, rollout := report.StopsOf(squad), &squad.Status.Rollout
		switch {
		case rollout.Abort != nil:
			return change{}, fmt.Errorf("the rollout of %s was aborted: %s\nStart it again with: %s", squad.Name, rollout.Abort.Message, s.command("retry", squad.Name))
		case !rollout.IsUnderWay():
			return change{done: "unchanged: no rollout is under way"}, nil
		case stops.AreBehind(rollout):
			return change{done: "unchanged: its rollout goes all the way by itself"}, nil
		case *full || stops.IsPlain():
			return request(squad, v1alpha1.PromoteFullAnnotation, "promoted: the rollout goes all the way")
		default:
			return request(squad, v1alpha1.PromoteAnnotation, fmt.Sprintf("promoted past step %d of %d", rollout.Step+1, len(stops.Steps)))
		}
	})
}

func (s *session) retry() *cobra.Command {
	cmd := &cobra.Command{Use: "retry NAME", Short: "Start an aborted rollout again, from its first step"}
	return s.editing(cmd, func(ctx context.Context, squad *v1alpha1.Squad, _ []string) (change, error) {
		if err := s.awaitSteerable(ctx, squad); err != nil {
			return change{}, err
		}
		if squad.Status.Rollout.Abort == nil {
			return change{}, fmt.Errorf("%s has no aborted rollout (%s)\nTo replace its servers: %s", squad.Name, report.Judge(squad), s.command("restart", squad.Name))
		}
		return request(squad, v1alpha1.RetryAnnotation, "retried")
	})
}

// awaitSteerable refuses a Squad that would keep a request, and act on it at some later time.
func (s *session) awaitSteerable(ctx context.Context, squad *v1alpha1.Squad) error {
	if squad.Spec.Paused {
		return fmt.Errorf("%s is paused\nResume it first: %s", squad.Name, s.command("resume", squad.Name))
	}
	if err := s.checkTemplate(squad); err != nil {
		return err
	}
	return s.awaitAnswer(ctx, squad)
}

// request gives an annotation a new value, on which the manager acts once.
func request(squad *v1alpha1.Squad, annotation, done string) (change, error) {
	return merged(squad, done, func(next *v1alpha1.Squad) { metav1.SetMetaDataAnnotation(&next.ObjectMeta, annotation, stamp()) })
}

// stamp differs between two commands in one second.
func stamp() string { return time.Now().UTC().Format(time.RFC3339Nano) }

func (s *session) pause() *cobra.Command {
	return s.pausing(&cobra.Command{Use: "pause NAME", Short: "Hold the mix of revisions as it is; scaling goes on"}, true, "paused", "it is paused already")
}

func (s *session) resume() *cobra.Command {
	return s.pausing(&cobra.Command{Use: "resume NAME", Short: "Let a paused Squad roll out again"}, false, "resumed", "it is not paused")
}

func (s *session) pausing(cmd *cobra.Command, paused bool, done, needless string) *cobra.Command {
	return s.editing(cmd, func(_ context.Context, squad *v1alpha1.Squad, _ []string) (change, error) {
		if squad.Spec.Paused == paused {
			return change{done: "unchanged: " + needless}, nil
		}
		return merged(squad, done, func(next *v1alpha1.Squad) { next.Spec.Paused = paused })
	})
}

func (s *session) restart() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "restart NAME",
		Short: "Replace every server, ending no match",
		Long:  "Replace every server, ending no match. This is a rollout like any other: it makes a revision, and stops at thresholds and steps.",
	}
	return s.editing(cmd, func(_ context.Context, squad *v1alpha1.Squad, _ []string) (change, error) {
		if err := s.checkTemplate(squad); err != nil {
			return change{}, err
		}
		return merged(squad, "restarted", func(next *v1alpha1.Squad) {
			metav1.SetMetaDataAnnotation(&next.Spec.Template.Spec.Template.ObjectMeta, "kubectl.kubernetes.io/restartedAt", stamp())
		})
	})
}

func (s *session) checkTemplate(squad *v1alpha1.Squad) error {
	if fault := squad.Spec.Template.Spec.TemplateError; fault != "" {
		return fmt.Errorf("%s\nMend it with: %s", fault, s.kubectl("edit", "squad", squad.Name))
	}
	return nil
}
