// Package sdk serves Carrier's SDK and Agones' SDK, over gRPC and REST, on loopback. It translates;
// the rules are in the core.
package sdk

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/stats"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/squadron-dev/squadron/internal/sidecar"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/alphapb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/betapb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/carrierpb"
	"github.com/squadron-dev/squadron/internal/surplus"
)

const (
	// maxRequestBytes has room for the largest annotation or list.
	maxRequestBytes = 512 << 10
	maxHeaderBytes  = 32 << 10
	// maxIdleConnections is for each REST port. It is there for a game that opens one for each call, and closes none.
	maxIdleConnections = 128
)

// Server is the listening SDKs. Connections and streams have no time limit, since most clients
// never open theirs again.
type Server struct {
	closers []func()
	failed  chan error
	// present counts the gRPC connections and the REST requests that are open.
	present atomic.Int64
}

// Serve starts to serve the core on the ports.
func Serve(ctx context.Context, core *sidecar.Core, ports Ports) (*Server, error) {
	if err := ports.validate(); err != nil {
		return nil, err
	}
	carrierRoutes, carrierErr := carrierREST(ctx, core)
	agonesRoutes, agonesErr := agonesREST(ctx, core)
	if err := errors.Join(carrierErr, agonesErr); err != nil {
		return nil, fmt.Errorf("routing REST: %w", err)
	}
	s := &Server{failed: make(chan error, 1)}
	rpc := s.newGRPC(core)
	servers := map[uint16]func(net.Listener) error{ports.CarrierGRPC: rpc.Serve, ports.AgonesGRPC: rpc.Serve}
	servers[ports.AgonesHTTP] = s.newHTTP(agonesRoutes).Serve
	servers[ports.CarrierHTTP] = s.newHTTP(carrierRoutes).Serve
	for port, serve := range servers {
		listeners, err := listen(port)
		if err != nil {
			s.Close()
			return nil, fmt.Errorf("opening an SDK port: %w", err)
		}
		for _, listener := range listeners {
			go func() {
				err := serve(listener)
				select {
				case s.failed <- fmt.Errorf("serving %s: %w", listener.Addr(), err):
				default:
				}
			}()
		}
	}
	return s, nil
}

// Failed tells of a listener that has stopped.
func (s *Server) Failed() <-chan error { return s.failed }

// AwaitDeparture returns once no client is left.
func (s *Server) AwaitDeparture(ctx context.Context) error {
	return wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(context.Context) (bool, error) {
		return s.present.Load() == 0, nil
	})
}

// Close ends the listeners and their connections.
func (s *Server) Close() {
	for _, closeOne := range s.closers {
		closeOne()
	}
}

func (s *Server) newGRPC(core *sidecar.Core) *grpc.Server {
	server := grpc.NewServer(
		grpc.MaxRecvMsgSize(maxRequestBytes),
		grpc.MaxHeaderListSize(maxHeaderBytes),
		grpc.StatsHandler(connections{s}),
		// By default a client that pings often is cut off.
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: time.Nanosecond, PermitWithoutStream: true}),
		// So is one that leaves the server's ping unanswered, as a game in a debugger does.
		grpc.KeepaliveParams(keepalive.ServerParameters{Time: longestReservation * time.Second}),
	)
	carrierpb.RegisterSDKServer(server, carrier{core: core})
	agonespb.RegisterSDKServer(server, stable{core: core})
	alphapb.RegisterSDKServer(server, alpha{core: core})
	betapb.RegisterSDKServer(server, beta{core: core})
	s.closers = append(s.closers, server.Stop)
	return server
}

func (s *Server) newHTTP(routes http.Handler) *http.Server {
	var hangUps sync.Map
	idle := surplus.New(maxIdleConnections)
	server := &http.Server{
		MaxHeaderBytes: maxHeaderBytes,
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.present.Add(1)
			defer s.present.Add(-1)
			routes.ServeHTTP(w, r)
		}),
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			ctx = sidecar.WithCaller(ctx)
			hangUps.Store(conn, ctx)
			return ctx
		},
		ConnState: func(conn net.Conn, state http.ConnState) {
			if idle.Remove(conn); state == http.StateNew || state == http.StateIdle {
				idle.Add(conn)
			}
			if state == http.StateClosed || state == http.StateHijacked {
				ctx, _ := hangUps.LoadAndDelete(conn)
				sidecar.HangUp(ctx.(context.Context))
			}
		},
	}
	s.closers = append(s.closers, func() { _ = server.Close() })
	return server
}

// connections follows the lives of gRPC connections.
type connections struct{ *Server }

func (connections) TagRPC(ctx context.Context, _ *stats.RPCTagInfo) context.Context { return ctx }

func (connections) HandleRPC(context.Context, stats.RPCStats) {}

func (connections) TagConn(ctx context.Context, _ *stats.ConnTagInfo) context.Context {
	return sidecar.WithCaller(ctx)
}

func (c connections) HandleConn(ctx context.Context, event stats.ConnStats) {
	switch event.(type) {
	case *stats.ConnBegin:
		c.present.Add(1)
	case *stats.ConnEnd:
		sidecar.HangUp(ctx)
		c.present.Add(-1)
	}
}
