package faults_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
	"github.com/squadron-dev/squadron/test/wiretap"
)

// hostPorts are as many as one server can ask for, so that one server shows the state of the whole pool.
var hostPorts = v1alpha1.PortRange{MinPort: 7000, MaxPort: 7063}

// A pair is a Deployment of two managers, with the shipped roles and the default lease. One that ends is started again.
type pair struct {
	*crew
	seats [2]atomic.Pointer[process]
	// meddler, if set, is in the way of all requests but those for the leader's lease.
	meddler atomic.Pointer[meddler]
	// frozen keeps a manager that has ended from being started again.
	frozen atomic.Bool
}

type meddler func(*process, *http.Request, wiretap.Send) (*http.Response, error)

// A process is one run of a manager. Once it is killed, neither the API server nor a caller hears from it.
type process struct {
	wiretap.Wire
	address string
	elected <-chan struct{}
	// stop is SIGTERM, and kill is SIGKILL.
	stop, kill context.CancelFunc
	alive      context.Context
	// writing is held for reading by each write that is on its way.
	writing sync.RWMutex
	// claim is the last lease that the manager sent, which has its identity.
	claim atomic.Pointer[[]byte]
	// expired has the resources whose next watch is told that its version is too old.
	expired sync.Map
}

func startManagers() *pair {
	p := &pair{crew: startCrew()}
	DeferCleanup(p.stop)
	for i := range p.seats {
		p.add(func(ctx context.Context) {
			for ; ctx.Err() == nil; pause(ctx, 200*time.Millisecond) {
				if !p.frozen.Load() {
					p.run(ctx, &p.seats[i])
				}
			}
		})
	}
	p.roles()
	return p
}

func (p *pair) run(deployed context.Context, seat *atomic.Pointer[process]) {
	m := &process{address: rig.Must(localcluster.FreeAddress())}
	m.alive, m.kill = context.WithCancel(ctx)
	running, stop := context.WithCancel(m.alive)
	defer context.AfterFunc(deployed, stop)()
	defer m.bury()
	m.stop, m.Meddle = stop, func(request *http.Request, next wiretap.Send) (*http.Response, error) {
		if wiretap.CallOf(request).Name == manager.LeaseName {
			m.noteClaim(request)
		} else if meddle := p.meddler.Load(); meddle != nil && m.alive.Err() == nil {
			return (*meddle)(m, request, m.whileAlive(next))
		}
		return m.whileAlive(next)(request)
	}

	options := rig.Options()
	options.HostPorts, options.Dial = hostPorts, hooks.dial
	options.Allocator = allocator.Options{BindAddress: m.address, Namespace: rig.Home, MaxWaiting: 100}
	options.Runtime.LeaderElection, options.Runtime.LeaderElectionNamespace = true, rig.Home
	options.Runtime.LeaderElectionID, options.Runtime.LeaderElectionReleaseOnCancel = manager.LeaseName, true
	config := rest.CopyConfig(asManager)
	config.Wrap(m.Tap)
	mgr, err := manager.New(running, config, options)
	if err != nil {
		GinkgoLogr.Error(err, "A manager did not start")
		return
	}
	m.elected = mgr.Elected()
	seat.Store(m)
	defer seat.Store(nil)
	err = mgr.Start(running)
	if err != nil && running.Err() == nil && !strings.Contains(err.Error(), "leader election lost") && !strings.Contains(err.Error(), "address already in use") {
		observer.report("a manager exited: %v", err)
	}
}

var errKilled = errors.New("the manager was killed")

// whileAlive lets a write that has been sent land, whatever becomes of its sender.
func (m *process) whileAlive(next wiretap.Send) wiretap.Send {
	return func(request *http.Request) (*http.Response, error) {
		call := wiretap.CallOf(request)
		if call.IsWrite() {
			m.writing.RLock()
			defer m.writing.RUnlock()
		}
		if err := request.Context().Err(); err != nil {
			return nil, err
		}
		switch {
		case m.alive.Err() != nil:
			return nil, errKilled
		case call.IsWrite():
			return next(request.WithContext(context.WithoutCancel(request.Context())))
		case call.Watch:
			if _, expired := m.expired.LoadAndDelete(call.Resource); expired {
				return wiretap.Refusal(http.StatusGone), nil
			}
		}
		return next(request)
	}
}

func (m *process) noteClaim(request *http.Request) {
	if request.Method == http.MethodPut {
		m.claim.Store(new(bodyOf(request)))
	}
}

func bodyOf(request *http.Request) []byte { return rig.Must(io.ReadAll(rig.Must(request.GetBody()))) }

// bury stands in for the 15 seconds that a dead manager's lease takes to run out.
func (m *process) bury() {
	m.kill()
	m.writing.Lock()
	defer m.writing.Unlock()
	persist(func() error {
		var lease coordinationv1.Lease
		err := cluster.Client.Get(ctx, client.ObjectKey{Namespace: rig.Home, Name: manager.LeaseName}, &lease)
		holder, claim := lease.Spec.HolderIdentity, m.claim.Load()
		if err != nil || holder == nil || *holder == "" || claim == nil || !bytes.Contains(*claim, []byte(*holder)) {
			return client.IgnoreNotFound(err)
		}
		lease.Spec.HolderIdentity = nil
		return cluster.Client.Update(ctx, &lease)
	})
}

func (m *process) leads() bool {
	select {
	case <-m.elected:
		return true
	default:
		return false
	}
}

func (m *process) listens() bool {
	connection, err := net.Dial("tcp", m.address)
	return err == nil && connection.Close() == nil
}

// running returns the managers that are alive, the leader first.
func (p *pair) running() (all []*process) {
	for i := range p.seats {
		switch m := p.seats[i].Load(); {
		case m == nil || m.alive.Err() != nil:
		case m.leads():
			all = append([]*process{m}, all...)
		default:
			all = append(all, m)
		}
	}
	return all
}

// roles waits until there are a leader and a standby, and both allocate.
func (p *pair) roles() (leader, standby *process) {
	GinkgoHelper()
	var all []*process
	Eventually(func() bool {
		all = p.running()
		return len(all) == 2 && all[0].leads() && !all[1].leads() && all[0].listens() && all[1].listens()
	}).Should(BeTrue(), "there should be a leader and a standby")
	return all[0], all[1]
}

func (p *pair) meddle(with meddler) {
	p.meddler.Store(&with)
	DeferCleanup(func() { p.meddler.Store(nil) })
}
