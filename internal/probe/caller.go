package probe

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"sync"
	"time"
)

const (
	maxReplyBytes  = 64 << 10
	maxHeaderBytes = 16 << 10
	// callsPerEndpoint bounds the calls in flight to one endpoint, and its idle connections.
	callsPerEndpoint = 128
	// maxPodConnections bounds the idle connections to Pods, each of which costs a file descriptor and
	// two goroutines. Further Pods get a connection per call.
	maxPodConnections = 1024
	// podBufferBytes holds a usual call or reply. Each connection has two, and in a large fleet most serve one call.
	podBufferBytes = 1 << 10
	idleTimeout    = 90 * time.Second
)

// DialFunc opens a connection, as net.Dialer.DialContext does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// Caller holds the connections that sessions share. It is safe for concurrent use.
type Caller struct {
	// Called, if set, is told the type of each gate hook that has been called, and how that went.
	Called func(kind string, err error)

	dialHost, dialPod DialFunc
	// inPod is set where loopback is the server's own Pod already.
	inPod      bool
	firstCalls stagger

	mu             sync.Mutex
	endpoints      map[endpointKey]*endpoint
	podConnections int
}

// NewCaller returns a Caller that uses dial, or the network if that is nil. A given dial gets host
// names unresolved, so it answers for where they lead; IP addresses are checked before it sees them.
func NewCaller(dial DialFunc) *Caller {
	c := &Caller{dialHost: dial, dialPod: dial, endpoints: map[endpointKey]*endpoint{}}
	if dial == nil {
		c.dialHost, c.dialPod = guardedDialer(false).DialContext, guardedDialer(true).DialContext
	}
	return c
}

// NewCallerInPod returns a Caller for a server's sidecar, which dials a loopback URL's host as it is.
func NewCallerInPod() *Caller {
	c := NewCaller(nil)
	c.inPod = true
	return c
}

type endpointKey struct {
	destination
	// namespace keeps one tenant's calls from using up another's slots at a hook that they share.
	namespace string
	// process and podPort are set for a loopback URL. An address alone would not tell Pods apart: the
	// next Pod gets it too.
	process process
	podPort int32
}

// endpoint is a URL with its own connections and its own limit on calls, so that it holds up no other.
type endpoint struct {
	key       endpointKey
	transport *http.Transport
	slots     chan struct{}
	users     int
}

// acquire returns the hook's endpoint, which lives until each of its users has released it.
func (c *Caller) acquire(hook *Hook, key endpointKey) *endpoint {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.endpoints[key]
	if e == nil {
		e = &endpoint{key: key, slots: make(chan struct{}, callsPerEndpoint), transport: &http.Transport{
			DialContext:            c.dialerFor(key),
			TLSClientConfig:        &tls.Config{RootCAs: hook.roots},
			TLSHandshakeTimeout:    key.timeout,
			MaxIdleConnsPerHost:    callsPerEndpoint,
			IdleConnTimeout:        idleTimeout,
			MaxResponseHeaderBytes: maxHeaderBytes,
		}}
		if key.podPort != 0 {
			e.transport.MaxIdleConnsPerHost = 1
			e.transport.ReadBufferSize, e.transport.WriteBufferSize = podBufferBytes, podBufferBytes
			e.transport.DisableKeepAlives = c.podConnections >= maxPodConnections
		}
		c.podConnections += e.podConnections()
		c.endpoints[key] = e
	}
	e.users++
	return e
}

func (c *Caller) release(e *endpoint) {
	c.mu.Lock()
	e.users--
	unused := e.users == 0
	if unused {
		c.podConnections -= e.podConnections()
		delete(c.endpoints, e.key)
	}
	c.mu.Unlock()
	if unused {
		// Closing a TLS connection writes to it, and can wait seconds for the peer.
		go e.transport.CloseIdleConnections()
	}
}

func (e *endpoint) podConnections() int {
	if e.key.podPort == 0 || e.transport.DisableKeepAlives {
		return 0
	}
	return 1
}

func (c *Caller) dialerFor(key endpointKey) DialFunc {
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		// The transport lets a dial outlive its request.
		ctx, cancel := context.WithTimeout(ctx, key.timeout)
		defer cancel()
		if key.podPort == 0 {
			return c.dialHost(ctx, network, address)
		}
		if c.inPod {
			host, _, err := net.SplitHostPort(address)
			if err != nil {
				return nil, err
			}
			return c.dialPod(ctx, network, net.JoinHostPort(host, strconv.Itoa(int(key.podPort))))
		}
		addr, err := netip.ParseAddr(key.process.address)
		if err != nil {
			return nil, failure("the server's status.address is not an IP address")
		}
		if err := checkAddress(addr, true); err != nil {
			return nil, err
		}
		return c.dialPod(ctx, network, netip.AddrPortFrom(addr, uint16(key.podPort)).String())
	}
}

// ask makes one call. Its timeout starts when the endpoint has a slot for it.
func (e *endpoint) ask(ctx context.Context, kind string, question request) (answer, error) {
	select {
	case e.slots <- struct{}{}:
		defer func() { <-e.slots }()
	case <-ctx.Done():
		return answer{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeout(ctx, e.key.timeout)
	defer cancel()

	body, err := question.encode()
	if err != nil {
		return answer{}, err
	}
	reply, err := e.post(ctx, body)
	if err != nil {
		return answer{}, err
	}
	return decodeReply(kind, reply)
}

func (e *endpoint) post(ctx context.Context, body []byte) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, e.key.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header.Set("Content-Type", "application/json")
	// This sends no header. It lets the transport try again if the peer closes an idle connection
	// just as it is reused, which is common: many servers keep one for five seconds, the default period.
	req.Header["Idempotency-Key"] = nil

	client := http.Client{
		Transport:     e.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	// An error page is read too, or its connection could not be reused.
	reply, err := io.ReadAll(io.LimitReader(resp.Body, maxReplyBytes+1))
	switch {
	case resp.StatusCode != http.StatusOK:
		return nil, failure(fmt.Sprintf("the reply's status is %d, not 200", resp.StatusCode))
	case len(reply) > maxReplyBytes:
		return nil, failure(fmt.Sprintf("the reply is larger than %d KiB", maxReplyBytes>>10))
	}
	return reply, err
}
