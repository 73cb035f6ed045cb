package stock_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/allocator/stock"
)

func TestStock(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Stock")
}

const (
	inArena = `"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":"arena"}}]`
	forRoom = `"gameServerSelectors":[{"gameServerState":"ALLOCATED","counters":{"rooms":{"minAvailable":1}}},{}],
		"counters":{"rooms":{"action":"Increment","amount":1}}`
	spread  = `,"scheduling":"Distributed"`
	fullest = `,"priorities":[{"type":"Counter","key":"rooms"}]`
)

func parse(g Gomega, fields string) *request.Request {
	in := &pb.AllocationRequest{}
	g.Expect(protojson.Unmarshal([]byte(`{"namespace":"games",`+fields+`}`), in)).To(Succeed())
	r, err := request.Parse(in)
	g.Expect(err).NotTo(HaveOccurred())
	return r
}

func newServer(name, node int, set string) *v1alpha1.GameServer {
	return &v1alpha1.GameServer{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: "games", Name: fmt.Sprint("s", name), Labels: map[string]string{v1alpha1.SquadLabel: "arena", v1alpha1.GameServerSetLabel: set},
		},
		Spec: v1alpha1.GameServerSpec{
			Counters: map[string]v1alpha1.Counter{"rooms": {Capacity: 4}}, Lists: map[string]v1alpha1.List{"players": {Capacity: 4}},
		},
		Status: v1alpha1.GameServerStatus{
			State: v1alpha1.GameServerRunning, NodeName: fmt.Sprint("n", node),
			Conditions: []v1alpha1.GameServerCondition{{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}},
		},
	}
}

func newSquad(strategy v1alpha1.SquadStrategyType, rollout v1alpha1.RolloutStatus) *v1alpha1.Squad {
	squad := &v1alpha1.Squad{ObjectMeta: metav1.ObjectMeta{Namespace: "games", Name: "arena"}}
	squad.Spec.Strategy.Type, squad.Status.Rollout = strategy, rollout
	return squad
}

func take(x *stock.Index, r *request.Request) *v1alpha1.GameServer {
	server, _ := x.Choose(r, stock.Leeway{})
	if server != nil {
		x.Put(r.Apply(server, request.Stamp{Writer: "w", Serial: "1", Time: time.Now()}))
	}
	return server
}

// bestByScan is the documented order, worked out the slow way. It returns a comparison with the best server.
func bestByScan(servers []*v1alpha1.GameServer, lead string, r *request.Request) func(*v1alpha1.GameServer) int {
	allocated, available := map[string]int{}, map[string]int{}
	for _, s := range servers {
		if s.IsAllocated() {
			allocated[s.Status.NodeName]++
		} else if s.IsAvailable() {
			available[s.Status.NodeName]++
		}
	}
	rank := func(s *v1alpha1.GameServer) []int {
		selector := slices.IndexFunc(r.Selectors, func(selector request.Selector) bool { return r.Fits(&selector, s) })
		old, spare := 0, 0
		if s.Labels[v1alpha1.GameServerSetLabel] != lead {
			old = 1
		}
		if rooms, _ := s.Counter("rooms"); len(r.Priorities) > 0 {
			spare = int(rooms.Capacity - rooms.Count)
		}
		switch node := s.Status.NodeName; {
		case !r.Distributed:
			return []int{selector, old, -allocated[node], -available[node], spare}
		case s.IsAllocated():
			return []int{selector, old, spare, int(s.Status.Allocation.Time.UnixMicro())}
		default:
			return []int{selector, old, spare, allocated[node]}
		}
	}
	fitting := slices.DeleteFunc(slices.Clone(servers), func(s *v1alpha1.GameServer) bool { return r.Match(s) == nil })
	if len(fitting) == 0 {
		return nil
	}
	best := slices.MinFunc(fitting, func(a, b *v1alpha1.GameServer) int { return slices.Compare(rank(a), rank(b)) })
	return func(s *v1alpha1.GameServer) int { return slices.Compare(rank(s), rank(best)) }
}

var _ = Describe("An index", func() {
	It("chooses as a scan would, while servers and rollouts come and go", func() {
		const size = 60
		random, x, lead := rand.New(rand.NewPCG(1, 0)), stock.New(), "a"
		x.PutSquad(newSquad("", v1alpha1.RolloutStatus{Set: lead}))
		for range 3000 {
			set := []string{"a", "b"}[random.IntN(2)]
			server := newServer(random.IntN(size), random.IntN(5), set)
			player := func() string { return fmt.Sprint("p", random.IntN(1+random.IntN(12))) }
			server.Status.SetList("players", v1alpha1.List{Capacity: 4, Values: []string{player(), "q" + player()}[:random.IntN(3)]})
			switch n := random.IntN(20); {
			case n == 0:
				lead = set
				x.PutSquad(newSquad("", v1alpha1.RolloutStatus{Set: lead}))
			case n == 1:
				x.Remove(client.ObjectKeyFromObject(server))
			case n == 2:
				server.Status.State = v1alpha1.GameServerStarting
				x.Put(server)
			case n < 10:
				x.Put(server)
			default:
				// The bound makes more kinds of request than the index keeps views for.
				fields := []string{
					inArena, forRoom, fmt.Sprintf(`"gameServerSelectors":[{"counters":{"rooms":{"maxCount":%d}}}]`, random.IntN(100)),
					`"metadata":{"labels":{"match":"m"}}`, `"gameServerSelectors":[{"gameServerState":"ALLOCATED","matchLabels":{"match":"m"}}]`,
					fmt.Sprintf(`"gameServerSelectors":[{"gameServerState":"ALLOCATED","lists":{"players":{"containsValue":%[1]q}}},{"lists":{"players":{"containsValue":%[1]q}}}],
						"lists":{"players":{"addValues":[%q],"deleteValues":[%q]}}`, player(), player(), player()),
				}
				r := parse(Default, fields[random.IntN(len(fields))]+[]string{"", spread, fullest, spread + fullest}[random.IntN(4)])
				var servers []*v1alpha1.GameServer
				for i := range size {
					if s := x.Get(client.ObjectKey{Namespace: "games", Name: fmt.Sprint("s", i)}); s != nil {
						servers = append(servers, s)
					}
				}
				againstBest, chosen := bestByScan(servers, lead, r), take(x, r)
				if Expect(chosen == nil).To(Equal(againstBest == nil)); chosen != nil {
					Expect(againstBest(chosen)).To(BeZero())
				}
			}
		}
	})

	DescribeTable("puts a revision first", func(strategy v1alpha1.SquadStrategyType, rollout v1alpha1.RolloutStatus, want string) {
		// Packing alone would take the middle one.
		x := stock.New()
		for i, set := range []string{"old", "middle", "middle", "new"} {
			x.Put(newServer(i, (i+1)/2, set))
		}
		x.PutSquad(newSquad(strategy, rollout))
		Expect(take(x, parse(Default, inArena)).Labels).To(HaveKeyWithValue(v1alpha1.GameServerSetLabel, want))
	},
		Entry("the newest in a rolling update", v1alpha1.RollingUpdateSquadStrategyType, v1alpha1.RolloutStatus{Set: "new"}, "new"),
		Entry("the fallback after an abort", v1alpha1.RollingUpdateSquadStrategyType, v1alpha1.RolloutStatus{Set: "new", Fallback: "old", Abort: &v1alpha1.RolloutAbort{}}, "old"),
		Entry("none for a canary", v1alpha1.CanaryUpdateSquadStrategyType, v1alpha1.RolloutStatus{Set: "new"}, "middle"),
	)

	It("lets a loser look further, but not at a worse tier", func() {
		x := stock.New()
		for i, set := range []string{"new", "new", "old"} {
			x.Put(newServer(i, i, set))
		}
		x.PutSquad(newSquad("", v1alpha1.RolloutStatus{Set: "new"}))
		server, _ := x.Choose(parse(Default, inArena), stock.Leeway{Skip: 100})
		Expect(server.Name).To(Equal("s1"))
	})

	It("knows from a template, with no server, what a Squad would serve", func() {
		x, squad := stock.New(), newSquad("", v1alpha1.RolloutStatus{})
		squad.Spec.Template.Spec = newServer(0, 0, "").Spec
		x.PutSquad(squad)
		for fields, want := range map[string]int{
			inArena: 1, forRoom: 1,
			`"requiredGameServerSelector":{"matchLabels":{"agones.dev/sdk-map":"dust"}}`: 1,
			`"requiredGameServerSelector":{"matchLabels":{"map":"dust"}}`:                0,
			`"requiredGameServerSelector":{"gameServerState":"ALLOCATED"}`:               0,
			`"requiredGameServerSelector":{"counters":{"rooms":{"minAvailable":5}}}`:     0,
		} {
			Expect(x.SquadsFor(parse(Default, fields))).To(HaveLen(want), fields)
			Expect(x.Unknown(parse(Default, fields))).To(Succeed())
		}
		Expect(x.Unknown(parse(Default, `"lists":{"rooms":{}}`))).To(MatchError(ContainSubstring(`no list named "rooms"`)))
	})
})

// BenchmarkAllocate takes a server from a fleet that stays half allocated, with 100 servers to a node.
// Each round also frees one, once it is full.
func BenchmarkAllocate(b *testing.B) {
	for _, kind := range [][2]string{
		{"packed", inArena}, {"distributed", inArena + spread}, {"rooms", forRoom + fullest}, {"distributed-rooms", forRoom + spread + fullest},
		{"absent-player", `"gameServerSelectors":[{"gameServerState":"ALLOCATED","lists":{"players":{"containsValue":"ann"}}},{}]`},
	} {
		for _, size := range []int{1000, 10000} {
			b.Run(fmt.Sprint(kind[0], "/", size), func(b *testing.B) {
				x, r, fresh := stock.New(), parse(NewWithT(b), kind[1]), map[string]*v1alpha1.GameServer{}
				for i := range size {
					server := newServer(i, i/100, "a")
					fresh[server.Name] = server
					x.Put(server)
				}
				var full []string
				round := func() {
					name := take(x, r).Name
					if rooms, _ := x.Get(client.ObjectKeyFromObject(fresh[name])).Counter("rooms"); cmp.Or(rooms.Count, rooms.Capacity) == rooms.Capacity {
						full = append(full, name)
					}
					if len(full) > size/2 {
						x.Put(fresh[full[0]])
						full = full[1:]
					}
				}
				for len(full) < size/2 {
					round()
				}
				for b.Loop() {
					round()
				}
			})
		}
	}
}
