package main

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

const (
	namespace   = "default"
	waitTimeout = 90 * time.Second
	// emptyGate is the deletable gate of the samples. A server has it once its game has been told to drain.
	emptyGate = "example-game/empty"
)

// census counts a Squad's servers by build and state.
type census map[string]int

func say(format string, args ...any) { fmt.Printf(format+"\n", args...) }

// kubectl shows and runs commands, and stops at the first that fails.
func (t *tour) kubectl(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		say("  $ %s", commandLine(args))
		out, err := t.cluster.Kubectl(ctx, args...)
		for line := range strings.Lines(out) {
			fmt.Print("  ", line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[\w./=,:-]+$`)

func commandLine(args []string) string { return "kubectl " + shellLine(args) }

func shellLine(args []string) string {
	var line []string
	for _, arg := range args {
		line = append(line, quote(arg))
	}
	return strings.Join(line, " ")
}

// quote makes text one word for a shell.
func quote(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func words(format string, args ...any) []string { return strings.Fields(fmt.Sprintf(format, args...)) }

func waitReady(squad string) []string {
	return words("wait --for=condition=Ready squad/%s --timeout=%.0fs", squad, waitTimeout.Seconds())
}

func listServers(squad string) []string { return words("get gs -l %s=%s", v1alpha1.SquadLabel, squad) }

func setBuild(squad, build string) []string {
	return words(`patch squad %s --type=json -p [{"op":"replace","path":"/spec/template/spec/template/spec/containers/0/image","value":"%s:%s"}]`,
		squad, localcluster.GameImage, build)
}

// await waits until the Squad has exactly these servers, and returns them.
func (t *tour) await(ctx context.Context, squad string, want census) ([]v1alpha1.GameServer, error) {
	var servers v1alpha1.GameServerList
	var seen census
	err := wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, waitTimeout, true, func(ctx context.Context) (bool, error) {
		if err := t.cluster.Client.List(ctx, &servers, client.InNamespace(namespace), client.MatchingLabels{v1alpha1.SquadLabel: squad}); err != nil {
			return false, err
		}
		seen = census{}
		for i := range servers.Items {
			seen[describe(&servers.Items[i])]++
		}
		return maps.Equal(seen, want), nil
	})
	if err != nil {
		return nil, fmt.Errorf("waiting for the servers of %s to be %v, when they were %v: %w", squad, want, seen, err)
	}
	return servers.Items, nil
}

func describe(server *v1alpha1.GameServer) string {
	build := strings.TrimPrefix(server.Spec.Template.Spec.Containers[0].Image, localcluster.GameImage+":")
	switch {
	case !server.IsReady():
		return build + " not ready"
	case server.InService():
		return build + " ready"
	case server.Status.Condition(emptyGate) == nil:
		return build + " not yet told to drain"
	default:
		return build + " draining"
	}
}

// settle runs the commands, waits for the Squad to be ready, and checks its servers.
func (t *tour) settle(ctx context.Context, squad string, want census, commands ...[]string) ([]v1alpha1.GameServer, error) {
	if err := t.kubectl(ctx, append(commands, waitReady(squad))...); err != nil {
		return nil, err
	}
	return t.await(ctx, squad, want)
}
