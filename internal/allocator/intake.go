package allocator

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/squadron-dev/squadron/internal/allocator/access"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/surplus"
)

const (
	// maxBodyBytes leaves room for JSON, and lets most oversized requests get request.Parse's answer.
	maxBodyBytes = 4 * request.MaxBytes
	// maxStrangers bounds the connections that have yet to carry a request of someone who may allocate.
	maxStrangers = 1024
	// maxArrivingBytes bounds one user's requests on their way in. Each counts as requestOverhead and its body.
	maxArrivingBytes, requestOverhead = 32 << 20, 8 << 10
	// maxDecodingBytes bounds the large bodies that are decoded at once. One can swell fiftyfold before it is judged.
	maxDecodingBytes = 2 * maxBodyBytes
)

var errFlood = errors.New("too many requests are arriving at once")

// intake keeps what a caller can make the manager hold small, until the caller is known to have the right.
type intake struct {
	gate      *access.Gate
	strangers *surplus.Conns
	decoding  *semaphore.Weighted

	mu       sync.Mutex
	arriving map[string]int // bytes, by user
}

func newIntake(gate *access.Gate) *intake {
	return &intake{gate: gate, strangers: surplus.New(maxStrangers), decoding: semaphore.NewWeighted(maxDecodingBytes), arriving: map[string]int{}}
}

// A link is a connection, in the contexts of its requests.
type link struct {
	net.Conn
	healthCalls atomic.Int32
}

type (
	linkKey    struct{}
	arrivalKey struct{}
)

func (in *intake) connected(ctx context.Context, conn net.Conn) context.Context {
	in.strangers.Add(conn.(*tls.Conn).NetConn())
	return context.WithValue(ctx, linkKey{}, &link{Conn: conn.(*tls.Conn).NetConn()})
}

func (in *intake) changed(conn net.Conn, state http.ConnState) {
	if state == http.StateClosed {
		in.strangers.Remove(conn.(*tls.Conn).NetConn())
	}
}

// An arrival is a request whose caller is known and whose body has been read, or else the fault that it met.
type arrival struct {
	intake *intake
	link   *link
	caller access.Caller
	fault  error
	// charged and decoding are what it holds of the two bounds.
	charged  int
	decoding atomic.Int64
	settled  sync.Once
}

// receive reads no body before it knows who has sent it. Settle the arrival when the request is over.
func (in *intake) receive(r *http.Request, limit int) (a *arrival, body []byte) {
	a = &arrival{intake: in, link: r.Context().Value(linkKey{}).(*link)}
	body, a.fault = a.read(r, limit)
	return a, body
}

func (a *arrival) read(r *http.Request, limit int) ([]byte, error) {
	credential, err := access.NewCredential(r.Header.Values("Authorization"), r.TLS.PeerCertificates)
	if err != nil {
		return nil, err
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // the server has only TCP connections
	if a.caller, err = a.intake.gate.Identify(r.Context(), credential, address); err != nil {
		return nil, err
	}
	// The gateway would drop such a key in silence. The request would be served, and its retry served again.
	if strings.ContainsFunc(r.Header.Get(request.KeyHeader), func(c rune) bool { return c < ' ' || c > '~' }) {
		return nil, fmt.Errorf("%w: %s must be printable ASCII", errInvalid, request.KeyHeader)
	}
	if err := a.charge(requestOverhead); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(io.TeeReader(io.LimitReader(r.Body, int64(limit)+1), a))
	switch {
	case errors.Is(err, errFlood):
		return nil, err
	case err != nil:
		return nil, fmt.Errorf("%w: reading the body: %w", errInvalid, err)
	case len(body) > limit:
		return nil, errTooLarge
	}
	if len(body) <= requestOverhead {
		return body, nil
	}
	if err := a.intake.decoding.Acquire(r.Context(), int64(len(body))); err != nil {
		return nil, err
	}
	a.decoding.Store(int64(len(body)))
	return body, nil
}

// Write counts a part of the body.
func (a *arrival) Write(part []byte) (int, error) { return len(part), a.charge(len(part)) }

func (a *arrival) charge(bytes int) error {
	in, user := a.intake, a.caller.Name()
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.arriving[user]+bytes > maxArrivingBytes {
		return fmt.Errorf("%w: user %q has %d MiB on the way", errFlood, user, maxArrivingBytes>>20)
	}
	in.arriving[user] += bytes
	a.charged += bytes
	return nil
}

// decoded lets another request be decoded.
func (a *arrival) decoded() { a.intake.decoding.Release(a.decoding.Swap(0)) }

// welcome is for a request whose caller has the right. The desk has its own bounds.
func (a *arrival) welcome() {
	a.intake.strangers.Remove(a.link.Conn)
	a.settle()
}

func (a *arrival) settle() {
	a.settled.Do(func() {
		a.decoded()
		in, user := a.intake, a.caller.Name()
		in.mu.Lock()
		defer in.mu.Unlock()
		if in.arriving[user] -= a.charged; in.arriving[user] == 0 {
			delete(in.arriving, user)
		}
	})
}
