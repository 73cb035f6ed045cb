package sdk

import (
	"context"
	"errors"
	"net/http"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/squadron-dev/squadron/internal/sidecar"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/alphapb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/betapb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/carrierpb"
)

const (
	watchPath  = "/watch/gameserver"
	healthPath = "/health"
)

// carrierREST routes Carrier's SDK, whose JSON has lowerCamelCase keys.
func carrierREST(ctx context.Context, core *sidecar.Core) (http.Handler, error) {
	mux, marshaler := newMux(false)
	return guarded(mux), errors.Join(
		carrierpb.RegisterSDKHandlerServer(ctx, mux, carrier{core: core}),
		mux.HandlePath(http.MethodGet, watchPath, watchRoute(mux, marshaler, carrier{core: core}.watch)),
	)
}

// agonesREST routes Agones' SDK, whose JSON has the keys of the proto files.
func agonesREST(ctx context.Context, core *sidecar.Core) (http.Handler, error) {
	mux, marshaler := newMux(true)
	return guarded(mux), errors.Join(
		agonespb.RegisterSDKHandlerServer(ctx, mux, stable{core: core}),
		alphapb.RegisterSDKHandlerServer(ctx, mux, alpha{core: core}),
		betapb.RegisterSDKHandlerServer(ctx, mux, beta{core: core}),
		mux.HandlePath(http.MethodGet, watchPath, watchRoute(mux, marshaler, stable{core: core}.watch)),
		mux.HandlePath(http.MethodPost, healthPath, healthRoute(core, mux, marshaler)),
	)
}

func newMux(protoNames bool) (*runtime.ServeMux, runtime.Marshaler) {
	marshaler := &runtime.JSONPb{
		MarshalOptions:   protojson.MarshalOptions{UseProtoNames: protoNames, EmitUnpopulated: true},
		UnmarshalOptions: protojson.UnmarshalOptions{DiscardUnknown: true},
	}
	return runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, marshaler),
		runtime.WithUnescapingMode(runtime.UnescapingModeAllExceptReserved),
		runtime.WithDisablePathLengthFallback(),
	), marshaler
}

// guarded bounds request bodies, and keeps names in paths as text.
func guarded(mux *runtime.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A stream of pings may last as long as the game.
		if r.URL.Path != healthPath {
			r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
		}
		// Without a RawPath the gateway would unescape a name such as "100%" twice.
		r.URL.RawPath = r.URL.EscapedPath()
		mux.ServeHTTP(w, r)
	})
}
