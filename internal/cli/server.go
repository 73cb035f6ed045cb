package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/internal/inflight"
)

func (s *session) why() *cobra.Command {
	cmd := &cobra.Command{Use: "why SERVER", Short: "Say why a server is not ready, or not yet deleted"}
	return s.on(servers, cmd, func(ctx context.Context, name string, _ []string) error {
		server, err := s.server(ctx, name)
		if apierrors.IsNotFound(err) {
			if _, squadErr := s.squad(ctx, name); squadErr == nil {
				return fmt.Errorf("%s is a Squad, and not a server\nSee what it waits for with: %s", name, s.command("status", name))
			}
		}
		if err != nil {
			return err
		}
		explanation := report.Explain(server, time.Now())
		return s.print(explanation, func() { s.out.Say("%s", explanation.Why) })
	})
}

func (s *session) drain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "drain SERVER",
		Short: "Take a server out of service, to be replaced after its match",
		Long: `Take a server out of service. It gets no further allocation, its game is told, and its set deletes
and replaces it once no match holds it. A drain cannot be taken back.`,
	}
	wait := cmd.Flags().Bool("wait", false, "Exit once no match holds the server")
	timeout := cmd.Flags().Duration("timeout", 0, "How long to wait; 0 is without limit")
	s.addDryRunFlag(cmd)
	return s.on(servers, cmd, func(ctx context.Context, name string, _ []string) error {
		if *timeout < 0 || *timeout > 0 && !*wait || *wait && s.dryRun {
			return misuse(cmd, errors.New("--timeout must be positive and needs --wait, which does not go with --dry-run"))
		}
		server, done, err := s.retire(ctx, name)
		if err != nil {
			return err
		}
		err = s.printObject(servers, server, func() {
			s.sayDone("gameserver/"+name, done)
			if !s.dryRun {
				s.out.Say("%s", report.Explain(server, time.Now()).Why)
			}
		})
		if err != nil || !*wait {
			return err
		}
		return s.awaitRelease(ctx, server, *timeout)
	})
}

// retire uses the set's own reason, with which the set deletes the server whatever its size.
func (s *session) retire(ctx context.Context, name string) (server *v1alpha1.GameServer, done string, err error) {
	// The patch replaces the list of constraints, so it must not rest on a stale one.
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		if server, err = s.server(ctx, name); err != nil {
			return err
		}
		if done = "unchanged"; server.IsRetiring() || !server.IsLive() {
			return nil
		}
		before := server.DeepCopy()
		server.TakeOutOfService(v1alpha1.ConstraintRetiring, "drained with kubectl squad", time.Now())
		done = "draining"
		return s.client.Patch(ctx, server, inflight.From(before))
	})
	return server, done, err
}

func (s *session) awaitRelease(ctx context.Context, server *v1alpha1.GameServer, timeout time.Duration) error {
	err := s.poll(ctx, timeout, lookPeriod, func(ctx context.Context) (bool, error) {
		fresh, err := s.server(ctx, server.Name)
		if err != nil {
			return apierrors.IsNotFound(err), client.IgnoreNotFound(err)
		}
		// An in-place update lifts the constraint once the match is over.
		isOver := fresh.UID != server.UID || !fresh.IsProtected() || !fresh.IsRetiring()
		server = fresh
		return isOver, nil
	})
	switch {
	case errors.Is(err, errTimedOut):
		return exitError{fmt.Errorf("the server has not drained after %s\n%s", timeout, report.Explain(server, time.Now()).Why), exitTimedOut}
	case err == nil && s.format == "":
		s.sayDone("gameserver/"+server.Name, "drained")
	}
	return err
}
