package ports_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

func parse[T any](text string) (value T) {
	Expect(yaml.UnmarshalStrict([]byte(text), &value)).To(Succeed())
	return value
}

func entries(text string) []v1alpha1.GameServerPort { return parse[[]v1alpha1.GameServerPort](text) }

func newPool(first, last int32) *ports.Pool {
	pool, err := ports.NewPool(v1alpha1.PortRange{MinPort: first, MaxPort: last})
	Expect(err).NotTo(HaveOccurred())
	return pool
}

func server(n int) types.NamespacedName { return types.NamespacedName{Name: fmt.Sprint(n)} }

func run(index int, host, length int32) ports.Mapping {
	return ports.Mapping{Index: index, Host: host, Len: length}
}

var _ = Describe("A pool", func() {
	DescribeTable("assigns", func(spec string, want ...ports.Mapping) {
		Expect(newPool(100, 109).Assign(server(0), entries(spec))).To(HaveExactElements(want))
	},
		Entry("nothing to a load balancer's port", "[{containerPort: 7}]"),
		Entry("the given host port", "[{containerPort: 7, hostPort: 8}]", run(0, 8, 1)),
		Entry("the container's port if Static gives none", "[{containerPort: 7, portPolicy: Static}]", run(0, 7, 1)),
		Entry("one port to a Dynamic entry that names none", "[{containerPort: 7}, {portPolicy: Dynamic}]", run(1, 100, 1)),
		Entry("a block to each range",
			"[{portPolicy: Dynamic, containerPortRange: {minPort: 1, maxPort: 3}}, {portPolicy: Dynamic, containerPortRange: {minPort: 5, maxPort: 6}}]",
			run(0, 100, 3), run(1, 103, 2)),
		Entry("around the server's own Static ports, even later ones",
			"[{portPolicy: Dynamic, containerPortRange: {minPort: 1, maxPort: 2}}, {hostPort: 101}]", run(0, 102, 2), run(1, 101, 1)),
	)

	DescribeTable("refuses, and holds nothing for,", func(spec, words string) {
		pool := newPool(100, 101)
		Expect(pool.Assign(server(0), entries(spec))).Error().To(MatchError(ContainSubstring(words)))
		Expect(pool.InUse()).To(BeZero())
	},
		Entry("more ports than its range has", "[{portPolicy: Dynamic}, {portPolicy: Dynamic}, {portPolicy: Dynamic}]", "spec.ports[2]"),
		Entry("more ports than a Pod should list", "[{hostPortRange: {minPort: 1, maxPort: 65535}}]", "limit is 4096"),
	)

	DescribeTable("cannot be made over", func(first, last int) {
		Expect(ports.NewPool(v1alpha1.PortRange{MinPort: int32(first), MaxPort: int32(last)})).Error().To(HaveOccurred())
	}, EntryDescription("%d-%d"), Entry(nil, 0, 10), Entry(nil, 10, 9), Entry(nil, 10, 65536))

	It("reuses a port that was just freed last", func() {
		pool, one := newPool(100, 102), entries("[{portPolicy: Dynamic}]")
		for _, want := range []int32{100, 101, 102, 100} {
			Expect(pool.Assign(server(0), one)).To(ConsistOf(run(0, want, 1)))
			pool.Hold(server(0), nil)
		}
	})

	It("fits a server whose ranges fit its own, wherever the last search ended", func() {
		pool := newPool(100, 103)
		Expect(pool.Assign(server(0), entries("[{portPolicy: Dynamic}]"))).To(HaveLen(1))
		Expect(pool.Assign(server(1), entries(`[{portPolicy: Dynamic, containerPortRange: {minPort: 1, maxPort: 2}},
			{portPolicy: Dynamic, containerPortRange: {minPort: 5, maxPort: 6}}]`))).To(ConsistOf(HaveField("Host", int32(100)), HaveField("Host", int32(102))))
	})

	It("always takes a least used run, and loses count of no port", func() {
		for trial := range uint64(200) {
			random := rand.New(rand.NewPCG(1, trial))
			size := 4 + random.Int32N(30)
			pool, held := newPool(1, size), map[int]ports.Mapping{}
			users := func(first, length int32) (total int) {
				for _, m := range held {
					total += int(max(0, min(m.Host+m.Len, first+length)-max(m.Host, first)))
				}
				return total
			}
			for range 100 {
				n, length := random.IntN(12), 1+random.Int32N(4)
				delete(held, n)
				pool.Hold(server(n), nil)
				switch random.IntN(4) {
				case 0: // released twice
					pool.Hold(server(n), nil)
				case 1: // found on a Pod, perhaps across the end of the range
					held[n] = run(0, 1+random.Int32N(size+2), length)
					pool.Hold(server(n), []ports.Mapping{held[n]})
				default:
					var costs []int
					for first := range size - length + 1 {
						costs = append(costs, users(first+1, length))
					}
					got, err := pool.Assign(server(n), []v1alpha1.GameServerPort{
						{PortPolicy: v1alpha1.Dynamic, ContainerPortRange: &v1alpha1.PortRange{MinPort: 1, MaxPort: length}}})
					Expect(got, err).To(ConsistOf(HaveField("Len", length)), "trial %d", trial)
					Expect(costs[got[0].Host-1]).To(Equal(slices.Min(costs)), "trial %d", trial)
					held[n] = got[0]
				}
				Expect(pool.InUse()).To(Equal(users(1, size)), "trial %d", trial)
			}
		}
	})
})
