package request_test

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

func TestRequest(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Request")
}

func tryParse(fields string) (*request.Request, error) {
	in := &pb.AllocationRequest{}
	Expect(protojson.Unmarshal([]byte("{"+fields+"}"), in)).To(Succeed())
	return request.Parse(in)
}

func parse(fields string) *request.Request {
	r, err := tryParse(fields)
	Expect(err).NotTo(HaveOccurred())
	return r
}

func newServer() *v1alpha1.GameServer {
	s := &v1alpha1.GameServer{}
	s.Labels = map[string]string{v1alpha1.SquadLabel: "arena", v1alpha1.GameServerSetLabel: "arena-1"}
	s.Spec.Counters = map[string]v1alpha1.Counter{"rooms": {Count: 3, Capacity: 10}}
	s.Spec.Lists = map[string]v1alpha1.List{"players": {Capacity: 3, Values: []string{"ann", "bob"}}}
	s.Status.State = v1alpha1.GameServerRunning
	s.Status.Conditions = []v1alpha1.GameServerCondition{{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}}
	return s
}

var stamp = request.Stamp{Writer: "w", Serial: "1", Time: time.Unix(1000, 0)}

var _ = DescribeTable("A bad request is refused", func(fields, words string) {
	Expect(tryParse(fields)).Error().To(MatchError(ContainSubstring(words)))
},
	Entry(nil, `"scheduling":7`, "Packed or Distributed"),
	Entry(nil, `"gameServerSelectors":[{},{"matchLabels":{"a":"b,c"}}]`, `gameServerSelectors[1]: matchLabels["a"]`),
	Entry(nil, `"gameServerSelectors":[{}`+strings.Repeat(",{}", 32)+`]`, "may have 32"),
	Entry(nil, `"gameServerSelectors":[{"gameServerState":2}]`, "READY or ALLOCATED"),
	Entry(nil, `"gameServerSelectors":[{"counters":{"a":{"minCount":-1}}}]`, "negative"),
	Entry(nil, `"gameServerSelectors":[{"lists":{"a":{"minAvailable":3,"maxAvailable":2}}}]`, "below the minimum"),
	Entry(nil, `"gameServerSelectors":[{"players":{"minAvailable":3,"maxAvailable":2}}]`, "players: the maximum"),
	Entry(nil, `"priorities":[{}]`, "1 to 253 characters"),
	Entry(nil, `"priorities":[{"key":"a","order":3}]`, "Ascending or Descending"),
	Entry(nil, `"metaPatch":{"annotations":{"a b":""}}`, `metadata.annotations["a b"]`),
	Entry(nil, `"metadata":{"labels":{"agones.dev/fleet":"a"}}`, "Squadron's own"),
	Entry(nil, `"metadata":{"annotations":{"carrier.ocgi.dev/webhook-config-name":"a"}}`, "Squadron's own"),
	Entry(nil, `"metadata":{"annotations":{"argocd.argoproj.io/tracking-id":"a"}}`, "prune"),
	Entry(nil, `"counters":{"a":{"action":"Increment"}}`, "go together"),
	Entry(nil, `"counters":{"a":{"action":"Add","amount":1}}`, "Increment or Decrement"),
	Entry(nil, `"counters":{"a":{"action":"Increment","amount":-1}}`, "negative"),
	Entry(nil, `"lists":{"a":{"capacity":1001}}`, "0 to 1000"),
	Entry(nil, `"lists":{"a":{"addValues":["`+strings.Repeat("x", 257)+`"]}}`, "256 characters"),
)

var _ = DescribeTable("A bad header is refused", func(pairs ...string) {
	Expect(parse("").ReadHeaders(metadata.Pairs(pairs...), "mia")).To(MatchError(HavePrefix(pairs[0])))
},
	Entry(nil, request.KeyHeader, ""), Entry(nil, request.KeyHeader, strings.Repeat("k", 257)),
	Entry(nil, request.KeyHeader, "a", request.KeyHeader, "b"),
	Entry(nil, request.WaitHeader, "601"), Entry(nil, request.WaitHeader, "-1"), Entry(nil, request.WaitHeader, "NaN"),
	Entry(nil, request.WaitPriorityHeader, "3000000000"),
)

var _ = DescribeTable("A selector", func(selector string, matches bool) {
	Expect(parse(`"gameServerSelectors":[{`+selector+`}]`).Match(newServer()) != nil).To(Equal(matches))
},
	Entry(nil, `"matchLabels":{"agones.dev/fleet":"arena","agones.dev/gameserverset":"arena-1"}`, true),
	Entry(nil, `"matchLabels":{"agones.dev/fleet":"arena","carrier.ocgi.dev/squad":"other"}`, false),
	Entry(nil, `"matchLabels":{"absent":""}`, false),
	Entry(nil, `"gameServerState":"ALLOCATED"`, false),
	Entry(nil, `"counters":{"rooms":{"minCount":3,"maxCount":3,"minAvailable":7}}`, true),
	Entry(nil, `"counters":{"rooms":{"maxAvailable":6}}`, false),
	Entry(nil, `"lists":{"players":{"containsValue":"ann","minAvailable":1}}`, true),
	Entry(nil, `"lists":{"players":{"containsValue":"cy"}}`, false),
	Entry(nil, `"players":{"minAvailable":5,"maxAvailable":9}`, true),
)

var _ = DescribeTable("A counter's action is clamped", func(action string, count, capacity int) {
	next := parse(`"counters":{"rooms":{`+action+`}}`).Apply(newServer(), stamp)
	Expect(next.Status.Counters["rooms"].Counter).To(Equal(v1alpha1.Counter{Count: int64(count), Capacity: int64(capacity)}))
},
	Entry(nil, fmt.Sprintf(`"action":"Increment","amount":"%d"`, math.MaxInt64), 10, 10),
	Entry(nil, `"action":"Decrement","amount":4`, 0, 10),
	Entry(nil, `"capacity":2,"action":"Decrement","amount":1`, 1, 2),
)

var _ = DescribeTable("A list's action sets the capacity, adds and then deletes", func(action string, want ...string) {
	server := newServer()
	Expect(parse(`"lists":{"players":{`+action+`}}`).Apply(server, stamp).Status.Lists["players"].Values).To(Equal(want))
	Expect(server).To(Equal(newServer()))
},
	Entry(nil, `"addValues":["bob","cy","di"],"deleteValues":["ann"]`, "bob", "cy"),
	Entry(nil, `"capacity":1,"addValues":["cy"]`, "ann"),
)

var _ = Describe("A server that is allocated again", func() {
	again := `"gameServerSelectors":[{"gameServerState":"ALLOCATED"}],`

	It("keeps its allocation within the schema, and its time rising", func() {
		server, r := newServer(), parse("")
		for i := range 1100 {
			r.Key = fmt.Sprint(i)
			server = r.Apply(server, request.Stamp{Writer: fmt.Sprint("w", i/10), Serial: r.Key, Time: stamp.Time})
		}
		allocation := server.Status.Allocation
		Expect(allocation.Keys).To(And(HaveLen(v1alpha1.MaxAllocationKeys), ContainElement("1099")))
		Expect(allocation.Receipts).To(And(HaveLen(v1alpha1.MaxAllocationReceipts), ContainElements("w108-1089", "w109-1099")))
		Expect(allocation.Time.Sub(stamp.Time)).To(Equal(1099 * time.Microsecond))
	})

	It("carries on only the metadata that has not been copied", func() {
		server, r := parse(`"metadata":{"labels":{"a":"1"}}`).Apply(newServer(), stamp), parse(again+`"metadata":{"labels":{"b":"2"}}`)
		Expect(r.Apply(server, stamp).Status.Allocation.Labels).To(HaveLen(2))
		server.Annotations = map[string]string{v1alpha1.CopiedAllocationAnnotation: stamp.ID()}
		Expect(r.Apply(server, stamp).Status.Allocation.Labels).To(HaveLen(1))
	})

	It("does not suit a request whose values would make its lists too large to store, but one that deletes", func() {
		server, full := newServer(), v1alpha1.List{Capacity: 1000}
		for i := range 1000 {
			full.Values = append(full.Values, fmt.Sprintf("%0256d", i))
		}
		server.Status.SetList("a", full)
		add := parse(`"lists":{"players":{"capacity":1000,"addValues":["` + strings.Join(full.Values[:100], `","`) + `"]}}`)
		Expect(add.Match(server)).NotTo(BeNil())
		server.Status.SetList("b", full)
		Expect(add.Match(server)).To(BeNil())
		server.Status.SetList("c", full)
		Expect(parse(`"lists":{"players":{"deleteValues":["ann"]}}`).Match(server)).NotTo(BeNil())
	})

	It("does not suit a request whose annotations it has no room for", func() {
		with := func(key string) *request.Request {
			return parse(fmt.Sprintf(`%s"metadata":{"annotations":{%q:%q}}`, again, key, strings.Repeat("x", 100<<10)))
		}
		server := with("b").Apply(with("a").Apply(newServer(), stamp), stamp)
		Expect(with("c").Match(server)).To(BeNil())
		Expect(with("a").Match(server)).NotTo(BeNil())
	})
})
