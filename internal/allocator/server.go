package allocator

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
)

const (
	maxHeaderBytes = 32 << 10
	// maxStreams is per connection. A gRPC client has just one, so it must hold more than may wait.
	maxStreams    = 4096
	readTimeout   = 30 * time.Second
	idleTimeout   = 5 * time.Minute
	shutdownGrace = 5 * time.Second
)

// server is the one TLS port.
type server struct {
	address     string
	certificate func(*tls.ClientHelloInfo) (*tls.Certificate, error)
	// askForCerts is off without a client CA, since a browser would prompt for one.
	askForCerts bool
	service     *service
	filled      []toolscache.DoneChecker
	listening   atomic.Bool
}

func (*server) NeedLeaderElection() bool { return false }

func (s *server) ready(*http.Request) error {
	if !s.listening.Load() {
		return errors.New("the allocator is not serving")
	}
	return nil
}

// Start opens the port only once the index is filled, so that no caller is refused for want of it.
func (s *server) Start(ctx context.Context) error {
	if !toolscache.WaitFor(ctx, "", s.filled...) {
		return nil
	}
	checks := health.NewServer()
	checks.SetServingStatus(pb.AllocationService_ServiceDesc.ServiceName, grpc_health_v1.HealthCheckResponse_SERVING)
	in := newIntake(s.service.gate)
	handler, err := newRoutes(ctx, in, s.service, checks)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", s.address)
	if err != nil {
		return fmt.Errorf("opening the allocator's port: %w", err)
	}
	web := &http.Server{
		Handler: handler, TLSConfig: &tls.Config{GetCertificate: s.certificate, MinVersion: tls.VersionTLS12},
		ReadTimeout: readTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaderBytes,
		ConnContext: in.connected, ConnState: in.changed,
		HTTP2: &http.HTTP2Config{MaxConcurrentStreams: maxStreams, WriteByteTimeout: readTimeout},
		// Load balancers' probes fail the handshake all day.
		ErrorLog: slog.NewLogLogger(logr.ToSlogHandler(log.FromContext(ctx).WithName("allocator")), slog.LevelInfo-1),
	}
	if s.askForCerts {
		// The gate verifies them, so that a CA that is withdrawn also shuts out open connections.
		web.TLSConfig.ClientAuth = tls.RequestClientCert
	}
	failed := make(chan error, 1)
	go func() { failed <- web.ServeTLS(listener, "", "") }()
	s.listening.Store(true)
	select {
	case err := <-failed:
		return fmt.Errorf("serving the allocator: %w", err)
	case <-ctx.Done():
	}

	s.listening.Store(false)
	checks.Shutdown()
	s.service.desk.Close()
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), shutdownGrace)
	defer cancel()
	_ = web.Shutdown(grace) // a health watch never ends by itself
	return web.Close()
}
