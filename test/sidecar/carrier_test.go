package sidecar_test

import (
	"bufio"
	"context"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/types/known/emptypb"
)

const draining = `
apiVersion: carrier.ocgi.dev/v1alpha1
kind: GameServer
metadata:
  name: arena
  namespace: games
  uid: u-1
  resourceVersion: "7"
  generation: 2
  creationTimestamp: "1970-01-01T00:00:10Z"
  deletionTimestamp: "1970-01-01T00:00:20Z"
  labels: {l: "1"}
  annotations: {a: "2"}
spec:
  readinessGates: [up]
  deletableGates: [empty]
  constraints:
    - {type: NotInService, effective: true, message: go, timeAdded: "1970-01-01T00:00:30Z"}
    - {type: NotInService}
status:
  address: 10.0.0.1
  nodeName: node-1
  conditions:
    - {type: PodReady, status: "True", message: fine, lastProbeTime: "1970-01-01T00:00:50Z", lastTransitionTime: "1970-01-01T00:00:40Z"}
  loadBalancerStatus:
    ingress:
      - ip: 192.0.2.1
        ports:
          - {name: one, protocol: TCPUDP, containerPort: 1, externalPort: 2}
          - {name: many, protocol: UDP, containerPortRange: {minPort: 3, maxPort: 4}, externalPortRange: {minPort: 5, maxPort: 6}}
`

// field finds the values at a path of field numbers, as numbers and strings. The specs thus check the
// numbers on the wire, which a client made from our own proto files could not.
func field(message []byte, path ...protowire.Number) (values []any) {
	for len(message) > 0 {
		number, kind, n := protowire.ConsumeTag(message)
		size := protowire.ConsumeFieldValue(number, kind, message[n:])
		value := message[n : n+size]
		message = message[n+size:]
		if number != path[0] {
			continue
		}
		if kind == protowire.VarintType {
			v, _ := protowire.ConsumeVarint(value)
			values = append(values, int(v))
		} else if inner, _ := protowire.ConsumeBytes(value); len(path) == 1 {
			values = append(values, string(inner))
		} else {
			values = append(values, field(inner, path[1:]...)...)
		}
	}
	return values
}

func keyValue(key, value string) *emptypb.Empty {
	raw := protowire.AppendString(protowire.AppendTag(nil, 1, protowire.BytesType), key)
	message := &emptypb.Empty{}
	message.ProtoReflect().SetUnknown(protowire.AppendString(protowire.AppendTag(raw, 2, protowire.BytesType), value))
	return message
}

var _ = Describe("Carrier's SDK", func() {
	const service = "/carrier.dev.sdk.SDK/"
	var p *process
	BeforeEach(func() { p = newProcess().start("-f", writeFile(draining)) })

	It("has every field under its number", func(ctx context.Context) {
		reply := &emptypb.Empty{}
		Expect(dial(p.carrierGRPC).Invoke(ctx, service+"GetGameServer", &emptypb.Empty{}, reply)).To(Succeed())
		under := func(parent ...protowire.Number) (values []any) {
			for number := range protowire.Number(7) {
				values = append(values, field(reply.ProtoReflect().GetUnknown(), append(parent, number+1)...)...)
			}
			return values
		}
		Expect(under(1)).To(Equal([]any{"arena", "games", "u-1", "7", 2, 10, 20}))
		Expect(append(under(1, 8), under(1, 9)...)).To(Equal([]any{"a", "2", "l", "1"}))
		Expect(under(2)[2:]).To(Equal([]any{"up", "empty"}))
		Expect(under(2, 1)).To(Equal([]any{"NotInService", "NotInService", 1, "go", 30}))
		Expect(under(3)[:3]).To(Equal([]any{"Running", "10.0.0.1", "node-1"}))
		Expect(under(3, 5)).To(Equal([]any{"PodReady", "True", 50, 40, "fine"}))
		Expect(under(3, 4, 1)[0]).To(Equal("192.0.2.1"))
		Expect(under(3, 4, 1, 2)[4:]).To(Equal([]any{"TCPUDP", "UDP", "one", "many"}))
		Expect([][]any{under(3, 4, 1, 2, 1), under(3, 4, 1, 2, 2), under(3, 4, 1, 2, 3), under(3, 4, 1, 2, 4)}).
			To(Equal([][]any{{1}, {2}, {3, 4}, {5, 6}}))
	})

	It("starts a watch with the present state, and shows each setter in it", func(ctx context.Context) {
		conn := dial(p.carrierGRPC)
		stream, err := conn.NewStream(ctx, &grpc.StreamDesc{ServerStreams: true}, service+"WatchGameServer")
		Expect(err).NotTo(HaveOccurred())
		Expect(stream.SendMsg(&emptypb.Empty{})).To(Succeed())
		Expect(stream.CloseSend()).To(Succeed())
		next := func(path ...protowire.Number) []any {
			event := &emptypb.Empty{}
			Expect(stream.RecvMsg(event)).To(Succeed())
			return field(event.ProtoReflect().GetUnknown(), path...)
		}
		set := func(method, key, value string) {
			Expect(conn.Invoke(ctx, service+method, keyValue(key, value), &emptypb.Empty{})).To(Succeed())
		}
		Expect(next(2, 1, 1)).To(ContainElement("NotInService"))
		set("SetLabel", "k", "v")
		Expect(next(1, 9, 1)).To(ContainElement("carrier.ocgi.dev/sdk-k"))
		set("SetLabel", "k", "v")
		set("SetAnnotation", "k", "v")
		Expect(next(1, 8, 1)).To(ContainElement("carrier.ocgi.dev/sdk-k"))
		set("SetCondition", "empty", "true")
		Expect(next(3, 5, 2)).To(Equal([]any{"True", "False"}))
		set("SetCondition", "empty", "True")
		Expect(next(3, 5, 2)).To(Equal([]any{"True", "True"}))
	})

	It("speaks lowerCamelCase over REST, and watches by lines", func() {
		server := p.carrier.call("GET /gameserver")
		Expect(at(server, "objectMeta", "creationTimestamp")).To(Equal("10"))
		Expect(at(server, "spec", "constraints")).To(ContainElement(at(`{"type":"NotInService","effective":false,"message":"","timeAdded":"0"}`)))
		response := p.carrier.open("GET /watch/gameserver")
		defer response.Body.Close()
		Expect(bufio.NewReader(response.Body).ReadString('\n')).To(MatchJSON(`{"result":` + server + `}`))
		Expect(p.carrier.call(`PUT /condition {"key":"up","value":"True","extra":1}`)).To(MatchJSON(`{}`))
	})

	DescribeTable("refuses a condition", func(name string) {
		code, body := p.carrier.try(setCondition(name, "True"))
		Expect(code).To(Equal(http.StatusBadRequest))
		Expect(at(body, "code")).To(BeEquivalentTo(3))
	}, Entry(nil, "Ready"), Entry(nil, "PodReady"), Entry(nil, "Shutdown"), Entry(nil, ""), Entry(nil, "a\nb"))
})
