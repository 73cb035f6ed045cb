package sidecar_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	"github.com/onsi/gomega/gmeasure"

	"github.com/squadron-dev/squadron/internal/sidecar/wire/agonespb"
	"github.com/squadron-dev/squadron/internal/sidecar/wire/carrierpb"
)

var _ = Describe("The program", func() {
	It("serves both SDKs on a shared gRPC port, and Carrier's on a shared REST port", func(ctx context.Context) {
		p := newProcess()
		p.agonesGRPC, p.agones = p.carrierGRPC, p.carrier
		conn := dial(p.start("--local").carrierGRPC)
		Expect(agonespb.NewSDKClient(conn).GetGameServer(ctx, &agonespb.Empty{})).To(HaveField("Status.State", "Ready"))
		Expect(carrierpb.NewSDKClient(conn).GetGameServer(ctx, &carrierpb.Empty{})).To(HaveField("Status.State", "Running"))
		Expect(at(p.carrier.call("GET /gameserver"))).To(HaveKey("objectMeta"))
		Eventually(p.Terminate()).Should(gexec.Exit(0))
	})

	DescribeTable("says why it cannot start", func(cause string, args ...string) {
		session := newProcess().run(args...)
		Eventually(session).Should(gexec.Exit(1))
		Expect(session.Err).To(gbytes.Say(cause))
	},
		Entry(nil, "set GAMESERVER_NAME"),
		Entry(nil, "finding the cluster", "--gameserver-name=a", "--pod-namespace=b"),
		Entry(nil, "from 1 to 65535", "--local", "--grpc-port=70000"),
		Entry(nil, "both gRPC and REST", "--local", "--grpc-port=7", "--carrier-http-port=7"),
		Entry(nil, "not one of Error", "--local", "--log-level=loud"),
		Entry(nil, "no such file", "-f", "absent.yaml"),
		Entry(nil, "nothing listens", "wait", "--wait-timeout=50ms"),
	)

	It("stops if a port is taken", func() {
		taken, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer taken.Close()
		session := newProcess().run("--local", fmt.Sprint("--http-port=", taken.Addr().(*net.TCPAddr).Port))
		Eventually(session).Should(gexec.Exit(1))
		Expect(session.Err).To(gbytes.Say("address already in use"))
	})

	It("stays within 24 MiB after 200 calls", func(ctx context.Context) {
		p := newProcess().start("--local")
		sdk := agonespb.NewSDKClient(dial(p.agonesGRPC))
		for i := range 50 {
			p.agones.call("GET /gameserver", fmt.Sprintf(`PUT /metadata/label {"key":"n","value":"%d"}`, i))
			p.carrier.call("GET /gameserver")
			Expect(sdk.GetGameServer(ctx, &agonespb.Empty{})).Error().NotTo(HaveOccurred())
		}
		Expect(p.residentKiB()).To(BeNumerically("<=", 24<<10))

		reads := gmeasure.NewExperiment("reads")
		reads.SampleDuration("GET /gameserver", func(int) { p.agones.call("GET /gameserver") }, gmeasure.SamplingConfig{N: 200}, gmeasure.Precision(time.Microsecond))
		AddReportEntry("median read", reads.GetStats("GET /gameserver").DurationFor(gmeasure.StatMedian).String())
	})
})

func (p *process) residentKiB() (size int) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Command.Process.Pid))
	if err != nil {
		Skip("there is no /proc")
	}
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	Expect(fmt.Sscan(rest, &size)).To(Equal(1))
	AddReportEntry("resident KiB", size)
	return size
}

var _ = Describe("A manifest given with -f", func() {
	const fromAgones = `
kind: ConfigMap
---
apiVersion: agones.dev/v1
kind: GameServer
spec:
  ports: [{name: game, portPolicy: Passthrough, protocol: TCPUDP, range: default}]
  eviction: {safe: Never}
  players: {initialCapacity: 4}
  counters: {rooms: }
status:
  lists: {teams: {capacity: 2, values: [red]}}
`

	It("may be Agones', gets its defaults, and is reloaded unless it is broken", func() {
		path := writeFile(fromAgones)
		p := newProcess().start("-f", path)
		Expect(at(p.agones.call("GET /gameserver"), "status")).To(And(
			HaveKeyWithValue("state", "Scheduled"),
			HaveKeyWithValue("ports", at(`[{"name":"game-tcp","port":7777},{"name":"game-udp","port":7777}]`)),
			HaveKeyWithValue("counters", at(`{"rooms":{"count":"0","capacity":"1000"}}`)),
			HaveKeyWithValue("players", at(`{"count":"0","capacity":"4","ids":[]}`)),
			HaveKeyWithValue("lists", HaveKeyWithValue("teams", at(`{"capacity":"2","values":["red"]}`))),
		))
		Expect(os.WriteFile(path, []byte(fromAgones+"  state: Allocated"), 0o600)).To(Succeed())
		Eventually(p.agones.state).Should(Equal("Allocated"))
		Expect(os.WriteFile(path, []byte("{"), 0o600)).To(Succeed())
		Eventually(p.Err).Should(gbytes.Say("Cannot reload"))
		Expect(p.agones.state()).To(Equal("Allocated"))
		p.agones.call("POST /ready")
		Expect(p.agones.state()).To(Equal("Ready"))
	})

	It("may be as Windows saves it", func() {
		text := "\xff\xfe"
		for _, c := range []byte(strings.ReplaceAll(fromAgones, "\n", "\r\n")) {
			text += string([]byte{c, 0})
		}
		Expect(newProcess().start("-f", writeFile(text)).agones.call("GET /alpha/player/capacity")).To(MatchJSON(`{"count":"4"}`))
	})

	It("may be JSON, with any of its escapes", func() {
		p := newProcess().start("-f", writeFile(`{"kind":"GameServer","metadata":{"annotations":{"a":"\/\ud83d\ude00"}}}`))
		Expect(at(p.agones.call("GET /gameserver"), "object_meta", "annotations", "a")).To(Equal("/😀"))
	})

	DescribeTable("is refused", func(text, cause string) {
		session := newProcess().run("-f", writeFile(text))
		Eventually(session).Should(gexec.Exit(1))
		Expect(string(session.Err.Contents())).To(ContainSubstring(cause))
	},
		Entry("with no server", "kind: Squad", "no document with"),
		Entry("with two", "kind: GameServer\n---\nkind: GameServer", "more than one"),
		Entry("with a typo", "kind: GameServer\nspec: {counter: {}}", `unknown field "spec.counter"`),
		Entry("with a wrong type", "kind: GameServer\nspec: {ports: [{containerPort: web}]}", ": spec.ports.containerPort: found string, where a whole number"),
		Entry("with a quantity that would take minutes", "kind: GameServer\nspec: {template: {spec: {overhead: {cpu: '1e-999999999'}}}}", "out of range for a quantity"),
		Entry("with an unknown state", "kind: GameServer\nstatus: {state: Busy}", `"Busy" is not a state`),
		Entry("with a count above its capacity", "kind: GameServer\nspec: {counters: {a: {count: 1001}}}", `counter "a"`),
		Entry("with a value twice", "kind: GameServer\nspec: {lists: {a: {values: [b, b]}}}", "twice"),
	)
})
