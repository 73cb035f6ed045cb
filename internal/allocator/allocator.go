// Package allocator serves Agones' allocator protocol, over gRPC and REST, from every manager.
package allocator

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/clock"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/certwatcher"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/access"
	"github.com/squadron-dev/squadron/internal/allocator/certs"
	"github.com/squadron-dev/squadron/internal/allocator/desk"
	"github.com/squadron-dev/squadron/internal/allocator/intent"
	"github.com/squadron-dev/squadron/internal/demand"
	"github.com/squadron-dev/squadron/internal/index"
	"github.com/squadron-dev/squadron/internal/kube"
	"github.com/squadron-dev/squadron/internal/metrics"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=squads;squadautoscalers,verbs=get;list;watch

// ServiceName names the Service in front of the managers, in their namespace.
const ServiceName = "squadron-allocator"

// Options configure the allocator.
type Options struct {
	// BindAddress is the address of the port. Empty or "0" turns the allocator off.
	BindAddress string
	// Namespace is the managers' own. It holds their certificate, and the records of idempotency keys.
	Namespace string
	// CertFile and KeyFile hold the serving certificate. Without them one is made.
	CertFile, KeyFile string
	// Names are host names and addresses for a certificate that is made, beside the Service's and loopback.
	Names []string
	// ClientCAFile holds the CAs of client certificates. Without it, only tokens are accepted.
	ClientCAFile string
	// MaxWaiting is how many callers may wait for capacity on this manager.
	MaxWaiting int
}

// Setup adds the allocator to a manager.
func Setup(ctx context.Context, mgr ctrl.Manager, api kube.API, options Options, meter *metrics.Metrics) error {
	if options.BindAddress == "" || options.BindAddress == "0" {
		return nil
	}
	if err := options.validate(); err != nil {
		return err
	}
	gate, err := access.NewGate(api.Client, options.ClientCAFile, clock.RealClock{})
	if err != nil {
		return err
	}
	certificate, err := servingCertificate(ctx, api, options)
	if err != nil {
		return err
	}
	intents := &intent.Book{Client: api.Client, Live: api.Live, Namespace: options.Namespace}
	publisher := demand.NewPublisher(api)
	d := desk.New(desk.Config{
		Store: desk.NewStore(api), Intents: intents, MaxWaiting: options.MaxWaiting, Waiting: publisher.Waiting,
		Autoscaled: func(squad client.ObjectKey) bool { return len(api.View.AutoscalersOf(squad)) > 0 },
	})
	meter.Waiting = d.Waiters
	s := &server{
		address: options.BindAddress, certificate: certificate.GetCertificate, askForCerts: options.ClientCAFile != "",
		service: &service{gate: gate, desk: d, meter: meter},
	}
	return errors.Join(
		follow(ctx, mgr, s, &v1alpha1.GameServer{}, d.Observe, d.Forget),
		follow(ctx, mgr, s, &v1alpha1.Squad{}, d.ObserveSquad, d.ForgetSquad),
		follow(ctx, mgr, s, &v1alpha1.SquadAutoscaler{}, d.ObserveAutoscaler, d.ForgetAutoscaler),
		mgr.Add(certificate), mgr.Add(intents), mgr.Add(publisher), mgr.Add(s),
		mgr.AddReadyzCheck("allocator", s.ready),
	)
}

func (o Options) validate() error {
	for _, name := range o.Names {
		if faults := validation.IsDNS1123Subdomain(strings.TrimPrefix(name, "*.")); len(faults) > 0 && net.ParseIP(name) == nil {
			return fmt.Errorf("%q is neither a host name nor an IP address", name)
		}
	}
	switch {
	case (o.CertFile == "") != (o.KeyFile == ""):
		return errors.New("a certificate file and a key file go together")
	case o.CertFile != "" && len(o.Names) > 0:
		return errors.New("names cannot be added to a certificate that is given")
	case o.MaxWaiting < 0:
		return errors.New("the number of waiting callers must not be negative")
	case len(validation.IsDNS1123Label(o.Namespace)) > 0:
		return fmt.Errorf("%q cannot name the manager's namespace", o.Namespace)
	}
	return nil
}

// A certificateSource keeps its certificate current while it runs.
type certificateSource interface {
	GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error)
	Start(context.Context) error
}

func servingCertificate(ctx context.Context, api kube.API, options Options) (certificateSource, error) {
	if options.CertFile != "" {
		return certwatcher.New(options.CertFile, options.KeyFile)
	}
	service := ServiceName + "." + options.Namespace
	keeper := &certs.Keeper{
		Client: api.Client, Live: api.Live, Namespace: options.Namespace,
		Names: append([]string{ServiceName, service, service + ".svc", service + ".svc.cluster.local", "localhost", "127.0.0.1", "::1"}, options.Names...),
	}
	return keeper, keeper.Load(ctx)
}

// follow hands over the cache's own objects of a kind, and holds the server back until it has had them all.
func follow[T client.Object](ctx context.Context, mgr ctrl.Manager, s *server, kind T, put, remove func(T)) error {
	filled, err := index.Follow(ctx, mgr.GetCache(), kind, put, remove)
	s.filled = append(s.filled, filled)
	return err
}
