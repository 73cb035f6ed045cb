package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/cli/reach"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// An allocation is the flags of "allocate".
type allocation struct {
	selector, labels, annotations map[string]string
	reach.Call
	reach.Options
}

func (s *session) allocate() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "allocate NAME",
		Short: "Allocate one of a Squad's servers, as a matchmaker would",
		Long: `Allocate one of a Squad's servers through the allocator, as a matchmaker would, and print its address.
The server stays allocated until its game ends the match.`,
		Example: `  kubectl squad allocate arena
  kubectl squad allocate arena --wait 2m --label map=dust -o json`,
	}
	var a allocation
	flags := cmd.Flags()
	flags.StringToStringVarP(&a.selector, "selector", "l", nil, "Labels that the server must have, as `KEY=VALUE`")
	flags.StringToStringVar(&a.labels, "label", nil, "Labels to give the server, as `KEY=VALUE`")
	flags.StringToStringVar(&a.annotations, "annotation", nil, "Annotations to give the server, as `KEY=VALUE`")
	flags.DurationVar(&a.Wait, "wait", 0, "How long to wait for a server, up to 10m; this wakes an autoscaled Squad")
	flags.StringVar(&a.Key, "key", "", "An idempotency key: the same key gives the same server while its allocation lasts")
	flags.StringVar(&a.ServiceAccount, "service-account", "", "Call with a short-lived token of this account, in the Squad's namespace")
	flags.StringVar(&a.Namespace, "allocator-namespace", "squadron-system", "The namespace in which Squadron is installed")
	flags.StringVar(&a.Address, "allocator-address", "", "Connect to this `HOST:PORT`, and not through the API server")
	flags.StringVar(&a.CAFile, "allocator-ca-file", "", "The allocator's CA; by default it is read from its Secret")
	flags.StringVar(&a.ServerName, "allocator-server-name", "", "The name in the allocator's certificate; by default its Service's, or the host of --allocator-address")
	return s.on(squads, cmd, func(ctx context.Context, name string, _ []string) error {
		// A matchmaker's rights do not cover this look, and need not.
		if _, err := s.squad(ctx, name); err != nil && !apierrors.IsForbidden(err) {
			return err
		}
		selector := map[string]string{}
		maps.Copy(selector, a.selector)
		selector[v1alpha1.SquadLabel] = name
		a.Key = cmp.Or(a.Key, rand.Text())
		a.Request = &pb.AllocationRequest{
			Namespace: s.namespace, GameServerSelectors: []*pb.GameServerSelector{{MatchLabels: selector}},
			Metadata: &pb.MetaPatch{Labels: a.labels, Annotations: a.annotations},
		}
		reply, err := reach.Allocate(ctx, reach.Cluster{Config: s.config, Client: s.client}, a.Options, a.Call)
		if err != nil {
			return s.explainRefusal(ctx, name, &a, err)
		}
		return s.printAllocation(reply)
	})
}

func (s *session) explainRefusal(ctx context.Context, name string, a *allocation, err error) error {
	refusal, ok := errors.AsType[*reach.Refusal](err)
	switch {
	case !ok:
		return err
	case refusal.Status == http.StatusUnauthorized:
		return fmt.Errorf("%w\nIt takes a kubeconfig's client certificate only if it trusts that CA (allocator.trustClusterCA in the chart).\n"+
			"Otherwise call as an account that may allocate, with --service-account NAME", err)
	case refusal.Status == http.StatusTooManyRequests:
		if squad, squadErr := s.squad(ctx, name); squadErr == nil {
			err = fmt.Errorf("%w\n%s has %d available (%s)", err, name, squad.Status.AvailableReplicas, report.Judge(squad))
		}
		return fmt.Errorf("%w\nScale the Squad up, or wait for a server with --wait %s", err, min(10*time.Minute, max(time.Minute, 2*a.Wait)))
	case refusal.Status == 0 || refusal.Status == http.StatusServiceUnavailable:
		return fmt.Errorf("%w\nA server may have been allocated. To get that one and no second, try again with --key %s", err, quoted(a.Key))
	default:
		return err
	}
}

func (s *session) printAllocation(reply *pb.AllocationResponse) error {
	wire, err := protojson.Marshal(reply)
	if err != nil {
		return err
	}
	return s.print(json.RawMessage(wire), func() {
		s.sayDone("gameserver/"+reply.GetGameServerName(), "allocated on "+reply.GetNodeName())
		var rows []screen.Line
		for _, port := range reply.GetPorts() {
			address := net.JoinHostPort(reply.GetAddress(), fmt.Sprint(port.GetPort()))
			rows = append(rows, screen.Line{screen.Bold.In(address), screen.Text(port.GetName())})
		}
		if len(rows) == 0 {
			rows = append(rows, screen.Line{screen.Bold.In(reply.GetAddress())})
		}
		s.out.Draw(screen.Table(rows))
	})
}
