package sidecar_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/carrierpb"
	"github.com/squadron-dev/squadron/test/rig"
)

var _ = Describe("A game that leaks", func() {
	var p *process
	BeforeEach(func() { p = newProcess().start("--local") })

	It("watches is refused further ones, in each protocol, until it closes some", func(ctx context.Context) {
		conn := dial(p.agonesGRPC)
		leaked, closeAll := context.WithCancel(ctx)
		defer closeAll()
		for range 256 {
			rig.Must(rig.Must(agonespb.NewSDKClient(conn).WatchGameServer(leaked, &agonespb.Empty{})).Recv())
		}
		tooMany := ContainSubstring("at most 256 watches")
		watch := func() (*carrierpb.GameServer, error) {
			return rig.Must(carrierpb.NewSDKClient(conn).WatchGameServer(ctx, &carrierpb.Empty{})).Recv()
		}
		Expect(watch()).Error().To(MatchError(And(tooMany, ContainSubstring("ResourceExhausted"))))
		Expect(p.agones.open("GET /watch/gameserver")).To(And(HaveHTTPStatus(http.StatusTooManyRequests), HaveHTTPBody(tooMany)))
		socket, _, err := websocket.Dial(ctx, fmt.Sprintf("ws://localhost:%d/watch/gameserver", p.agones), nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(socket.Read(ctx)).Error().To(MatchError(tooMany))
		p.agones.call("POST /allocate")
		closeAll()
		Eventually(watch).ShouldNot(BeNil())
	})

	It("connections loses those that have been idle for longest, and never its watch", func() {
		watch := p.agones.open("GET /watch/gameserver")
		defer watch.Body.Close()
		leaked := make([]net.Conn, 140)
		for i := range leaked {
			leaked[i] = rig.Must(net.Dial("tcp", fmt.Sprint("127.0.0.1:", p.agones)))
			DeferCleanup(leaked[i].Close)
			rig.Must(io.WriteString(leaked[i], "POST /health HTTP/1.1\r\nHost: a\r\n\r\n"))
			Expect(http.ReadResponse(bufio.NewReader(leaked[i]), nil)).To(HaveHTTPBody("{}"))
		}
		closed := make(chan error, 1)
		go func() { _, err := leaked[0].Read(make([]byte, 1)); closed <- err }()
		Eventually(closed).Should(Receive(MatchError(io.EOF)))
		p.agones.call("POST /allocate")
		events := bufio.NewReader(watch.Body)
		Expect(events.ReadString('\n')).To(ContainSubstring("Ready"))
		Expect(events.ReadString('\n')).To(ContainSubstring("Allocated"))
	})
})

var _ = It("An oversized SDK call is refused, and the next is served", func(ctx context.Context) {
	p, huge := newProcess().start("--local"), strings.Repeat("x", 600<<10)
	sdk := agonespb.NewSDKClient(dial(p.agonesGRPC))
	Expect(sdk.SetAnnotation(ctx, &agonespb.KeyValue{Key: "a", Value: huge})).Error().To(MatchError(ContainSubstring("larger than max")))
	Expect(p.agones.open("GET /gameserver?" + huge[:40<<10])).To(HaveHTTPStatus(http.StatusRequestHeaderFieldsTooLarge))
	Expect(sdk.Ready(ctx, &agonespb.Empty{})).Error().NotTo(HaveOccurred())
})
