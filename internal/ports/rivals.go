package ports

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Rivals counts the other users of each of a server's ports, and adds them up.
func (p *Pool) Rivals(server types.NamespacedName) (rivals int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, m := range p.held[server] {
		rivals += p.usersOf(m, 1)
	}
	return rivals
}

// HasBetter reports whether a server like this one would now be assigned ports with fewer rivals than it has.
// Each exchange that it calls for leaves the range more evenly used, so they come to an end.
func (p *Pool) HasBetter(server types.NamespacedName, ports []v1alpha1.GameServerPort, sidecar ...Mapping) bool {
	wanted, err := wantedBy(ports, sidecar)
	p.mu.Lock()
	defer p.mu.Unlock()
	held := p.held[server]
	if err != nil || len(held) != len(wanted) {
		return false
	}
	// The search moves on, and a real one should find what this one did.
	defer func(next int) { p.next = next }(p.next)
	fresh, _ := p.place(wanted, p.leastUsed) // none, if there is no room
	gain := 0
	for i := range fresh {
		if wanted[i].Host == 0 {
			gain += p.usersOf(held[i], 1) - p.usersOf(fresh[i], 0)
		}
	}
	return gain > 0
}

// usersOf leaves out so many users of each port.
func (p *Pool) usersOf(m Mapping, but int32) (users int) {
	for port := max(m.Host, p.within.MinPort); port <= min(m.Host+m.Len-1, p.within.MaxPort); port++ {
		users += int(p.users[port-p.within.MinPort] - but)
	}
	return users
}
