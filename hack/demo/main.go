// Command demo runs Squadron on a local control plane with simulated nodes, and gives a tour of it.
// "make demo" builds it, and the manager, the sidecar and the example game beside it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/test/localcluster"
)

func main() {
	exit := flag.Bool("exit", false, "exit after the tour")
	flag.Parse()
	log.SetLogger(logr.Discard())

	// The signals stay caught to the end, so that a second Ctrl-C cannot cut the clean-up short. Nor
	// may a closed pipe on the standard output.
	ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	if err := run(ctx, *exit); err != nil {
		fmt.Fprintln(os.Stderr, "\nThe demo did not finish:", err)
		os.Exit(1)
	}
}

func run(interrupted context.Context, exit bool) (err error) {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	bin := filepath.Dir(self)
	logs, err := os.MkdirTemp("", "squadron-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(logs)
	ports, err := reservePorts()
	if err != nil {
		return err
	}
	defer ports.Close()

	fmt.Println("Starting etcd, kube-apiserver, three simulated nodes and Squadron's manager...")
	cluster, err := localcluster.Start(interrupted, localcluster.Options{
		Runtime:        &localcluster.Processes{Game: filepath.Join(bin, "example-game"), Sidecar: filepath.Join(bin, "sidecar"), LogDir: logs},
		OneMachine:     true,
		CollectGarbage: true,
	})
	if err != nil {
		return cause(interrupted, err)
	}
	defer func() { err = errors.Join(err, cluster.Stop()) }()

	if err := publishAllocator(interrupted, cluster, ports); err != nil {
		return cause(interrupted, err)
	}
	ctx, abort := context.WithCancelCause(interrupted)
	defer abort(nil)
	manager, err := startManager(filepath.Join(bin, "manager"), cluster, ports, logs, abort)
	if err != nil {
		return err
	}
	defer manager.stop()

	say("The manager's metrics are at http://%s/metrics", ports.metrics())
	t := &tour{cluster: cluster, scratch: logs, matchmaker: []string{filepath.Join(bin, "example-matchmaker"), "--allocator", "https://" + ports.allocator()}}
	if err = t.give(ctx); err == nil && !exit {
		suggest(cluster, logs, t.matchmaker, ports.metrics())
		<-ctx.Done()
		if interrupted.Err() != nil {
			fmt.Println("\nCleaning up...")
			return nil
		}
		err = ctx.Err()
	}
	if err != nil && interrupted.Err() == nil {
		return fmt.Errorf("%w\n\nThe end of the manager's log:\n%s", cause(ctx, err), manager.logTail())
	}
	return cause(ctx, err)
}

// cause prefers the reason for a cancellation to the error that followed from it.
func cause(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
