package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// canaryHold is how long the tour watches a canary stay where it is.
const canaryHold = 2 * time.Second

type tour struct {
	cluster *localcluster.Cluster
	// scratch is a folder that goes with the demo, and matchmaker the command line of the example matchmaker.
	scratch    string
	matchmaker []string
	// match is the server on which the tour's player plays.
	match  *v1alpha1.GameServer
	player *player
}

func (t *tour) give(ctx context.Context) error {
	for i, step := range []struct {
		title string
		run   func(context.Context) error
	}{
		{"Apply a Squad. Each server is a real process, ready once the game itself says so.", t.apply},
		{"Scale it like a Deployment.", t.scale},
		{"A player joins one of the servers.", t.join},
		{"Roll out build v2 in the middle of that match.", t.roll},
		{"The player leaves, and only now does the old server go.", t.leave},
		{"A canary: v2 reaches one server of four, and waits to be promoted.", t.canary},
		{"An in-place update: a new build in the same Pods, on the same ports.", t.inPlace},
		{"A game on Agones' SDK tells its sidecar when it is ready, taken and finished.", t.sdk},
		{"A matchmaker takes two servers from a fleet that an autoscaler sizes.", t.allocate},
	} {
		say("\n%d. %s", i+1, step.title)
		if err := step.run(ctx); err != nil {
			return fmt.Errorf("step %d: %w", i+1, err)
		}
	}
	say("\nThe tour is over, and every step was checked.")
	return nil
}

func (t *tour) apply(ctx context.Context) error {
	_, err := t.settle(ctx, "arena", census{"v1 ready": 2}, words("apply -f config/samples/hooks.yaml -f config/samples/arena.yaml"))
	return err
}

func (t *tour) scale(ctx context.Context) error {
	servers, err := t.settle(ctx, "arena", census{"v1 ready": 4}, words("scale squad arena --replicas=4"))
	if err != nil {
		return err
	}
	t.match = &servers[0]
	return t.kubectl(ctx, words("get squad,gs"))
}

func (t *tour) join(context.Context) (err error) {
	if t.player, err = connect(t.match); err != nil {
		return err
	}
	return t.player.narrate("join", "welcome", "v1")
}

func (t *tour) roll(ctx context.Context) error {
	pings, err := t.player.playDuring(ctx, "v1", func(ctx context.Context) error {
		if err := t.kubectl(ctx, setBuild("arena", "v2")); err != nil {
			return err
		}
		if _, err := t.await(ctx, "arena", census{"v2 ready": 4, "v1 draining": 1}); err != nil {
			return err
		}
		return t.kubectl(ctx, words("get gs"))
	})
	if err != nil {
		return err
	}
	say("  Four servers run v2. The match goes on: all %d pings sent meanwhile were answered.", pings)
	say("  Its server is draining, so it turns a second player away:")
	return tryOnce(t.match, "join", "closed", "v1")
}

func (t *tour) leave(ctx context.Context) error {
	defer t.player.Close()
	if err := t.player.narrate("leave", "bye", "v1"); err != nil {
		return err
	}
	servers, err := t.settle(ctx, "arena", census{"v2 ready": 4}, words("wait --for=delete pod/%s --timeout=%.0fs", t.match.Name, waitTimeout.Seconds()))
	if err != nil {
		return err
	}
	return tryOnce(&servers[0], "ping", "not-joined", "v2")
}

func (t *tour) canary(ctx context.Context) error {
	const squad = "canary-steps"
	if _, err := t.settle(ctx, squad, census{"v1 ready": 4}, words("apply -f config/samples/%s.yaml", squad)); err != nil {
		return err
	}
	if err := t.kubectl(ctx, setBuild(squad, "v2")); err != nil {
		return err
	}
	// A rollout that did not wait could pass through this census, but would not be there a second time.
	for _, pause := range []time.Duration{0, canaryHold} {
		time.Sleep(pause)
		if _, err := t.await(ctx, squad, census{"v1 ready": 3, "v2 ready": 1}); err != nil {
			return err
		}
	}
	_, err := t.settle(ctx, squad, census{"v2 ready": 4},
		words("get squad %s -o wide", squad), words("annotate squad %s %s=1", squad, v1alpha1.PromoteAnnotation))
	if err != nil {
		return err
	}
	return t.kubectl(ctx, words("get squad %s", squad))
}

func (t *tour) inPlace(ctx context.Context) error {
	const squad = "inplace"
	before, err := t.visit(ctx, squad, "v1", words("apply -f config/samples/%s.yaml", squad))
	if err != nil {
		return err
	}
	after, err := t.visit(ctx, squad, "v2", setBuild(squad, "v2"))
	if err != nil {
		return err
	}
	if !maps.Equal(before, after) {
		return fmt.Errorf("the Pods' UIDs and addresses changed from %v to %v", before, after)
	}
	say("  The Pods' UIDs, addresses and ports are unchanged.")
	return nil
}

func (t *tour) sdk(ctx context.Context) error {
	const squad = "sdk"
	servers, err := t.settle(ctx, squad, census{"v1 ready": 2}, words("apply -f config/samples/%s.yaml", squad))
	if err != nil {
		return err
	}
	player, err := connect(&servers[0])
	if err != nil {
		return err
	}
	defer player.Close()
	waitFor := func(what string) []string {
		return words("wait --for=%s gs/%s --timeout=%.0fs", what, player.server, waitTimeout.Seconds())
	}
	if err := player.narrate("join", "welcome", "v1"); err != nil {
		return err
	}
	if err := t.kubectl(ctx, waitFor("jsonpath={.status.allocation.state}=Allocated"), listServers(squad)); err != nil {
		return err
	}
	if err := player.narrate("leave", "bye", "v1"); err != nil {
		return err
	}
	say("  The game calls Shutdown after its match, and its server is replaced.")
	_, err = t.settle(ctx, squad, census{"v1 ready": 2}, waitFor("delete"))
	return err
}

// visit runs a command, pings the Squad's two servers once they have the build, and returns their
// addresses by Pod UID.
func (t *tour) visit(ctx context.Context, squad, build string, command []string) (map[string]string, error) {
	servers, err := t.settle(ctx, squad, census{build + " ready": 2}, command)
	if err != nil {
		return nil, err
	}
	addresses := map[string]string{}
	for i := range servers {
		var pod corev1.Pod
		err = errors.Join(err, tryOnce(&servers[i], "ping", "not-joined", build), t.cluster.Client.Get(ctx, client.ObjectKeyFromObject(&servers[i]), &pod))
		addresses[string(pod.UID)] = addressOf(&servers[i])
	}
	return addresses, err
}
