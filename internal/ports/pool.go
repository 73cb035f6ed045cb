package ports

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// MaxPerServer limits a server's host ports, since each is an entry in its Pod.
const MaxPerServer = 4096

// A Pool hands out the least used ports of a range. A number can serve once on each node, and the
// scheduler finds a node where it is free, so the pool never runs out.
//
// Pods are the lasting record: the pool is rebuilt from them at each start.
type Pool struct {
	within v1alpha1.PortRange

	mu    sync.Mutex
	users []int32 // by port, from within.MinPort
	next  int     // where the search starts, so that a port just freed is the last to be reused
	held  map[types.NamespacedName][]Mapping
	// levels counts the ports that have each number of users, so that a search knows when it can do no better.
	levels map[int32]int
}

// NewPool returns an empty pool over a range.
func NewPool(within v1alpha1.PortRange) (*Pool, error) {
	if within.MinPort < 1 || within.MaxPort > math.MaxUint16 || within.Len() < 1 {
		return nil, fmt.Errorf("%d-%d is not a range of ports within 1-65535", within.MinPort, within.MaxPort)
	}
	return &Pool{
		within: within, users: make([]int32, within.Len()),
		held: map[types.NamespacedName][]Mapping{}, levels: map[int32]int{0: int(within.Len())},
	}, nil
}

// Assign chooses host ports for a server, and holds them. Of the sidecar's, it fills in those that have no Host.
func (p *Pool) Assign(server types.NamespacedName, ports []v1alpha1.GameServerPort, sidecar ...Mapping) ([]Mapping, error) {
	mappings, err := wantedBy(ports, sidecar)
	if err != nil {
		return nil, err
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	placed, err := p.place(mappings, p.leastUsed)
	if err != nil {
		// A run in the middle of a tight range can leave no room for the next.
		if placed, err = p.place(mappings, p.lowest); err != nil {
			return nil, err
		}
	}
	p.hold(server, placed)
	return placed, nil
}

// wantedBy lists the mappings that a server needs. Those that the pool is to choose have no Host.
func wantedBy(ports []v1alpha1.GameServerPort, sidecar []Mapping) ([]Mapping, error) {
	var mappings []Mapping
	var total int32
	for i := range ports {
		port := &ports[i]
		if port.Policy() == v1alpha1.LoadBalancer {
			continue
		}
		run := cmp.Or(span(port.HostPort, port.HostPortRange), Declared(port))
		m := Mapping{Index: i, Len: run.Len()}
		if port.Policy() == v1alpha1.Static {
			m.Host = run.MinPort
		}
		mappings, total = append(mappings, m), total+m.Len
	}
	if total > MaxPerServer {
		return nil, fmt.Errorf("spec.ports asks for %d host ports, and the limit is %d", total, MaxPerServer)
	}

	return append(mappings, sidecar...), nil
}

// place returns a copy of mappings in which choose has given a host port to each that had none.
func (p *Pool) place(mappings []Mapping, choose func(n int, taken []Mapping) int32) ([]Mapping, error) {
	mappings = slices.Clone(mappings)
	for i := range mappings {
		if m := &mappings[i]; m.Host == 0 {
			if m.Host = choose(int(m.Len), mappings); m.Host == 0 && m.Index < 0 {
				return nil, fmt.Errorf("under hostNetwork the sidecar needs host ports too, and the manager's range %d-%d has no room for them",
					p.within.MinPort, p.within.MaxPort)
			} else if m.Host == 0 {
				return nil, fmt.Errorf("spec.ports[%d] needs %d free host ports in a row, which the manager's range %d-%d does not have",
					m.Index, m.Len, p.within.MinPort, p.within.MaxPort)
			}
		}
	}
	return mappings, nil
}

// Hold records the ports that a server's Pod has, in place of any that it had. None releases them.
func (p *Pool) Hold(server types.NamespacedName, mappings []Mapping) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hold(server, mappings)
}

func (p *Pool) hold(server types.NamespacedName, mappings []Mapping) {
	if slices.Equal(p.held[server], mappings) {
		return
	}
	p.count(p.held[server], -1)
	p.count(mappings, 1)
	if p.held[server] = mappings; len(mappings) == 0 {
		delete(p.held, server)
	}
}

func (p *Pool) count(mappings []Mapping, change int32) {
	for _, m := range mappings {
		for port := max(m.Host, p.within.MinPort); port <= min(m.Host+m.Len-1, p.within.MaxPort); port++ {
			users := &p.users[port-p.within.MinPort]
			if p.levels[*users]--; p.levels[*users] == 0 {
				delete(p.levels, *users)
			}
			*users += change
			p.levels[*users]++
		}
	}
}

// leastUsed finds the run of n ports with the fewest users that avoids the server's other ports.
// It returns the first of them, or 0.
func (p *Pool) leastUsed(n int, taken []Mapping) int32 {
	starts := len(p.users) - n + 1
	best, fewest := -1, int32(math.MaxInt32)
	floor := int32(n) * slices.Min(slices.Collect(maps.Keys(p.levels)))
	var users int32
	for i := 0; i < starts && fewest > floor; i++ {
		start := (p.next + i) % starts
		if i == 0 || start == 0 {
			users = 0
			for _, u := range p.users[start : start+n] {
				users += u
			}
		} else {
			users += p.users[start+n-1] - p.users[start-1]
		}
		if users < fewest && !overlaps(taken, p.within.MinPort+int32(start), n) {
			best, fewest = start, users
		}
	}
	if best < 0 {
		return 0
	}
	p.next = best + n
	return p.within.MinPort + int32(best)
}

// lowest is like leastUsed, but finds the first run however much it is used.
func (p *Pool) lowest(n int, taken []Mapping) int32 {
	for first := p.within.MinPort; first+int32(n)-1 <= p.within.MaxPort; first++ {
		if !overlaps(taken, first, n) {
			return first
		}
	}
	return 0
}

func overlaps(taken []Mapping, first int32, n int) bool {
	return slices.ContainsFunc(taken, func(m Mapping) bool { return m.Host != 0 && m.Host < first+int32(n) && first < m.Host+m.Len })
}
