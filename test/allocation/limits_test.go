package allocation_test

import (
	"bufio"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
)

// stall begins a request whose body stops one byte short.
func stall(r *replica, token string, sent int) *tls.Conn {
	GinkgoHelper()
	conn := must(tls.Dial("tcp", r.address, trust()))
	DeferCleanup(func() { _ = conn.Close() })
	// A refusal may cut this off.
	_, _ = fmt.Fprintf(conn, "POST /gameserverallocation HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s",
		token, sent+1, strings.Repeat(" ", sent))
	return conn
}

// asNeighbour runs a step in a second namespace, with a matchmaker of its own.
func asNeighbour(step func()) {
	defer func(n, t string) { namespace, token = n, t }(namespace, token)
	namespace = create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "neighbour-"}}).Name
	token = newMatchmaker("matchmaker")
	step()
}

var _ = Describe("The allocator", func() {
	noServer := beRefused(http.StatusTooManyRequests, "no available server")

	It("refuses a bad token without waiting for the body", func() {
		conn := must(tls.Dial("tcp", leader.address, trust()))
		defer conn.Close()
		must(io.WriteString(conn, "POST /gameserverallocation HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer bad\r\nContent-Length: 500000\r\n\r\n"))
		Expect(http.ReadResponse(bufio.NewReader(conn), nil)).To(HaveHTTPStatus(http.StatusUnauthorized))
	})

	It("holds only so much of one user's unfinished bodies, and serves others meanwhile", func() {
		hoarder := newAccount("hoarder")
		asHoarder := func() answer {
			return leader.ask(inArena+strings.Repeat(" ", 510<<10), "Authorization: Bearer "+hoarder)
		}
		var stalled []*tls.Conn
		for range 63 {
			stalled = append(stalled, stall(leader, hoarder, 511<<10))
		}
		// A try may take the room of one that is still arriving, so each adds to them.
		Eventually(func(g Gomega) {
			stalled = append(stalled, stall(leader, hoarder, 90<<10))
			g.Expect(leader.call(ctx, inArena+strings.Repeat(" ", 100<<10), "Authorization: Bearer "+hoarder)).To(beRefused(http.StatusServiceUnavailable, "32 MiB on the way"))
		}).Should(Succeed())
		Expect(leader.ask(inArena)).To(noServer)
		for _, conn := range stalled {
			Expect(conn.Close()).To(Succeed())
		}
		Eventually(asHoarder).Should(beRefused(http.StatusForbidden, "hoarder"))
	})

	It("closes the oldest of too many connections that have shown no right, and none of a matchmaker's", func() {
		r := extraReplica()
		var dials atomic.Int32
		r.http.Transport.(*http.Transport).DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			dials.Add(1)
			return new(net.Dialer).DialContext(ctx, network, address)
		}
		Expect(r.ask(inArena)).To(noServer)
		silent := make([]net.Conn, 1025)
		for i := range silent {
			silent[i] = must(net.Dial("tcp", r.address))
			DeferCleanup(silent[i].Close)
		}
		// After 30 seconds the server would close it anyway.
		Expect(silent[0].SetReadDeadline(time.Now().Add(25 * time.Second))).To(Succeed())
		Expect(silent[0].Read(make([]byte, 1))).Error().To(MatchError(io.EOF))
		Expect(tls.Client(silent[1], &tls.Config{RootCAs: trust().RootCAs, ServerName: "localhost"}).Handshake()).To(Succeed())
		Expect(r.ask(inArena)).To(noServer)
		Expect(dials.Load()).To(BeEquivalentTo(1))
	})

	It("bounds gRPC's messages, and the health watches of a connection", func(ctx context.Context) {
		conn := must(grpc.NewClient(standby.address, grpc.WithTransportCredentials(credentials.NewTLS(trust()))))
		defer conn.Close()
		_, err := pb.NewAllocationServiceClient(conn).Allocate(metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+token),
			&pb.AllocationRequest{Namespace: strings.Repeat("n", 2<<20)})
		Expect(err).To(And(WithTransform(status.Code, Equal(codes.ResourceExhausted)), MatchError(ContainSubstring("512 KiB"))))

		watch := func() (*grpc_health_v1.HealthCheckResponse, error) {
			return must(grpc_health_v1.NewHealthClient(conn).Watch(ctx, &grpc_health_v1.HealthCheckRequest{})).Recv()
		}
		for range 8 {
			must(watch())
		}
		Expect(watch()).Error().To(WithTransform(status.Code, Equal(codes.Unavailable)))
	})

	It("gives a namespace's caller a place to wait, when another's have taken them all", func(ctx context.Context) {
		newSquad("arena", 1)
		standby.take(inArena)
		waiting, sentAway := listen("arena"), make(chan answer, maxWaiting)
		for range maxWaiting {
			call := standby.begin(ctx, inArena, waitLong)
			go func() { sentAway <- <-call }()
		}
		Eventually(waiting).Should(BeEquivalentTo(maxWaiting))
		asNeighbour(func() { Expect(standby.ask(inArena, "Squadron-Wait-Seconds: 1")).To(noServer) })
		Eventually(sentAway).Should(Receive(beRefused(http.StatusTooManyRequests, "too many callers are waiting")))
		Eventually(waiting).Should(BeEquivalentTo(maxWaiting - 1))
	})

	It("serves one namespace while all of another's writes hang", func(ctx context.Context) {
		newSquad("arena", 17)
		var hanging atomic.Int32
		stuck, released := "/namespaces/"+namespace+"/", make(chan struct{})
		defer close(released)
		standby.wire.onAllocation(func(r *http.Request, next send) (*http.Response, error) {
			if strings.Contains(r.URL.Path, stuck) {
				hanging.Add(1)
				<-released
			}
			return next(r)
		})
		for range 17 {
			standby.begin(ctx, inArena)
		}
		Eventually(hanging.Load).Should(BeEquivalentTo(16))
		asNeighbour(func() {
			newSquad("arena", 1)
			standby.take(inArena)
		})
		Expect(hanging.Load()).To(BeEquivalentTo(16))
	})
})
