package sidecar

import (
	"cmp"
	"context"
	"maps"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// shortestMatch serves games that never look at their server, and learn of a match when its players
// connect. An allocation younger than this cannot be the one that such a game has just finished.
const shortestMatch = 2 * time.Second

// match is what the game knows of the server's allocation.
type match struct {
	// shown is the ID of the last allocation that the game was told of, since it last ended one.
	shown string
	// current is the ID of the present allocation, which the sidecar has known since the given time.
	current string
	since   time.Time
	// lastAllocated is the time of the latest allocation, even if that is over.
	lastAllocated time.Time
}

// A claim replaces one allocation by another, or by none. It is void once someone else has allocated
// the server anew.
type claim struct {
	origin
	over string
	next *v1alpha1.Allocation
}

func (cl *claim) apply(status *v1alpha1.GameServerStatus, isOwn func(*v1alpha1.Allocation) bool) {
	old := status.Allocation
	if old != nil && old.ID != cl.over && !isOwn(old) {
		return
	}
	if status.Allocation = cl.next.DeepCopy(); cl.next != nil {
		// The admission policy lets a sidecar keep a request's labels and annotations, but not bring them back.
		old = cmp.Or(old, &v1alpha1.Allocation{})
		keepShared(status.Allocation.Labels, old.Labels)
		keepShared(status.Allocation.Annotations, old.Annotations)
	}
}

func keepShared(next, old map[string]string) {
	maps.DeleteFunc(next, func(key, value string) bool {
		was, had := old[key]
		return !had || was != value
	})
}

// Shown records that the game is being sent the server. It returns the time of the latest allocation.
func (c *Core) Shown(server *v1alpha1.GameServer) (lastAllocated time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if server.IsAllocated() {
		c.match.shown, c.match.lastAllocated = server.Status.Allocation.ID, server.Status.Allocation.Time.Time
	}
	return c.match.lastAllocated
}

// Ready passes the ready gate, and frees the server from a reservation or from a match that is over.
func (c *Core) Ready(ctx context.Context) error {
	return c.change(ctx, func(from origin) error {
		if c.endMatch() && c.view.Status.Allocation != nil {
			c.stake(from, nil)
		}
		c.say(from, v1alpha1.SDKReadyGate, true)
		return nil
	})
}

// Reserve holds the server for the given time, or without limit if that is 0. It is then as after Ready.
func (c *Core) Reserve(ctx context.Context, hold time.Duration) error {
	return c.change(ctx, func(from origin) error {
		if c.endMatch() {
			next := &v1alpha1.Allocation{State: v1alpha1.Reserved, ID: c.idFor(from), Time: metav1.NewMicroTime(from.at)}
			if hold > 0 {
				next.ReservedUntil = new(metav1.NewMicroTime(from.at.Add(hold)))
			}
			c.stake(from, next)
		}
		c.say(from, v1alpha1.SDKReadyGate, true)
		return nil
	})
}

// Allocate gives the server to a match that the game has found by itself.
func (c *Core) Allocate(ctx context.Context) error {
	return c.change(ctx, func(from origin) error {
		if !c.view.IsAllocated() || c.knowsMatch() {
			next := &v1alpha1.Allocation{}
			if c.view.IsAllocated() {
				next = c.view.Status.Allocation.DeepCopy()
			}
			next.State, next.ID, next.Time = v1alpha1.Allocated, c.idFor(from), metav1.NewMicroTime(from.at)
			c.stake(from, next)
			c.match.shown = next.ID
		}
		c.say(from, v1alpha1.SDKReadyGate, true)
		return nil
	})
}

// endMatch takes note that the game has no match, and reports whether the server then has none.
func (c *Core) endMatch() bool {
	if !c.view.IsAllocated() {
		c.match.shown = ""
		return true
	}
	// A restart resets the gate, so this is the first word of a process, which has had no match yet.
	if !c.view.Status.IsTrue(v1alpha1.SDKReadyGate) {
		return false
	}
	known := c.knowsMatch()
	c.match.shown = ""
	return known
}

func (c *Core) knowsMatch() bool {
	if c.match.shown == "" {
		return time.Since(c.match.since) >= shortestMatch
	}
	return c.match.shown == c.match.current
}

// stake replaces the allocation that the game sees.
func (c *Core) stake(from origin, next *v1alpha1.Allocation) {
	c.changes.claim = &claim{origin: from, over: c.storedAllocationID(), next: next}
}

func (c *Core) storedAllocationID() string {
	if c.stored.Status.Allocation == nil {
		return ""
	}
	return c.stored.Status.Allocation.ID
}

func (c *Core) idFor(from origin) string {
	return c.instance + strconv.FormatInt(from.at.UnixMicro(), 36)
}

func (c *Core) isOwn(allocation *v1alpha1.Allocation) bool {
	return strings.HasPrefix(allocation.ID, c.instance)
}

// followAllocation notes when the view's allocation appeared, and times the end of a reservation.
// That time is in the object, so a sidecar that has restarted ends it too.
func (c *Core) followAllocation() {
	allocation := c.view.Status.Allocation
	if c.expiry != nil {
		c.expiry.Stop()
	}
	if allocation == nil {
		c.match.current = ""
		return
	}
	if allocation.ID != c.match.current {
		c.match.current, c.match.since = allocation.ID, time.Now()
	}
	if allocation.ReservedUntil != nil {
		c.expiry = time.AfterFunc(time.Until(allocation.ReservedUntil.Time), func() {
			_ = c.change(context.Background(), func(from origin) error {
				if c.match.current == allocation.ID {
					c.stake(from, nil)
				}
				return nil
			})
		})
	}
}
