package allocator

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/protobuf/encoding/protojson"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

const (
	// frameHeaderBytes come before each gRPC message. All zeros, they stand for an empty one.
	frameHeaderBytes = 5
	// Anyone may ask after the allocator's health, within these bounds for each connection.
	maxHealthCalls, maxHealthBytes = 8, 1 << 10
)

var errTooLarge = fmt.Errorf("the body is too large: it may have %d KiB", maxBodyBytes>>10)

// routes is the handler of both protocols. A request that intake has faulted goes on with an empty body, so
// that the service refuses it in the caller's own protocol.
type routes struct {
	intake *intake
	rpc    *grpc.Server
	rest   *runtime.ServeMux
}

func newRoutes(ctx context.Context, in *intake, allocations *service, checks *health.Server) (*routes, error) {
	rpc := grpc.NewServer(grpc.MaxRecvMsgSize(maxBodyBytes))
	pb.RegisterAllocationServiceServer(rpc, allocations)
	grpc_health_v1.RegisterHealthServer(rpc, checks)
	rest := runtime.NewServeMux(
		runtime.WithMarshalerOption(runtime.MIMEWildcard, &runtime.JSONPb{
			MarshalOptions:   protojson.MarshalOptions{UseProtoNames: true, EmitUnpopulated: true},
			UnmarshalOptions: protojson.UnmarshalOptions{DiscardUnknown: true},
		}),
		runtime.WithIncomingHeaderMatcher(func(name string) (string, bool) {
			return name, name == request.KeyHeader || name == request.WaitHeader || name == request.WaitPriorityHeader
		}),
	)
	return &routes{in, rpc, rest}, pb.RegisterAllocationServiceHandlerServer(ctx, rest, allocations)
}

func (h *routes) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch isGRPC := r.ProtoMajor == 2 && strings.HasPrefix(r.Header.Get("Content-Type"), "application/grpc"); {
	case isGRPC && strings.HasPrefix(r.URL.Path, "/"+grpc_health_v1.Health_ServiceDesc.ServiceName+"/"):
		h.serveHealth(w, r)
	case isGRPC:
		h.serveGRPC(w, r)
	default:
		h.serveREST(w, r)
	}
}

func (h *routes) serveHealth(w http.ResponseWriter, r *http.Request) {
	calls := &r.Context().Value(linkKey{}).(*link).healthCalls
	defer calls.Add(-1)
	if calls.Add(1) > maxHealthCalls {
		http.Error(w, fmt.Sprintf("a connection may have %d health calls at once", maxHealthCalls), http.StatusServiceUnavailable)
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxHealthBytes)
	h.rpc.ServeHTTP(w, r)
}

func (h *routes) serveGRPC(w http.ResponseWriter, r *http.Request) {
	a, body := h.intake.receive(r, frameHeaderBytes+maxBodyBytes)
	defer a.settle()
	if a.fault != nil {
		body = make([]byte, frameHeaderBytes)
	}
	h.rpc.ServeHTTP(w, a.onward(r, body))
}

func (h *routes) serveREST(w http.ResponseWriter, r *http.Request) {
	a, body := h.intake.receive(r, maxBodyBytes)
	defer a.settle()
	if len(body) > 0 {
		// The gateway would pass over what follows the first value.
		a.fault = json.Unmarshal(body, &struct{}{})
	}
	if a.fault != nil && (len(body) > 0 || errors.Is(a.fault, errTooLarge)) {
		a.fault, body = fmt.Errorf("%w: %s", errInvalid, a.fault.Error()), nil
	}
	h.rest.ServeHTTP(w, a.onward(r, body))
}

func (a *arrival) onward(r *http.Request, body []byte) *http.Request {
	r = r.WithContext(context.WithValue(r.Context(), arrivalKey{}, a))
	r.Body = io.NopCloser(bytes.NewReader(body))
	return r
}
