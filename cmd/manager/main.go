// Manager runs Squadron's reconcilers.
package main

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	_ "time/tzdata" // the image has no time zones

	"go.uber.org/zap/zapcore"
	// The image has no CA roots either. These serve only where the system has none.
	_ "golang.org/x/crypto/x509roots/fallback"
	// Outside a cluster, a kubeconfig may name an OIDC provider.
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc"
	"k8s.io/klog/v2"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"

	"github.com/squadron-dev/squadron/internal/manager"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "manager:", err)
		os.Exit(1)
	}
}

func run() error {
	// Giving up the lease on the way out is safe because the process ends as soon as the manager does.
	options := manager.Options{Runtime: ctrl.Options{LeaderElectionID: manager.LeaseName, LeaderElectionReleaseOnCancel: true}}
	runtime := &options.Runtime
	flag.BoolVar(&runtime.LeaderElection, "leader-elect", true, "Reconcile only while holding the lease. Turn it off only for a single manager.")
	flag.StringVar(&runtime.LeaderElectionNamespace, "leader-election-namespace", "", "Namespace of the lease. In a cluster it defaults to the manager's own.")
	flag.StringVar(&runtime.Metrics.BindAddress, "metrics-bind-address", ":8080", `Address of /metrics, or "0" for none.`)
	flag.StringVar(&runtime.HealthProbeBindAddress, "health-probe-bind-address", ":8081", `Address of /healthz and /readyz, or "0" for none.`)
	flag.StringVar(&runtime.PprofBindAddress, "pprof-bind-address", "", "Address of the Go profiler. It is off by default.")
	flag.Func("watch-namespaces", "Comma-separated `namespaces` in which to run games. The default is all.", func(list string) error {
		options.Namespaces = append(options.Namespaces, strings.Split(list, ",")...)
		return nil
	})
	sidecar := &options.Sidecar
	flag.StringVar(&sidecar.Image, "sidecar-image", manager.DefaultSidecarImage, "The sidecar's image. A change reaches only new Pods.")
	flag.StringVar((*string)(&sidecar.PullPolicy), "sidecar-pull-policy", "IfNotPresent", "Always, IfNotPresent or Never.")
	flag.Func("sidecar-pull-secrets", "Comma-separated `names` of Secrets, in each game's namespace, with which to pull the sidecar.", func(list string) error {
		sidecar.PullSecrets = append(sidecar.PullSecrets, strings.Split(list, ",")...)
		return nil
	})
	minPort := flag.Uint("min-port", uint(manager.DefaultHostPorts.MinPort), "First host port for the Dynamic policy.")
	maxPort := flag.Uint("max-port", uint(manager.DefaultHostPorts.MaxPort), "Last host port for the Dynamic policy.")
	bindAllocatorFlags(&options.Allocator)
	logs := zap.Options{StacktraceLevel: zapcore.PanicLevel}
	logs.BindFlags(flag.CommandLine)
	flag.Parse()
	if flag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flag.Arg(0))
	}
	options.HostPorts.MinPort, options.HostPorts.MaxPort = int32(min(*minPort, math.MaxInt32)), int32(min(*maxPort, math.MaxInt32))

	tuneMemory(runtime.PprofBindAddress != "")
	ctrl.SetLogger(zap.New(zap.UseFlagOptions(&logs), zap.RawZapOpts(lazyFields)))
	klog.SetLogger(ctrl.Log)
	config, err := ctrl.GetConfig()
	if err != nil {
		return fmt.Errorf("finding the cluster: %w", err)
	}
	if options.Allocator.Namespace == "" {
		if options.Allocator.Namespace, err = ownNamespace(); err != nil {
			return fmt.Errorf("finding the manager's namespace: %w", err)
		}
	}
	ctx := ctrl.SetupSignalHandler()
	mgr, err := manager.New(ctx, config, options)
	if err != nil {
		return err
	}
	return mgr.Start(ctx)
}
