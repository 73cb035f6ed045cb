package faults_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/squadron-dev/squadron/test/wiretap"
)

// The sections of a report.
const (
	faults  = "Faults"
	targets = "Requests that met a fault"
	kills   = "Writes after which a manager was killed"
	work    = "Work"
)

// The kinds of work, beside each Squad's rollouts.
const (
	plainAllocation = "allocations without a key"
	keyedAllocation = "allocations with a key"
	keyedRetry      = "retries with a key"
	unserved        = "requests that got no server"
	scaling         = "scalings"
	deletion        = "deletions of a Squad"
	cordoning       = "cordons"
	evicting        = "evictions"
)

// counts are what a run has done, by section and kind.
type counts struct {
	mu sync.Mutex
	of map[string]map[string]int
}

func newCounts() *counts {
	return &counts{of: map[string]map[string]int{faults: {}, targets: {}, kills: {}, work: {}}}
}

func (c *counts) add(section, kind string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.of[section][kind]++
}

func (c *counts) hit(fault string, call wiretap.Call) {
	c.add(faults, fault)
	if c.add(targets, call.Kind()); fault == killAfterWrite.name {
		c.add(kills, call.Kind())
	}
}

// sum adds up some kinds of a section or, with none given, all of them.
func (c *counts) sum(section string, kinds ...string) (total int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for kind, n := range c.of[section] {
		if len(kinds) == 0 || slices.Contains(kinds, kind) {
			total += n
		}
	}
	return total
}

func (c *counts) allocations() int { return c.sum(work, plainAllocation, keyedAllocation) }

func (c *counts) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Seed %d: %d faults, %d allocations\n", *seed, c.sum(faults), c.allocations())
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, section := range []string{faults, targets, kills, work} {
		fmt.Fprintln(&text, section)
		for _, kind := range slices.Sorted(maps.Keys(c.of[section])) {
			fmt.Fprintf(&text, "%8d  %s\n", c.of[section][kind], kind)
		}
	}
	return text.String()
}
