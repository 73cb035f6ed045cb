package integration_test

import (
	"cmp"
	"slices"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// observer sees every version of every server of the spec, so no breach is too brief for it.
var observer *serverObserver

// A history is what became of the servers since the observer was last reset.
type history struct {
	Created, Deleted          int
	MostLive, FewestAvailable int
	// MostImages is the most builds that were live at one time.
	MostImages int
	// Wronged names the servers that were deleted, or moved to a new template, with players possibly on.
	Wronged []string
}

type serverObserver struct {
	mu      sync.Mutex
	servers map[types.UID]*v1alpha1.GameServer
	excused map[types.UID]bool
	history history
}

func startObserver(onChange func(*v1alpha1.GameServer)) *serverObserver {
	o := &serverObserver{servers: map[types.UID]*v1alpha1.GameServer{}, excused: map[types.UID]bool{}}
	var reacting sync.WaitGroup
	stop := cluster.FollowServers(namespace, func(change localcluster.Change) {
		o.see(change)
		reacting.Go(func() { defer GinkgoRecover(); onChange(cmp.Or(change.Is, change.Was).DeepCopy()) })
	})
	DeferCleanup(func() { stop(); reacting.Wait() })
	return o
}

func (o *serverObserver) see(change localcluster.Change) {
	o.mu.Lock()
	defer o.mu.Unlock()
	h, was, server := &o.history, change.Was, cmp.Or(change.Is, change.Was)
	o.servers[server.UID] = server
	if was == nil {
		h.Created++
	} else if mayHavePlayers(was) && !o.excused[server.UID] && (change.Is == nil || server.DeletionTimestamp != nil ||
		len(server.OwnerReferences) > 0 && !equality.Semantic.DeepEqual(was.Spec.Template, server.Spec.Template)) {
		h.Wronged = append(h.Wronged, server.Name)
	}
	if change.Is == nil {
		h.Deleted++
		delete(o.servers, server.UID)
	}
	now := o.census()
	h.MostLive, h.MostImages = max(h.MostLive, now.MostLive), max(h.MostImages, now.MostImages)
	h.FewestAvailable = min(h.FewestAvailable, now.FewestAvailable)
}

// mayHavePlayers is worked out here, so that a fault in the API's own predicate cannot hide itself.
func mayHavePlayers(server *v1alpha1.GameServer) bool {
	return !server.HasEnded() && server.Status.Condition(v1alpha1.GameServerReady) != nil &&
		slices.ContainsFunc(server.Spec.DeletableGates, func(gate string) bool {
			return !server.Status.IsTrue(v1alpha1.GameServerConditionType(gate))
		})
}

// census is a history of the present instant alone.
func (o *serverObserver) census() (h history) {
	builds := map[string]bool{}
	for _, server := range o.servers {
		if server.IsLive() {
			h.MostLive++
			builds[imageOf(server)] = true
		}
		if isAvailable(server) {
			h.FewestAvailable++
		}
	}
	h.MostImages = len(builds)
	return h
}

// excuse notes that the spec itself deletes an object.
func (o *serverObserver) excuse(object client.Object) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.excused[object.GetUID()] = true
}

// soFar returns the history, once the watch has caught up with the API server.
func (o *serverObserver) soFar() (h history) {
	GinkgoHelper()
	Eventually(func() bool {
		stored := servers()
		o.mu.Lock()
		defer o.mu.Unlock()
		h = o.history
		return len(stored) == len(o.servers) && !slices.ContainsFunc(stored, func(server *v1alpha1.GameServer) bool {
			return o.servers[server.UID] == nil || o.servers[server.UID].ResourceVersion != server.ResourceVersion
		})
	}).Should(BeTrue(), "the observer's watch is behind")
	return h
}

// reset starts the counts afresh. No wrong is forgotten.
func (o *serverObserver) reset() {
	GinkgoHelper()
	o.soFar()
	o.mu.Lock()
	defer o.mu.Unlock()
	wronged := o.history.Wronged
	o.history = o.census()
	o.history.Wronged = wronged
}
