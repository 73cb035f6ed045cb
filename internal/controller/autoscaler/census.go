package autoscaler

import (
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// A census keeps each set's load current from the events of its servers. The statuses of sets and
// Squads would not do: they are written at a pace, seconds late in a large fleet.
type census struct {
	mu   sync.Mutex
	sets map[types.UID]load
}

// replace counts after in the place of before. Either may be nil. It reports whether that changes any load.
func (c *census) replace(before, after *v1alpha1.GameServer) bool {
	from, was := shareOf(before)
	to, is := shareOf(after)
	if from == to && was.equal(is) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sets == nil {
		c.sets = map[types.UID]load{}
	}
	c.add(from, was, -1)
	c.add(to, is, 1)
	return true
}

func shareOf(server *v1alpha1.GameServer) (set types.UID, share load) {
	if server != nil {
		if owner := inherit.Controller(server, v1alpha1.GameServerSetKind); owner != nil {
			return owner.UID, loadOf(server)
		}
	}
	return "", load{}
}

func (c *census) add(set types.UID, share load, sign int64) {
	sum := c.sets[set]
	sum.add(share, sign)
	if c.sets[set] = sum; sum.equal(load{}) {
		delete(c.sets, set)
	}
}

// of returns the load of some sets together.
func (c *census) of(sets []*v1alpha1.GameServerSet) (sum load) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, set := range sets {
		sum.add(c.sets[set.UID], 1)
	}
	return sum
}
