package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	"github.com/grpc-ecosystem/grpc-gateway/v2/runtime"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/sidecar"
)

// watch sends the server as it is, and then after each change that shows in the SDK's message.
func watch[M proto.Message](ctx context.Context, core *sidecar.Core, word func(*v1alpha1.GameServer) M, send func(M) error) error {
	var last M
	return withCode(core.Watch(ctx, func(server *v1alpha1.GameServer) error {
		next := word(server)
		if proto.Equal(next, last) {
			return nil
		}
		last = next
		return send(next)
	}))
}

// watchRoute serves a watch as lines of JSON or, if the request asks for it, over a WebSocket.
func watchRoute[M proto.Message](mux *runtime.ServeMux, marshaler runtime.Marshaler, run func(context.Context, func(M) error) error) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, _ map[string]string) {
		ctx := r.Context()
		write := func(event []byte) error {
			if _, err := w.Write(append(event, '\n')); err != nil {
				return err
			}
			return http.NewResponseController(w).Flush()
		}
		refuse := func(err error) { runtime.HTTPError(ctx, mux, marshaler, w, r, err) }
		if strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
			// Engines send whatever Origin they like.
			socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true})
			if err != nil {
				return
			}
			defer func() { _ = socket.CloseNow() }()
			ctx = untilClosed(ctx, socket)
			refuse = func(err error) { _ = socket.Close(websocket.StatusTryAgainLater, status.Convert(err).Message()) }
			write = func(event []byte) error { return socket.Write(ctx, websocket.MessageText, event) }
		} else {
			// Unity sends a body even here, and net/http notices a hang-up only once that has been read.
			_, _ = io.Copy(io.Discard, r.Body)
			w.Header().Set("Content-Type", "application/json")
		}
		err := run(ctx, func(server M) error {
			result, err := marshaler.Marshal(server)
			if err != nil {
				return err
			}
			return write(append(append([]byte(`{"result":`), result...), '}'))
		})
		// Otherwise a watch ends only when its client has gone, so there is nobody to tell why.
		if status.Code(err) == codes.ResourceExhausted {
			refuse(err)
		}
	}
}

// untilClosed reads the socket, which answers its pings, and drops what the client says.
func untilClosed(ctx context.Context, socket *websocket.Conn) context.Context {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for {
			if _, _, err := socket.Read(ctx); err != nil {
				return
			}
		}
	}()
	return ctx
}

// healthRoute takes each JSON value in the body as a ping, as it arrives. An empty body is one too.
func healthRoute(core *sidecar.Core, mux *runtime.ServeMux, marshaler runtime.Marshaler) runtime.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request, _ map[string]string) {
		body := &io.LimitedReader{R: r.Body}
		for pings := json.NewDecoder(body); ; core.Ping() {
			body.N = maxRequestBytes
			if err := pings.Decode(&struct{}{}); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				runtime.HTTPError(r.Context(), mux, marshaler, w, r, status.Error(codes.InvalidArgument, "a ping is {}: "+err.Error()))
				return
			}
		}
		core.Ping()
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, "{}")
	}
}

// withCode gives one of the core's errors its gRPC code.
func withCode(err error) error {
	if errors.Is(err, sidecar.ErrInvalid) {
		return status.Error(codes.InvalidArgument, err.Error())
	}
	if errors.Is(err, sidecar.ErrTooManyWatches) {
		return status.Error(codes.ResourceExhausted, err.Error())
	}
	return status.FromContextError(err).Err()
}
