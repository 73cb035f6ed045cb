// Package manager puts Squadron's reconcilers on one controller manager.
package manager

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/controller/autoscaler"
	"github.com/squadron-dev/squadron/internal/controller/fixture"
	"github.com/squadron-dev/squadron/internal/controller/gameserver"
	"github.com/squadron-dev/squadron/internal/controller/gameserverset"
	"github.com/squadron-dev/squadron/internal/controller/matchdata"
	"github.com/squadron-dev/squadron/internal/controller/node"
	"github.com/squadron-dev/squadron/internal/controller/probes"
	"github.com/squadron-dev/squadron/internal/controller/reseat"
	"github.com/squadron-dev/squadron/internal/controller/rights"
	"github.com/squadron-dev/squadron/internal/controller/squad"
	"github.com/squadron-dev/squadron/internal/controller/sweeper"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/metrics"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
	"github.com/squadron-dev/squadron/internal/probe"
)

// Options configure a manager.
type Options struct {
	// Runtime holds controller-runtime's own settings. Its scheme and cache are set here.
	Runtime ctrl.Options
	// Allocator configures the allocation service. The zero value turns it off.
	Allocator allocator.Options
	// HostPorts is the range from which Dynamic ports are taken.
	HostPorts v1alpha1.PortRange
	// Namespaces are those in which to run games. Empty means all.
	Namespaces []string
	// Sidecar is what new Pods get. Its fields have defaults.
	Sidecar pod.Sidecar
	// Dial, if set, takes the place of the network for hooks and webhooks.
	Dial probe.DialFunc
}

// LeaseName names the leader's lease. config/rbac/namespace_role.yaml grants no other.
const LeaseName = "squadron.carrier.ocgi.dev"

// DefaultHostPorts is Carrier's range.
var DefaultHostPorts = v1alpha1.PortRange{MinPort: 10000, MaxPort: 20000}

// New returns a manager that is ready to start.
func New(ctx context.Context, config *rest.Config, options Options) (ctrl.Manager, error) {
	pool, err := ports.NewPool(options.HostPorts)
	if err != nil {
		return nil, fmt.Errorf("host ports: %w", err)
	}
	// The manager would otherwise stand by for ever.
	if name := options.Runtime.LeaderElectionNamespace; name != "" && len(validation.ValidateNamespaceName(name, false)) > 0 {
		return nil, fmt.Errorf("%q cannot name the lease's namespace", name)
	}
	options.Runtime.Scheme = runtime.NewScheme()
	if err := kinds.AddToScheme(options.Runtime.Scheme); err != nil {
		return nil, err
	}
	if options.Runtime.Cache, err = cacheOptions(options.Namespaces); err != nil {
		return nil, fmt.Errorf("namespaces to watch: %w", err)
	}
	fixture.LimitCache(&options.Runtime.Cache)
	if err := checkSidecar(&options.Sidecar); err != nil {
		return nil, fmt.Errorf("sidecar: %w", err)
	}
	openLease := useLease(config, &options.Runtime)
	if err := checkVersion(config); err != nil {
		return nil, err
	}
	leftOut, err := dropBarred(ctx, config, options.Runtime.Cache.DefaultNamespaces)
	if err != nil {
		return nil, fmt.Errorf("namespaces to watch: %w", err)
	}
	mgr, api, err := kube.NewManager(ctx, config, options.Runtime)
	if err != nil {
		return nil, err
	}
	if err := openLease(mgr); err != nil {
		return nil, fmt.Errorf("leader election: %w", err)
	}
	if mgr, err = afterCatchingUp(mgr, options.Runtime.Cache.DefaultNamespaces); err != nil {
		return nil, err
	}
	meter := metrics.New(mgr.Elected(), options.HostPorts)
	if options.Runtime.Metrics.BindAddress != "0" {
		if err := errors.Join(meter.Follow(ctx, mgr.GetCache()), mgr.Add(meter)); err != nil {
			return nil, fmt.Errorf("metrics: %w", err)
		}
	}
	if err := allocator.Setup(ctx, mgr, api, options.Allocator, meter); err != nil {
		return nil, fmt.Errorf("allocator: %w", err)
	}

	fixtures := fixture.NewKeeper(api)
	return mgr, errors.Join(
		(&squad.Reconciler{API: api, Events: mgr.GetEventRecorder("squadron")}).SetupWithManager(mgr),
		(&gameserverset.Reconciler{API: api}).SetupWithManager(mgr),
		(&gameserver.Reconciler{API: api, Ports: pool, Sidecar: options.Sidecar, Fixtures: fixtures}).SetupWithManager(mgr),
		fixtures.SetupWithManager(mgr),
		(&rights.Reconciler{API: api}).SetupWithManager(mgr),
		(&node.Reconciler{API: api}).SetupWithManager(mgr),
		(&reseat.Reconciler{API: api, Ports: pool}).SetupWithManager(mgr),
		(&matchdata.Reconciler{API: api}).SetupWithManager(mgr),
		(&sweeper.Reconciler{API: api}).SetupWithManager(mgr),
		(&probes.Reconciler{API: api, Dial: options.Dial, Called: meter.Probed}).SetupWithManager(mgr),
		(&autoscaler.Reconciler{API: api, Dial: options.Dial}).SetupWithManager(mgr),
		mgr.Add(leftOut),
		mgr.AddHealthzCheck("ping", healthz.Ping),
		mgr.AddReadyzCheck("cache", func(request *http.Request) error {
			if !mgr.GetCache().WaitForCacheSync(request.Context()) {
				return errors.New("the cache has not been filled")
			}
			return nil
		}),
	)
}
