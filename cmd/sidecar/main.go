// Sidecar serves Carrier's SDK and Agones' SDK to the game beside it.
package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar"
	"github.com/squadron-dev/squadron/internal/sidecar/hooks"
	"github.com/squadron-dev/squadron/internal/sidecar/kube"
	"github.com/squadron-dev/squadron/internal/sidecar/local"
	"github.com/squadron-dev/squadron/internal/sidecar/sdk"
)

// lastFlush is how long the sidecar tries to store what a game that has gone left unwritten.
const lastFlush = 30 * time.Second

func main() {
	o, err := parseOptions(os.Args[1:])
	if err == nil {
		err = run(o)
	}
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "sidecar:", err)
		os.Exit(1)
	}
}

func run(o options) error {
	if o.wait {
		ctx, cancel := context.WithTimeout(context.Background(), o.waitTimeout)
		defer cancel()
		return o.ports.Await(ctx)
	}
	// Little stays live, so by default most of the heap would be garbage, in every game's Pod.
	debug.SetGCPercent(50)
	slog.SetDefault(slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: o.logLevel})))
	klog.SetSlogLogger(slog.Default())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()

	core := sidecar.New()
	var err error
	if o.local {
		err = local.Load(ctx, core, o.file)
	} else {
		err = connect(ctx, core, o)
	}
	if err != nil {
		return err
	}
	server, err := sdk.Serve(ctx, core, o.ports)
	if err != nil {
		return err
	}
	defer server.Close()
	slog.Info("Serving the SDKs on loopback", "local", o.local,
		"agonesGRPC", o.ports.AgonesGRPC, "agonesHTTP", o.ports.AgonesHTTP,
		"carrierGRPC", o.ports.CarrierGRPC, "carrierHTTP", o.ports.CarrierHTTP)

	select {
	case err := <-server.Failed():
		return err
	case <-signals:
	}
	if o.local {
		return nil
	}
	go func() {
		<-signals
		cancel()
	}()
	return outlive(ctx, core, server)
}

// connect ties the core to its server in the cluster, until the context ends.
func connect(ctx context.Context, core *sidecar.Core, o options) error {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, nil).ClientConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster, by the Pod's account or by a kubeconfig: %w", err)
	}
	client, err := kube.New(config, o.namespace, o.name, types.UID(o.uid))
	if err != nil {
		return err
	}
	runner := hooks.New(client)
	go runner.Run(ctx)
	go core.Run(ctx, client)
	go client.FollowServer(ctx, func(server *v1alpha1.GameServer) {
		core.Observe(server)
		runner.Observe(server)
	}, func(meta metav1.ObjectMeta) {
		core.Gone(meta)
		runner.Observe(nil)
	})
	return nil
}

// outlive serves the game for as long as it stays connected, and then stores its last words.
func outlive(ctx context.Context, core *sidecar.Core, server *sdk.Server) error {
	slog.Info("Stopping once the game has gone and its changes are stored")
	// The kubelet may kill the sidecar before the game goes.
	go func() { _ = core.Flush(ctx) }()
	err := server.AwaitDeparture(ctx)
	if err == nil {
		ctx, cancel := context.WithTimeout(ctx, lastFlush)
		defer cancel()
		err = core.Flush(ctx)
	}
	if err != nil {
		return fmt.Errorf("stopped before all of the game's changes were sure to be stored: %w", err)
	}
	return nil
}
