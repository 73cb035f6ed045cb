package autoscaler

import (
	"fmt"
	"math/rand"
	"slices"
	"strconv"
	"testing"
	"testing/quick"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/gameserverset"
)

func forSeeds(check func(*rand.Rand)) {
	GinkgoHelper()
	Expect(quick.Check(func(seed int64) bool {
		By(fmt.Sprint("seed ", seed))
		check(rand.New(rand.NewSource(seed)))
		return true
	}, &quick.Config{MaxCount: 200, Rand: rand.New(rand.NewSource(1))})).To(Succeed())
}

func anyServer(r *rand.Rand) *v1alpha1.GameServer {
	traits := []trait{allocated, allocated, reserved, starting, exited, gated, constrained, retired, roomsUsed(r.Int63n(12), r.Int63n(12)), players(r.Intn(5))}
	return server(slices.DeleteFunc(traits, func(trait) bool { return r.Intn(4) > 0 })...)
}

var _ = Describe("Whatever happens", func() {
	It("the census equals a fresh count, and keeps nothing of servers that are gone", func() {
		forSeeds(func(r *rand.Rand) {
			var c census
			servers := make([]*v1alpha1.GameServer, 12)
			for range 60 {
				i, next := r.Intn(len(servers)), anyServer(r)
				if r.Intn(8) == 0 {
					next.OwnerReferences[0].UID = "another"
				}
				c.replace(servers[i], next)
				servers[i] = next
			}
			own := slices.DeleteFunc(slices.Clone(servers), func(s *v1alpha1.GameServer) bool { return s == nil || s.OwnerReferences[0].UID != set.UID })
			Expect(c.of([]*v1alpha1.GameServerSet{set}).equal(newScene().has(own).load)).To(BeTrue())
			for _, s := range servers {
				c.replace(s, nil)
			}
			Expect(c.sets).To(BeEmpty())
		})
	})

	It("a plan keeps its bounds, changes no input, and is the same when made again", func() {
		forSeeds(func(r *rand.Rand) {
			size := func() string { return strconv.Itoa(r.Intn(40)) + []string{"", "%"}[r.Intn(2)] }
			policies := []policy{buffer(size()), counter(size()), list(size()), exactly(r.Int31n(30)), webhook()}
			s := newScene(slices.DeleteFunc(policies, func(policy) bool { return r.Intn(2) == 0 })...).delayed(r.Int31n(60))
			spec := &s.autoscaler.Spec
			spec.MinReplicas, spec.MaxReplicas = r.Int31n(10), 10+r.Int31n(40)
			for range 20 {
				s.has([]*v1alpha1.GameServer{anyServer(r), anyServer(r), anyServer(r)}).after(time.Duration(r.Intn(9000)) * time.Millisecond)
				s.reports("a", r.Int31n(4)).hears(fmt.Sprintf(`{"response":{"scale":%t,"replicas":%d}}`, r.Intn(3) > 0, r.Intn(30)-3))
				last, lastCopy, autoscaler := s.last, s.last.DeepCopy(), s.autoscaler.DeepCopy()
				status := s.decide().status
				Expect(*status.DesiredReplicas).To(And(BeNumerically(">=", spec.MinReplicas), BeNumerically("<=", spec.MaxReplicas)))
				Expect(&last).To(Equal(lastCopy))
				Expect(s.autoscaler).To(Equal(autoscaler))
				Expect(s.decide().status).To(Equal(status))
			}
		})
	})

	It("the size is the most that was needed within the delay, give or take its rounding", func() {
		forSeeds(func(r *rand.Rand) {
			delay := 1 + r.Int31n(200)
			s := newScene(exactly(0)).delayed(delay)
			lastNeeded := map[int32]time.Time{}
			within := func(span time.Duration) (most int32) {
				for size, t := range lastNeeded {
					if s.now.Sub(t) < span {
						most = max(most, size)
					}
				}
				return most
			}
			need := s.autoscaler.Spec.Policies[0].Replicas
			for range 100 {
				lastNeeded[*need] = s.after(time.Duration(r.Intn(5000)) * time.Millisecond).restarted().now
				if *need = max(0, *need-r.Int31n(9)); r.Intn(30) == 0 {
					*need = r.Int31n(1000)
				}
				lastNeeded[*need] = s.now
				Expect(s.size()).To(And(BeNumerically(">=", within(seconds(delay))), BeNumerically("<=", within(seconds(delay+delay/steps+1)))))
				Expect(len(s.last.Peaks)).To(BeNumerically("<=", steps+1))
			}
		})
	})

	It("a steady load brings a real set to rest, with its buffer and little more", func() {
		forSeeds(func(r *rand.Rand) {
			// The game may set a capacity other than the template's, and may have to be drained.
			want, capacity := r.Int63n(60), 1+r.Int63n(20)
			kind := []trait{func(*v1alpha1.GameServer) {}, gated}[r.Intn(2)]
			s := newScene(counter(strconv.FormatInt(want, 10)))
			servers := fleet(r.Intn(30), kind, roomsUsed(0, capacity))
			for range r.Intn(6) {
				servers = append(servers, server(kind, allocated, roomsUsed(1+r.Int63n(capacity), capacity)))
				if r.Intn(3) == 0 {
					retired(servers[len(servers)-1])
				}
			}
			s.squad.Spec.ExcludeConstraints = new(r.Intn(2) == 0)
			owner := &v1alpha1.GameServerSet{Spec: v1alpha1.GameServerSetSpec{ExcludeConstraints: s.squad.Spec.ExcludeConstraints}}
			owner.Finalizers = []string{v1alpha1.DrainFinalizer}

			for calm, pass := 0, 0; calm < 3; pass++ {
				Expect(pass).To(BeNumerically("<", 200), "the fleet never settles")
				owner.Spec.Replicas = int32(s.has(servers).size())
				next := gameserverset.Plan(gameserverset.Observation{Set: owner, Servers: servers, Now: s.now})
				was := s.load
				servers = slices.DeleteFunc(servers, func(x *v1alpha1.GameServer) bool {
					return slices.Contains(next.Delete, x) || x.IsRetiring() && !x.IsTaken()
				})
				for _, x := range servers {
					if !x.IsReady() {
						*x = *server(kind, roomsUsed(0, capacity))
					}
				}
				for _, x := range next.Drain {
					Expect(x.IsTaken()).To(BeFalse())
					retired(x)
				}
				servers = append(servers, fleet(next.Create, kind, starting)...)
				if calm++; next.Create > 0 || !s.has(servers).load.equal(was) {
					calm = 0
				}
			}

			var spare int64
			for _, x := range servers {
				if rooms, _ := x.Counter("rooms"); x.IsServing() {
					spare += rooms.Capacity - rooms.Count
				}
			}
			Expect(spare).To(BeNumerically(">=", want))
			// A set takes its draining servers for the surplus first, so as many idle ones may outlast them.
			if extra := (&planner{observation: s.observation}).ifCounted(s.load.draining); s.load.available > extra {
				Expect(spare - (1+extra)*capacity).To(BeNumerically("<", want))
			}
		})
	})
})

// BenchmarkReaction times an allocation's event and the decision that follows it.
func BenchmarkReaction(b *testing.B) {
	for _, n := range []int{100, 10000} {
		b.Run(fmt.Sprint(n, " servers"), func(b *testing.B) {
			var c census
			for _, s := range slices.Concat(fleet(n/2), fleet(n/2, allocated, roomsUsed(3, 10))) {
				c.replace(nil, s)
			}
			s, before, after := newScene(buffer("10%"), counter("10%")).delayed(60), server(), server(allocated, roomsUsed(1, 10))
			for b.Loop() {
				c.replace(before, after)
				s.load = c.of([]*v1alpha1.GameServerSet{set})
				s.decide()
				before, after = after, before
			}
		})
	}
}
