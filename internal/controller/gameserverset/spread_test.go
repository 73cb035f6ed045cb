package gameserverset

import (
	"fmt"
	"maps"
	"math/rand"
	"slices"
	"testing/quick"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Nodes are named by zone, pool and number, as in "ax1".
func byZone(node string) string { return node[:1] }
func byPool(node string) string { return node[1:2] }
func byNode(node string) string { return node }

type rule struct {
	domain    func(node string) string
	maxSkew   int
	preferred bool
}

func lying(load map[string]int, traits ...trait) (servers []*v1alpha1.GameServer) {
	for _, node := range slices.Sorted(maps.Keys(load)) {
		for i := range load[node] {
			servers = append(servers, server(fmt.Sprint(node, "-", i), append([]trait{ready, on(node)}, traits...)...))
		}
	}
	return servers
}

func countBy(domain func(string) string, servers []*v1alpha1.GameServer) map[string]int {
	count := map[string]int{}
	for _, s := range servers {
		if stays(s) {
			count[domain(s.Status.NodeName)]++
		}
	}
	return count
}

func spreading(replicas int, servers []*v1alpha1.GameServer, rules ...rule) Observation {
	seen := wanting(int32(replicas), servers...)
	seen.Set.Spec.Scheduling, seen.NodeLoad = v1alpha1.MostAllocated, countBy(byNode, servers)
	for _, r := range rules {
		spread := Spread{MaxSkew: r.maxSkew, Required: !r.preferred, Domain: map[string]string{}, Count: countBy(r.domain, servers)}
		for node := range seen.NodeLoad {
			spread.Domain[node] = r.domain(node)
		}
		delete(spread.Count, "")
		seen.Spreads = append(seen.Spreads, spread)
	}
	return seen
}

// scaledTo carries out plan after plan, and returns the servers that are left in service.
func scaledTo(replicas int, servers []*v1alpha1.GameServer, rules ...rule) []*v1alpha1.GameServer {
	servers = slices.Clone(servers)
	for {
		steps := Plan(spreading(replicas, servers, rules...))
		if len(steps.Delete)+len(steps.Drain) == 0 {
			return slices.DeleteFunc(servers, func(s *v1alpha1.GameServer) bool { return !s.InService() })
		}
		for _, s := range steps.Drain {
			retiring(s)
		}
		servers = slices.DeleteFunc(servers, func(s *v1alpha1.GameServer) bool { return slices.Contains(steps.Delete, s) })
	}
}

func skew(count map[string]int) int {
	counts := slices.Collect(maps.Values(count))
	return slices.Max(counts) - slices.Min(counts)
}

func randomLoad(random *rand.Rand, most int) map[string]int {
	load := map[string]int{}
	for range 1 + random.Intn(12) {
		load[fmt.Sprintf("%c%c%d", 'a'+random.Intn(3), 'x'+random.Intn(2), random.Intn(3))] = 1 + random.Intn(most)
	}
	return load
}

func forSeeds(count int, check func(*rand.Rand)) {
	GinkgoHelper()
	Expect(quick.Check(func(seed int64) bool {
		check(rand.New(rand.NewSource(seed)))
		return true
	}, &quick.Config{MaxCount: count, Rand: rand.New(rand.NewSource(1))})).To(Succeed())
}

var _ = Describe("A scale-down with a declared spread", func() {
	zones := rule{domain: byZone, maxSkew: 1}

	DescribeTable("leaves",
		func(load map[string]int, replicas int, left map[string]int, rules ...rule) {
			Expect(countBy(byNode, scaledTo(replicas, lying(load), rules...))).To(Equal(left))
		},
		Entry("one zone, if none is declared", map[string]int{"ax1": 4, "bx1": 3, "bx2": 1}, 4, map[string]int{"ax1": 4}),
		Entry("even zones, each packed", map[string]int{"ax1": 1, "ax2": 3, "bx1": 3, "bx2": 1}, 4, map[string]int{"ax2": 2, "bx1": 2}, zones),
		Entry("even zones and even nodes", map[string]int{"ax1": 1, "ax2": 3, "bx1": 3, "bx2": 1}, 4,
			map[string]int{"ax1": 1, "ax2": 1, "bx1": 1, "bx2": 1}, zones, rule{domain: byNode, maxSkew: 1}),
		Entry("a tight spread whole, where a loose one has room", map[string]int{"ax1": 5, "bx1": 5, "bx2": 5, "bx3": 5}, 9,
			map[string]int{"ax1": 3, "bx1": 2, "bx2": 2, "bx3": 2}, rule{domain: byZone, maxSkew: 10}, rule{domain: byNode, maxSkew: 1}),
		Entry("a required spread whole, at the cost of a preferred one", map[string]int{"ax1": 9, "bx1": 3, "bx2": 3, "bx3": 3}, 12,
			map[string]int{"ax1": 6, "bx1": 2, "bx2": 2, "bx3": 2}, zones, rule{domain: byNode, maxSkew: 1, preferred: true}),
		Entry("nothing on a node without the key", map[string]int{"ax1": 2, "bx1": 2, "cx1": 3}, 4, map[string]int{"ax1": 2, "bx1": 2},
			rule{domain: func(node string) string { return map[string]string{"ax1": "a", "bx1": "b"}[node] }, maxSkew: 1}),
	)

	It("takes idle and cheap servers first, and makes up for them", func() {
		servers := slices.Concat(lying(map[string]int{"ax1": 2}), lying(map[string]int{"ax2": 4, "bx1": 6}, gated))
		Expect(countBy(byNode, scaledTo(10, servers, zones))).To(Equal(map[string]int{"ax2": 4, "bx1": 6}))
		Expect(countBy(byNode, scaledTo(6, servers, zones))).To(Equal(map[string]int{"ax2": 3, "bx1": 3}))
	})

	It("only reorders servers of equal worth, and always takes from a fullest domain among them", func() {
		forSeeds(200, func(random *rand.Rand) {
			servers := lying(randomLoad(random, 6))
			for _, s := range servers {
				[]trait{gated, annotated(v1alpha1.DeletionCostAnnotation, "1"), func(*v1alpha1.GameServer) {}}[random.Intn(3)](s)
			}
			plain := slices.Clone(servers)
			sortForRemoval(plain, spreading(0, servers))
			sortForRemoval(servers, spreading(0, servers, zones))
			Expect(slices.Sorted(slices.Values(names(servers)))).To(Equal(slices.Sorted(slices.Values(names(plain)))))

			worth := func(s *v1alpha1.GameServer) string { return fmt.Sprint(s.IsProtected(), deletionCost(s)) }
			for i, taken := range servers {
				Expect(worth(taken)).To(Equal(worth(plain[i])))
				count := countBy(byZone, servers[i:])
				for _, other := range servers[i:] {
					if worth(other) == worth(taken) {
						Expect(count[byZone(taken.Status.NodeName)]).To(BeNumerically(">=", count[byZone(other.Status.NodeName)]))
					}
				}
			}
		})
	})

	It("breaks none of several constraints while some server can go without", func() {
		forSeeds(200, func(random *rand.Rand) {
			servers := lying(randomLoad(random, 4))
			rules := []rule{{domain: byZone}, {domain: byPool}, {domain: byNode}}
			counts := make([]map[string]int, len(rules))
			for i := range rules {
				counts[i] = countBy(rules[i].domain, servers)
				rules[i].maxSkew = max(1, skew(counts[i])+random.Intn(2))
			}
			isHarmless := func(s *v1alpha1.GameServer) bool {
				for i, r := range rules {
					after := maps.Clone(counts[i])
					if after[r.domain(s.Status.NodeName)]--; skew(after) > r.maxSkew {
						return false
					}
				}
				return true
			}
			sortForRemoval(servers, spreading(0, servers, rules...))
			for ; slices.ContainsFunc(servers, isHarmless); servers = servers[1:] {
				Expect(isHarmless(servers[0])).To(BeTrue(), "taking %s from %v", servers[0].Name, counts)
				for i, r := range rules {
					counts[i][r.domain(servers[0].Status.NodeName)]--
				}
			}
		})
	})

	It("ends even after many passes, whether it deletes or drains", func() {
		forSeeds(10, func(random *rand.Rand) {
			load := map[string]int{}
			for _, node := range []string{"ax1", "ax2", "bx1", "bx2", "cx1", "cx2"} {
				load[node] = batch/2 + random.Intn(batch)
			}
			replicas := 6 + random.Intn(batch)
			for _, traits := range [][]trait{nil, {gated}} {
				left := scaledTo(replicas, lying(load, traits...), zones, rule{domain: byNode, maxSkew: 1})
				Expect(left).To(HaveLen(replicas))
				Expect(countBy(byZone, left)).To(And(HaveLen(3), WithTransform(skew, BeNumerically("<=", 1))))
				Expect(countBy(byNode, left)).To(And(HaveLen(6), WithTransform(skew, BeNumerically("<=", 1))))
			}
		})
	})
})
