// Package sidecar is the core behind both SDKs. It holds the server as last stored and the changes
// that the game has made since. Calls are answered from memory, and a writer stores the changes.
package sidecar

import (
	"context"
	"crypto/rand"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// The kinds of refusal. Their words are those that games look for.
var (
	ErrInvalid    = errors.New("invalid argument")
	ErrNotFound   = errors.New("not found")
	ErrOutOfRange = errors.New("out of range")
	ErrExists     = errors.New("already exists")
)

// Core is one game's server. It is safe for concurrent use. The servers that it takes and returns
// are shared, and nobody changes them.
type Core struct {
	// instance starts the IDs of the allocations that this process makes.
	instance string
	loaded   chan struct{}
	wake     chan struct{}

	mu sync.Mutex
	// stored is the latest version from the API server, and view is that with the changes applied.
	stored, view *v1alpha1.GameServer
	gone         bool
	changes      changes
	lastStamp    time.Time
	match        match
	expiry       *time.Timer
	pulse        pulse
	watchers     map[chan *v1alpha1.GameServer]struct{}
	// unsure holds from a failed write to the next that succeeds: it may have landed all the same.
	unsure   bool
	flushing int
}

// New returns a core whose calls wait until it has been given its server.
func New() *Core {
	return &Core{
		instance: "sdk-" + rand.Text()[:12] + "-",
		loaded:   make(chan struct{}),
		wake:     make(chan struct{}, 1),
		changes:  newChanges(),
		watchers: map[chan *v1alpha1.GameServer]struct{}{},
	}
}

// Observe takes in a version of the server, unless a later one is known: the watch and the answers
// to writes overtake each other.
func (c *Core) Observe(server *v1alpha1.GameServer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.observe(server)
}

func (c *Core) observe(server *v1alpha1.GameServer) {
	if c.stored != nil {
		order, err := resourceversion.CompareResourceVersion(server.ResourceVersion, c.stored.ResourceVersion)
		if c.gone || err == nil && order <= 0 {
			return
		}
		if restart := server.Status.LastRestart; restart != nil && !sameRestart(restart, c.stored.Status.LastRestart) {
			c.changes.survive(server)
			c.match.shown = ""
		}
		if server.IsUpdating() && !c.stored.IsUpdating() {
			c.changes.forgetRelease(server)
		}
	}
	c.changes.rebase(server)
	c.load(server)
}

// Replace starts afresh with the given server. It is for a core that has no writer.
func (c *Core) Replace(server *v1alpha1.GameServer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.changes = newChanges()
	c.load(server)
}

// Gone tells the core that its server has been deleted. The game sees that as a deletion time, and
// nothing is written from then on. A core that never saw the server shows the given metadata.
func (c *Core) Gone(meta metav1.ObjectMeta) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := v1alpha1.GameServer{ObjectMeta: meta}
	if c.stored != nil {
		last = *c.stored
	}
	if last.DeletionTimestamp == nil {
		last.DeletionTimestamp = new(metav1.Now())
	}
	c.gone = true
	c.load(&last)
}

func (c *Core) load(server *v1alpha1.GameServer) {
	if c.stored == nil {
		close(c.loaded)
	}
	c.stored = server
	c.pulse.follow(server)
	c.refresh()
}

// Server returns the server with the game's own changes, stored or not.
func (c *Core) Server(ctx context.Context) (*v1alpha1.GameServer, error) {
	if err := c.lock(ctx); err != nil {
		return nil, err
	}
	defer c.mu.Unlock()
	return c.view, nil
}

// lock takes the mutex, once there is a server.
func (c *Core) lock(ctx context.Context) error {
	select {
	case <-c.loaded:
	default:
		// A caller that has hung up is served all the same, unless it would have to wait.
		select {
		case <-c.loaded:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	c.mu.Lock()
	return nil
}

// change runs one of the game's setters. It must leave all as it was if it fails.
func (c *Core) change(ctx context.Context, set func(origin) error) error {
	if err := c.lock(ctx); err != nil {
		return err
	}
	defer c.mu.Unlock()
	if err := set(c.originOf(ctx)); err != nil {
		return err
	}
	c.refresh()
	return nil
}

// refresh works out the view again, and tells those who wait for it.
func (c *Core) refresh() {
	c.view = c.applied()
	c.followAllocation()
	c.publish()
	c.wakeWriter()
}

// applied returns a new server: the stored one with the game's changes.
func (c *Core) applied() *v1alpha1.GameServer {
	next := *c.stored
	next.Labels, next.Annotations = maps.Clone(next.Labels), maps.Clone(next.Annotations)
	status := &next.Status
	status.Conditions, status.Allocation = slices.Clone(status.Conditions), status.Allocation.DeepCopy()
	status.Counters, status.Lists = maps.Clone(status.Counters), maps.Clone(status.Lists)
	c.changes.apply(&next, c.isOwn)
	next.RefreshReady(time.Now())
	return &next
}
