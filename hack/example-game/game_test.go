package main

import (
	"context"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
)

func TestExampleGame(t *testing.T) {
	log.SetOutput(GinkgoWriter)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	RunSpecs(t, "Example game")
}

const (
	plainReview = `{"request":{"uid":"u","name":"arena-1","namespace":"games","status":"Created"},"response":null}`
	drainReview = `{"request":{"uid":"u","name":"arena-1","namespace":"games","constraints":[{"type":"NotInService","effective":true,"timeAdded":"2021-06-17T08:00:00Z"}],"status":"Created"},"response":null}`
)

var _ = Describe("The game", func() {
	var (
		g   *game
		now time.Time
	)
	call := func(path, body string) *httptest.ResponseRecorder {
		reply := httptest.NewRecorder()
		g.hooks().ServeHTTP(reply, httptest.NewRequest(http.MethodPost, path, strings.NewReader(body)))
		return reply
	}
	say := func(allowed bool) OmegaMatcher {
		return And(HaveHTTPStatus(http.StatusOK), HaveHTTPBody(ContainSubstring(`"response":{"uid":"u","allowed":%t`, allowed)))
	}
	BeforeEach(func() {
		g, now = newGame("arena-1", "v1"), time.Now()
		g.now = func() time.Time { return now }
	})

	It("counts each player once", func() {
		Expect(g.play("a", "ping")).To(Equal("not-joined server=arena-1 build=v1 players=0\n"))
		g.play("a", "join")
		g.play("b", "join")
		Expect(g.play("a", "join")).To(Equal("welcome server=arena-1 build=v1 players=2\n"))
		Expect(g.play("b", "leave")).To(Equal("bye server=arena-1 build=v1 players=1\n"))
		Expect(g.play("a", "ping")).To(HavePrefix("pong "))
		Expect(g.play("a", "dance")).To(HavePrefix("say-join-ping-or-leave "))
	})

	It("reports the end of a match once, however short it was, and closes after its last", func() {
		ended := func(last bool) bool { _, ended := g.match(last); return ended }
		Expect(ended(true)).To(BeFalse())
		for _, last := range []bool{false, true} {
			Expect(g.play("a", "join")).To(HavePrefix("welcome "))
			g.play("a", "leave")
			Expect([]bool{ended(last), ended(last)}).To(Equal([]bool{true, false}))
		}
		Expect(g.play("a", "join")).To(HavePrefix("closed "))
	})

	It("has a limit on players", func() {
		for i := range maxPlayers {
			Expect(g.play(strconv.Itoa(i), "join")).To(HavePrefix("welcome "))
		}
		Expect(g.play("late", "join")).To(HavePrefix("full "))
	})

	It("lets a match finish once out of service, and takes nobody new", func() {
		Expect(call("/ready", plainReview)).To(say(true))
		g.play("a", "join")
		Expect(call("/drain", drainReview)).To(say(true))
		Expect(g.play("b", "join")).To(HavePrefix("closed "))
		Expect(g.play("a", "ping")).To(HavePrefix("pong "))
		Expect(call("/empty", plainReview)).To(say(false))
		g.play("a", "leave")
		Expect(call("/empty", plainReview)).To(say(true))
	})

	It("takes nobody after saying that it is empty, even if it missed the notice", func() {
		Expect(call("/empty", plainReview)).To(say(true))
		Expect(g.play("a", "join")).To(HavePrefix("closed "))
	})

	It("drops a player who falls silent, and not one who pings", func() {
		g.play("a", "join")
		now = now.Add(idleTimeout)
		g.play("a", "ping")
		now = now.Add(idleTimeout)
		Expect(call("/empty", plainReview)).To(say(false))
		now = now.Add(time.Second)
		Expect(call("/empty", plainReview)).To(say(true))
	})

	It("reopens only when the readiness hook goes on alone", func() {
		for range 3 {
			call("/empty", plainReview)
			for range readyCallsToReopen - 1 {
				call("/ready", plainReview)
			}
			now = now.Add(time.Hour)
			Expect(g.play("a", "join")).To(HavePrefix("closed "))
		}
		call("/ready", plainReview)
		Expect(g.play("a", "join")).To(HavePrefix("welcome "))
	})

	DescribeTable("stays open after", func(body string, status int) {
		Expect(call("/drain", body)).To(HaveHTTPStatus(status))
		Expect(g.play("a", "join")).To(HavePrefix("welcome "))
	},
		Entry("a constraint that is not effective", strings.Replace(drainReview, "true", "false", 1), http.StatusOK),
		Entry("a call for another server", strings.Replace(drainReview, "arena-1", "arena-2", 1), http.StatusMisdirectedRequest),
		Entry("a body that is not JSON", "drain", http.StatusBadRequest),
		Entry("an oversized body", strings.Repeat(" ", maxRequestBytes)+drainReview, http.StatusBadRequest),
	)
})

var _ = Describe("The program", func() {
	var env map[string]string
	getenv := func(name string) string { return env[name] }
	BeforeEach(func() {
		env = map[string]string{
			"GAMESERVER_NAME": "arena-1", "GAME_BUILD": "v2", "GAME_HOST": "127.0.0.1",
			"SQUADRON_PORT_GAME": "0", "SQUADRON_PORT_HOOKS": "0",
		}
	})

	It("serves players and hooks until it is told to stop", func(ctx context.Context) {
		output := gbytes.NewBuffer()
		log.SetOutput(output)
		DeferCleanup(log.SetOutput, GinkgoWriter)
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		done := make(chan error, 1)
		go func() { done <- run(ctx, getenv) }()
		Eventually(output).Should(gbytes.Say("hooks on"))
		addresses := regexp.MustCompile(`127\.0\.0\.1:\d+`).FindAllString(string(output.Contents()), 2)

		player, err := net.Dial("udp", addresses[0])
		Expect(err).NotTo(HaveOccurred())
		defer player.Close()
		// Without GAME_FAULTS this is no command.
		Expect(player.Write([]byte("crash\n"))).Error().NotTo(HaveOccurred())
		Expect(player.Write([]byte("join\n"))).Error().NotTo(HaveOccurred())
		Eventually(gbytes.BufferReader(player)).Should(gbytes.Say("welcome server=arena-1 build=v2 players=1\n"))

		reply, err := http.Post("http://"+addresses[1]+"/empty", "application/json", strings.NewReader(plainReview))
		Expect(err).NotTo(HaveOccurred())
		defer reply.Body.Close()
		Expect(reply).To(HaveHTTPBody(ContainSubstring(`"allowed":false,"reason":"players=1"`)))

		stop()
		Eventually(done).Should(Receive(Succeed()))
	})

	DescribeTable("fails with the cause", func(ctx context.Context, name, value, cause string) {
		env[name] = value
		Expect(run(ctx, getenv)).To(MatchError(ContainSubstring(cause)))
	},
		Entry("as the broken build", "GAME_BUILD", "broken", "on purpose"),
		Entry("on an unknown way to end a match", "GAME_SDK", "true", "GAME_SDK"),
		Entry("on a bad port", "SQUADRON_PORT_HOOKS", "70000", "SQUADRON_PORT_HOOKS"),
	)
})
