package sidecar_test

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Agones' SDK over REST", func() {
	var api restAPI
	BeforeEach(func() { api = newProcess().start("--local").agones })

	It("serves the built-in server with the keys and types that Unity insists on", func() {
		server := api.call("GET /gameserver {}")
		Expect(at(server, "object_meta", "creation_timestamp")).To(MatchRegexp(`^\d{10}$`))
		Expect(server).To(MatchJSON(fmt.Sprintf(`{
			"object_meta": {"name":"local", "namespace":"default", "uid":"1234", "resource_version":"v1", "generation":"1",
				"creation_timestamp":%q, "deletion_timestamp":"0", "annotations":{"annotation":"true"}, "labels":{"islocal":"true"}},
			"spec": {"health": {"disabled":false, "period_seconds":3, "failure_threshold":5, "initial_delay_seconds":10}},
			"status": {"state":"Ready", "address":"127.0.0.1", "ports":[{"name":"default","port":7777}], "players":null,
				"addresses": [{"type":"ExternalIP","address":"127.0.0.1"}, {"type":"PodIP","address":"127.0.0.1"}],
				"counters": {"rooms":{"count":"1","capacity":"10"}}, "lists": {"players":{"capacity":"100","values":["test0","test1","test2"]}}}
		}`, at(server, "object_meta", "creation_timestamp"))))
	})

	It("gives Unity no null and no missing key for a server that has nothing", func() {
		server := newProcess().start("-f", writeFile("kind: GameServer")).agones.call("GET /gameserver")
		Expect(at(server, "spec", "health", "disabled")).To(BeTrue())
		Expect(strings.Replace(server, `"players":null`, "", 1)).NotTo(ContainSubstring("null"))
		Expect(at(server, "status", "ports")).To(BeEmpty())
	})

	It("gives Unity one event a line, on a watch that has a body", func() {
		response := api.open("GET /watch/gameserver {}")
		defer response.Body.Close()
		lines := bufio.NewScanner(response.Body)
		api.call(`POST /reserve {"seconds":0}`, "POST /allocate {}", "POST /ready {}", "POST /shutdown {}")
		for _, state := range []string{"Ready", "Reserved", "Allocated", "Ready", "Shutdown"} {
			Expect(lines.Scan()).To(BeTrue())
			Expect(at(lines.Text(), "result", "status", "state")).To(Equal(state))
		}
	})

	It("gives Unreal one event a WebSocket message, of any size and to any origin", func(ctx context.Context) {
		socket, _, err := websocket.Dial(ctx, fmt.Sprint("ws://127.0.0.1:", api, "/watch/gameserver"),
			&websocket.DialOptions{HTTPHeader: http.Header{"Origin": {"http://engine.example"}}})
		Expect(err).NotTo(HaveOccurred())
		socket.SetReadLimit(1 << 20)
		next := func(path ...string) any {
			kind, event, err := socket.Read(ctx)
			Expect(err).NotTo(HaveOccurred())
			Expect(kind).To(Equal(websocket.MessageText))
			Expect(string(event)).NotTo(ContainSubstring("\n"))
			return at(string(event), append([]string{"result"}, path...)...)
		}
		Expect(next("status", "state")).To(Equal("Ready"))
		Expect(socket.Write(ctx, websocket.MessageText, []byte("{}"))).To(Succeed())
		api.call(`PUT /metadata/annotation {"key":"big","value":"` + strings.Repeat("x", 100_000) + `"}`)
		Expect(next("object_meta", "annotations", "agones.dev/sdk-big")).To(HaveLen(100_000))
		api.call("POST /reserve")
		Expect(next("status", "state")).To(Equal("Reserved"))
		Expect(socket.Close(websocket.StatusNormalClosure, "")).To(Succeed())
	})

	const (
		rooms   = "PATCH /v1beta1/counters/rooms "
		players = "PATCH /v1beta1/lists/players "
		seats   = `PUT /alpha/player/capacity {"count":1}`
	)
	connect := func(id string) string { return fmt.Sprintf(`POST /alpha/player/connect {"playerID":%q}`, id) }

	DescribeTable("answers", func(reply string, requests ...string) {
		Expect(api.call(requests...)).To(MatchJSON(reply))
	},
		Entry("pings", `{}`, "POST /health {}", "POST /health {} {}", "POST /health"),
		Entry("capacity, count and difference, in that order", `{"name":"rooms","count":"19","capacity":"20"}`,
			rooms+`{"name":"ignored","countDiff":"4","count":15,"capacity":"20"}`),
		Entry("a capacity below the count", `{"name":"rooms","count":"0","capacity":"0"}`, rooms+`{"capacity":0}`),
		Entry("a list's capacity alone", `{"name":"players","capacity":"2","values":["test0","test1"]}`, players+`{"capacity":2}`),
		Entry("Unreal's whole list", `{"name":"players","capacity":"3","values":["test0","test2","new"]}`,
			players+`{"name":"players","capacity":3,"values":["new","test2","new","test0","cut"]}`),
		Entry("an emptied list", `{"name":"players","capacity":"100","values":[]}`, players+`{"values":[]}`),
		Entry("a removal", `{"name":"players","capacity":"100","values":["test0","test2"]}`, `POST /v1beta1/lists/players:removeValue {"value":"test1"}`),
		Entry("a player who is there already, even at capacity", `{"bool":false}`, seats, connect("a"), connect("a")),
		Entry("a lower capacity, which removes nobody", `{"list":["a"]}`, seats, connect("a"), `PUT /alpha/player/capacity {}`, "GET /alpha/player/connected"),
		Entry("an ID that needs escaping", `{"bool":true}`, seats, connect("steam:1/ü 5%"), "GET /alpha/player/connected/steam:1%2F%C3%BC%205%25"),
		Entry("an ID with a percent sign", `{"bool":true}`, seats, connect("%41"), "GET /alpha/player/connected/%2541"),
		Entry("Unreal's unfilled path", `{"bool":false}`, "GET /alpha/player/connected/{0}"),
	)

	DescribeTable("refuses, and changes nothing for", func(request string, status int, cause string) {
		before := api.call("GET /gameserver")
		code, body := api.try(request)
		Expect(code).To(Equal(status))
		Expect(at(body, "message")).To(ContainSubstring(cause))
		Expect(api.call("GET /gameserver")).To(Equal(before))
	},
		Entry("broken JSON", "POST /reserve {", 400, "EOF"),
		Entry("a broken ping", "POST /health x", 400, "a ping is {}"),
		Entry("a key with a slash", `PUT /metadata/label {"key":"a/b"}`, 400, "1 to 59"),
		Entry("a key too long with its prefix", `PUT /metadata/annotation {"key":"`+strings.Repeat("k", 60)+`"}`, 400, "1 to 59"),
		Entry("a bad label value", `PUT /metadata/label {"key":"a","value":"b c"}`, 400, "label value"),
		Entry("too many annotation bytes", `PUT /metadata/annotation {"key":"a","value":"`+strings.Repeat("v", 270_000)+`"}`, 400, "larger than limit"),
		Entry("an unknown counter", "GET /v1beta1/counters/none", 500, "not found"),
		Entry("an empty update", rooms+`{"countDiff":0}`, 500, "invalid argument"),
		Entry("an update that fails halfway", rooms+`{"capacity":5,"count":6}`, 500, "out of range"),
		Entry("a difference that would overflow", rooms+`{"countDiff":"9223372036854775807"}`, 500, "out of range"),
		Entry("a count below zero", rooms+`{"countDiff":-2}`, 500, "out of range"),
		Entry("too large a list", players+`{"capacity":1001}`, 500, "out of range"),
		Entry("a value twice", addPlayer("test0"), 500, "already exists"),
		Entry("a long value", addPlayer(strings.Repeat("v", 257)), 500, "at most 256"),
		Entry("an absent value", `POST /v1beta1/lists/players:removeValue {"value":"none"}`, 500, "not found"),
		Entry("a player with no capacity", connect("a"), 500, "capacity of 0"),
	)
})
