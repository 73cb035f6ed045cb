//go:build e2e

package e2e_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	pingPeriod   = 50 * time.Millisecond
	replyTimeout = 5 * time.Second
)

// addressOf reads a server's address and first port from the table that a person would.
func addressOf(server string) string {
	GinkgoHelper()
	header, row, _ := strings.Cut(kubectl("get", "gs", server), "\n")
	// A cell may be empty, so cells are found by position.
	cell := func(column string) string {
		Expect(strings.Fields(header)).To(ContainElement(column))
		text := row[strings.Index(header, column):]
		return text[:strings.IndexAny(text, " ,")]
	}
	return net.JoinHostPort(cell("ADDRESS"), cell("PORT"))
}

// A player is in a match on the example game, and pings it until leave. No ping is sent twice, and a
// restarted game would not know the player, so one lost packet or process is a gap.
type player struct {
	server, build string
	conn          net.Conn
	stop          context.CancelFunc
	// outcome gets the first gap, or nil after stop.
	outcome chan error
}

// join starts a match on a server, which must run this build.
func join(server, build string) *player {
	GinkgoHelper()
	playing, stop := context.WithCancel(ctx)
	p := &player{server, build, must(net.Dial("udp", addressOf(server))), stop, make(chan error, 1)}
	DeferCleanup(p.conn.Close)
	DeferCleanup(stop)
	// A game that was resized in place takes a moment to reopen.
	Eventually(p.ask).WithArguments("join", "welcome").Should(Succeed())
	go func() { p.outcome <- p.play(playing) }()
	return p
}

func (p *player) play(ctx context.Context) error {
	for pings := 1; ctx.Err() == nil; pings++ {
		time.Sleep(pingPeriod)
		if err := p.ask("ping", "pong"); err != nil {
			return fmt.Errorf("ping %d, at %s: %w", pings, time.Now().Format(time.StampMilli), err)
		}
	}
	return nil
}

// leave ends the match, and fails if it had a gap.
func (p *player) leave() {
	GinkgoHelper()
	p.stop()
	Expect(<-p.outcome).To(Succeed(), "the match on %s had a gap", p.server)
	Expect(p.ask("ping", "pong")).To(Succeed())
	Expect(p.ask("leave", "bye")).To(Succeed())
}

func (p *player) ask(command, answer string) error {
	if err := p.conn.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return err
	}
	if _, err := p.conn.Write([]byte(command)); err != nil {
		return err
	}
	buffer := make([]byte, 512)
	n, err := p.conn.Read(buffer)
	if err != nil {
		return err
	}
	if reply, want := string(buffer[:n]), fmt.Sprintf("%s server=%s build=%s ", answer, p.server, p.build); !strings.HasPrefix(reply, want) {
		return fmt.Errorf("the answer to %s was %q, which does not start with %q", command, reply, want)
	}
	return nil
}

// expectFleetPlays plays a moment on every server but the given ones. There must be n, all on this build.
func expectFleetPlays(n int, build string, except ...string) {
	GinkgoHelper()
	Eventually(servers).Should(HaveLen(n + len(except)))
	for _, server := range must(servers()) {
		if !slices.Contains(except, server.Name) {
			join(server.Name, build).leave()
		}
	}
}
