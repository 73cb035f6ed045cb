package cli

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
)

const (
	// sampleSize is how many of a revision's servers are read, so that a Squad of any size costs the same.
	sampleSize = 50
	// mostSampled is how many revisions get a sample. A screen has no room for more.
	mostSampled = 6
	// churnGrace is how long --wait holds out for the last few servers once a rollout is complete.
	churnGrace = 15 * time.Second
)

func (s *session) status() *cobra.Command {
	var f follower
	cmd := &cobra.Command{
		Use:   "status NAME",
		Short: "Show a Squad's revisions and servers, and what it waits for",
		Long: `Show a Squad's revisions and servers, and what it waits for.

With --wait the exit code is 0 once the rollout is complete, 2 if it is aborted or stalls, and 3 if
--timeout passes first. A rollout that waits for a promotion is not complete.`,
		Example: `  kubectl squad status arena
  kubectl squad status arena --watch
  kubectl squad status arena --wait --timeout 30m`,
	}
	cmd.Flags().BoolVarP(&f.watch, "watch", "w", false, "Keep the picture up to date")
	cmd.Flags().BoolVar(&f.wait, "wait", false, "Exit when the rollout is complete, or has failed")
	timeout := cmd.Flags().Duration("timeout", 0, "How long to wait or watch; 0 is without limit")
	return s.on(squads, cmd, func(ctx context.Context, name string, _ []string) error {
		if !f.watch && !f.wait && *timeout != 0 {
			return misuse(cmd, errors.New("--timeout needs --wait or --watch"))
		}
		f.session, f.name = s, name
		err := s.poll(ctx, *timeout, lookPeriod, f.look)
		switch {
		case errors.Is(err, errTimedOut) && f.verdict == report.Verdict{}:
			return exitError{errors.New("the cluster has not answered"), exitTimedOut}
		case errors.Is(err, errTimedOut) && f.wait:
			return exitError{fmt.Errorf("the rollout is not complete after %s\n%s", *timeout, f.verdict), exitTimedOut}
		case f.watch && !f.wait && (errors.Is(err, errTimedOut) || errors.Is(err, context.Canceled)):
			return nil
		default:
			return err
		}
	})
}

// A follower looks at a Squad, once or until it has seen enough.
type follower struct {
	*session
	name        string
	watch, wait bool

	verdict report.Verdict
	shown   *report.Status
	// churning is when the Squad was first seen to be complete but for a few servers.
	churning time.Time
}

func (f *follower) look(ctx context.Context) (done bool, err error) {
	squad, err := f.squad(ctx, f.name)
	if err != nil {
		return false, err
	}
	was := f.verdict
	f.verdict = report.Judge(squad)
	if !report.IsChurning(squad) {
		f.churning = time.Time{}
	} else if f.churning.IsZero() {
		f.churning = time.Now()
	}
	isOver := f.verdict.Phase == report.Complete || f.verdict.Phase == report.Stalled || !f.churning.IsZero() && time.Since(f.churning) > churnGrace
	done = f.wait && isOver || !f.wait && !f.watch

	switch {
	case f.watch || !f.wait || done && f.format != "":
		err = f.show(ctx, squad)
	case f.format == "" && f.verdict != was && f.verdict.Phase != report.Stalled:
		f.sayStanding(squad)
	}
	if err == nil && f.wait && f.verdict.Phase == report.Stalled {
		lines := append([]string{f.verdict.String()}, adviceLines(report.Advise(squad, f.command))...)
		err = exitError{errors.New(strings.Join(lines, "\n")), exitStalled}
	}
	return done, err
}

func (f *follower) show(ctx context.Context, squad *v1alpha1.Squad) error {
	revisions, err := f.revisions(ctx, squad)
	if err != nil {
		return err
	}
	status := report.StatusOf(squad, revisions, f.command)
	if err := f.sample(ctx, status.Revisions[:min(len(status.Revisions), mostSampled)]); err != nil {
		return err
	}
	// On a terminal the ages move on, and the window may have been resized.
	if reflect.DeepEqual(status, f.shown) && (!f.out.Terminal || f.format != "") {
		return nil
	}
	f.shown = status
	return f.print(status, func() {
		f.out.Measure()
		if lines := status.Lines(f.out.Width, f.out.Height, time.Now()); f.watch {
			f.out.Redraw(lines)
		} else {
			f.out.Draw(lines)
		}
	})
}

func (s *session) sample(ctx context.Context, revisions []report.Revision) error {
	group, ctx := errgroup.WithContext(ctx)
	for i := range revisions {
		r := &revisions[i]
		group.Go(func() error {
			var list v1alpha1.GameServerList
			err := s.client.List(ctx, &list, client.InNamespace(s.namespace), client.MatchingLabels{v1alpha1.GameServerSetLabel: r.Set}, client.Limit(sampleSize), fromCache())
			r.Servers = report.Servers(slices.DeleteFunc(list.Items, func(server v1alpha1.GameServer) bool { return !r.Owns(&server) }))
			return err
		})
	}
	return group.Wait()
}

// sayStanding says how a Squad stands, and what would move it on.
func (s *session) sayStanding(squad *v1alpha1.Squad) {
	s.out.Say("%s", report.Judge(squad))
	for _, line := range adviceLines(report.Advise(squad, s.command)) {
		s.out.Say("%s", line)
	}
}

func adviceLines(advice report.Advice) (lines []string) {
	if advice.Cause != "" {
		lines = append(lines, advice.Cause)
	}
	lead := "Next: "
	for _, command := range advice.Commands {
		lines, lead = append(lines, lead+command), "  or: "
	}
	return lines
}
