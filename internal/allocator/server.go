package allocator

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/peer"
	grpcstatus "google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

const (
	// maxBodyBytes leaves room for JSON, and lets most oversized requests get request.Parse's answer.
	maxBodyBytes   = 4 * request.MaxBytes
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
	handler, err := s.routes(ctx, checks)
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
		HTTP2: &http.HTTP2Config{MaxConcurrentStreams: maxStreams},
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

func (s *server) routes(ctx context.Context, checks *health.Server) (http.Handler, error) {
	rpc := grpc.NewServer(grpc.MaxRecvMsgSize(maxBodyBytes))
	pb.RegisterAllocationServiceServer(rpc, s.service)
	grpc_health_v1.RegisterHealthServer(rpc, checks)

	marshaler := &runtime.JSONPb{
		MarshalOptions:   protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true},
		UnmarshalOptions: protojson.UnmarshalOptions{DiscardUnknown: true},
	}
	rest := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, marshaler),
		runtime.WithIncomingHeaderMatcher(func(name string) (string, bool) {
			return name, name == request.KeyHeader || name == request.WaitHeader || name == request.WaitPriorityHeader
		}),
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ProtoMajor == 2 && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc") {
			// gRPC reads ahead without limit, and each method here takes one message.
			r.Body = http.MaxBytesReader(w, r.Body, 2*maxBodyBytes)
			rpc.ServeHTTP(w, r)
			return
		}
		body, err := readBody(w, r)
		if err != nil {
			runtime.HTTPError(r.Context(), rest, marshaler, w, r, grpcstatus.Errorf(codes.InvalidArgument, "%v: %v", errInvalid, err))
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		rest.ServeHTTP(w, r.WithContext(peer.NewContext(r.Context(), &peer.Peer{AuthInfo: credentials.TLSInfo{State: *r.TLS}})))
	}), pb.RegisterAllocationServiceHandlerServer(ctx, rest, s.service)
}

// readBody refuses what the gateway would pass over or drop in silence.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	// Without its key a request would be served, and its retry served again.
	if strings.ContainsFunc(r.Header.Get(request.KeyHeader), func(c rune) bool { return c < ' ' || c > '~' }) {
		return nil, fmt.Errorf("%s must be printable ASCII", request.KeyHeader)
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBodyBytes))
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, &struct{}{})
	}
	return body, err
}
