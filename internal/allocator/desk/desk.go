// Package desk hands servers to callers. A caller claims a server in memory, where later callers see it
// as taken, and one conditional write of its status then settles the claims on it.
package desk

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/rand"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator/intent"
	"github.com/squadron-dev/squadron/internal/allocator/request"
	"github.com/squadron-dev/squadron/internal/allocator/stock"
)

// The reasons for which a caller gets no server. Nothing has changed then.
var (
	ErrNoServer = errors.New("no available server matches the request")
	ErrCrowded  = errors.New("too many callers are waiting for a server")
	ErrUnknown  = errors.New("unknown counter or list")
	ErrRefused  = errors.New("the API server refused the allocation")
	ErrClosing  = errors.New("this manager is stopping; try again")
)

// errKeyInUse sends a caller to look at what has become of its idempotency key.
var errKeyInUse = errors.New("another request has the same idempotency key")

// patience is how long a request may take, on top of the wait that it asked for.
const patience = 30 * time.Second

// Config is what a desk works with.
type Config struct {
	Store   *Store
	Intents *intent.Book
	// MaxWaiting is how many callers may wait for capacity.
	MaxWaiting int
	// Autoscaled reports whether a Squad would grow for waiting callers, and Waiting is told their
	// number as it changes. Neither may block.
	Autoscaled func(squad client.ObjectKey) bool
	Waiting    func(squad client.ObjectKey, callers int)
}

// A Desk is one manager's allocator.
type Desk struct {
	Config
	writer string
	// writeTime is how long the last write took, as a time.Duration.
	writeTime atomic.Int64

	mu sync.Mutex
	// stock has the servers as they will be once the claims on them have been written.
	stock *stock.Index
	lines map[client.ObjectKey]*line
	// writers are by namespace, so that one whose writes hang holds up no other.
	writers map[string]*writers
	// unserved are the tickets that match no server, by namespace and in the order of their turns.
	unserved map[string][]*ticket
	demand   map[client.ObjectKey]int
	// scales has the Squad of each autoscaler.
	scales  map[client.ObjectKey]string
	waiting int
	serial  uint64
	closing bool
}

// New returns a desk that knows no servers yet.
func New(config Config) *Desk {
	return &Desk{
		Config: config, writer: rand.String(10), writers: map[string]*writers{}, stock: stock.New(),
		lines: map[client.ObjectKey]*line{}, unserved: map[string][]*ticket{},
		demand: map[client.ObjectKey]int{}, scales: map[client.ObjectKey]string{},
	}
}

// Allocate takes a server for the request, and returns it as the request left it. The result shares
// memory with the cache.
func (d *Desk) Allocate(ctx context.Context, r *request.Request) (*v1alpha1.GameServer, error) {
	ctx, cancel := context.WithTimeout(ctx, r.Wait+patience)
	defer cancel()
	t := d.newTicket(ctx, r)
	defer d.discard(t)

	var refusal error
	for caughtUp := false; ; {
		// This comes before a refusal too: the last server may have just gone to this very key.
		if r.Key != "" {
			if server, err := d.recall(t); server != nil || err != nil {
				return server, err
			}
		}
		if refusal != nil {
			return nil, refusal
		}
		switch server, err := d.await(t); {
		case errors.Is(err, errKeyInUse):
		case errors.Is(err, ErrNoServer) && !caughtUp:
			caughtUp = true
			for _, server := range d.Store.untaken(ctx, r) {
				d.learn(server)
			}
		case errors.Is(err, ErrNoServer):
			refusal = err
		default:
			return server, err
		}
	}
}

// Observe takes in a server from the informer.
func (d *Desk) Observe(server *v1alpha1.GameServer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch known := d.stored(keyOf(server)); {
	case known != nil && known.UID != server.UID:
		d.forget(known)
	case known != nil && isNewer(known, server):
		return
	}
	d.store(server)
}

// Forget takes in the informer's word that a server is gone.
func (d *Desk) Forget(server *v1alpha1.GameServer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.forget(server)
}

// ObserveSquad takes in a Squad from the informer.
func (d *Desk) ObserveSquad(squad *v1alpha1.Squad) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.stock.PutSquad(squad) {
		d.recount(squad.Namespace)
	}
}

// ForgetSquad takes in the informer's word that a Squad is gone.
func (d *Desk) ForgetSquad(squad *v1alpha1.Squad) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.stock.RemoveSquad(client.ObjectKeyFromObject(squad))
	d.recount(squad.Namespace)
}

// learn takes in a server that was read or written past the cache. Only the informer adds servers,
// since only those will it report gone.
func (d *Desk) learn(server *v1alpha1.GameServer) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.stored(keyOf(server)); known != nil && known.UID == server.UID && isNewer(server, known) {
		d.store(server)
	}
}

// stored is a server as the API server last had it, without the claims on it.
func (d *Desk) stored(key client.ObjectKey) *v1alpha1.GameServer {
	if l := d.lines[key]; l != nil {
		return l.stored
	}
	return d.stock.Get(key)
}

func (d *Desk) store(server *v1alpha1.GameServer) {
	// The news may or may not include the write under way, so the line takes it in when that is settled.
	if l := d.lines[keyOf(server)]; l != nil {
		l.stored = server
		return
	}
	d.stock.Put(server)
	d.offer(keyOf(server))
}

func (d *Desk) forget(server *v1alpha1.GameServer) {
	key := keyOf(server)
	if known := d.stored(key); known != nil && known.UID == server.UID {
		delete(d.lines, key)
		d.stock.Remove(key)
	}
}

func keyOf(server *v1alpha1.GameServer) client.ObjectKey {
	return client.ObjectKeyFromObject(server)
}

func isNewer(a, b *v1alpha1.GameServer) bool {
	order, _ := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion) // stored objects' are well formed
	return order > 0
}
