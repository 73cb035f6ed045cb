package autoscaler

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// The arithmetic starts from what is in use, and never from the present size, so that a steady load
// gives a steady size.

// occupied is the number of the Squad's replicas that cannot be given to a new match.
func (p *planner) occupied() int64 {
	return p.load.taken + p.ifCounted(p.load.draining+p.load.parked)
}

// ifCounted is a number of out-of-service servers, or 0 if those do not count as replicas.
func (p *planner) ifCounted(servers int64) int64 {
	if exclude := p.squad.Spec.ExcludeConstraints; exclude != nil && *exclude {
		return 0
	}
	return servers
}

// buffer asks for some idle servers beside the occupied ones.
func (p *planner) buffer(size intstr.IntOrString, waiting int64) request {
	waiting = unserved(waiting, p.memory.reported.matches(), p.load.matches())
	servers := func(callers int64) int64 {
		return p.occupied() + callers + spareFor(size, p.load.matches()+callers)
	}
	return request{
		state: sized, firm: servers(0), eager: servers(waiting), followsLoad: true,
		message: fmt.Sprintf("%d servers in use, %d callers waiting, %d to spare", p.occupied(), waiting, spareFor(size, p.load.matches()+waiting)),
	}
}

// capacity asks for the servers that are in use, and for as many others as make up the spare capacity.
func (p *planner) capacity(policy *v1alpha1.CapacityPolicy, kind v1alpha1.PriorityType) request {
	key, what := roomKey{kind, policy.Key}, fmt.Sprintf("%s %q", strings.ToLower(string(kind)), policy.Key)
	fresh, ok := p.fresh(key)
	switch {
	case !ok:
		return request{state: keyNotFound, message: "the Squad's template has no " + what}
	case spareOf(fresh) == 0:
		return request{state: noCapacity, message: "the Squad's template leaves no room in " + what}
	}
	r := p.load.rooms[key]
	waiting := unserved(p.waiting, p.memory.reported.rooms[key].used, r.used)
	servers := func(callers int64) int64 {
		inService := p.load.taken + r.untaken + p.serversFor(key, callers+spareFor(policy.Size, r.used+callers)-r.spare, spareOf(fresh))
		inService = max(inService, ceilDiv(policy.MinCapacity, fresh.Capacity))
		if policy.MaxCapacity != nil {
			inService = min(inService, max(1, *policy.MaxCapacity/fresh.Capacity))
		}
		return inService + p.occupied() - p.load.taken
	}
	return request{
		state: sized, firm: servers(0), eager: servers(waiting), followsLoad: true,
		message: fmt.Sprintf("%d of %s in use, %d callers waiting, %d to spare", r.used, what, waiting, spareFor(policy.Size, r.used+waiting)),
	}
}

// fresh is a counter or a list as a new server has it.
func (p *planner) fresh(key roomKey) (v1alpha1.Counter, bool) {
	server := v1alpha1.GameServer{Spec: p.squad.Spec.Template.Spec}
	if key.kind == v1alpha1.PriorityCounter {
		return server.Counter(key.name)
	}
	list, ok := server.List(key.name)
	return asCounter(list), ok
}

// serversFor is how many unused servers give this much capacity. Those that exist count for what they
// have, since a game may set its own, and the smallest first, since a scale-down may leave just those.
func (p *planner) serversFor(key roomKey, capacity, perNewServer int64) (servers int64) {
	var sizes []spareKey
	for size := range p.load.idle {
		if size.roomKey == key {
			sizes = append(sizes, size)
		}
	}
	slices.SortFunc(sizes, func(a, b spareKey) int { return cmp.Compare(a.spare, b.spare) })
	for _, size := range sizes {
		n := p.load.idle[size]
		if capacity <= n*size.spare {
			return servers + ceilDiv(capacity, size.spare)
		}
		servers, capacity = servers+n, capacity-n*size.spare
	}
	return servers + ceilDiv(capacity, perNewServer)
}

// spareFor is a buffer's size beside what is used. A percentage is of both together.
func spareFor(size intstr.IntOrString, used int64) int64 {
	if size.Type == intstr.Int {
		return int64(size.IntVal)
	}
	percent, _ := strconv.ParseInt(strings.TrimSuffix(size.StrVal, "%"), 10, 64) // the schema allows only 0% to 99%
	return ceilDiv(used*percent, 100-percent)
}

// ceilDiv is 0 if there is nothing to divide.
func ceilDiv(amount, each int64) int64 {
	if amount <= 0 {
		return 0
	}
	return (amount-1)/each + 1
}
