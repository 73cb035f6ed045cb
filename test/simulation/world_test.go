package simulation

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A world is one run: a Squad, and all that surrounds it.
type world struct {
	*clock
	squads  store[*v1alpha1.Squad]
	sets    store[*v1alpha1.GameServerSet]
	servers store[*v1alpha1.GameServer]
	pods    store[*corev1.Pod]
	nodes   store[*corev1.Node]
	loops   map[string]*loop
	games   map[string]*game

	// sloth is the longest that a controller waits for its turn.
	sloth time.Duration
	// faults is set while players arrive and the manager is killed now and then.
	faults bool
	// busyness is the percentage of servers that get a match, and singleUse ends a server with its match.
	busyness  int
	singleUse bool
	// allocator is set if matches come through the allocator, and not only to gated servers.
	allocator bool
	// hasCordons is set if nodes are cordoned. Those in draining have their Pods evicted too.
	hasCordons bool
	draining   map[string]bool
	// idleSince is the node controller's memory.
	idleSince map[string]time.Time

	earlier   []bounds
	allowance int
	losses    []time.Time
	// mixed is set once revisions may have run side by side under another strategy, or a pause.
	mixed bool

	tally
	story []string
}

// A tally shows that the runs reach what they are meant to test.
type tally struct{ matches, allocations, moves, aborts, evictions, deletions int }

func newWorld(seed uint64) *world {
	c := &clock{Rand: rand.New(rand.NewPCG(seed, 0)), now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)}
	w := &world{clock: c, loops: map[string]*loop{}, games: map[string]*game{}, faults: true}
	lag := func() time.Duration { return pick(c, time.Millisecond, 100*time.Millisecond, time.Second) }
	w.sloth, w.busyness, w.singleUse = lag()/2, pick(c, 0, 30, 90), c.chance(30)
	w.allocator, w.hasCordons = c.chance(50), c.chance(30)
	w.draining, w.idleSince = map[string]bool{}, map[string]time.Time{}

	w.squads = store[*v1alpha1.Squad]{clock: c, lag: lag(), written: w.squadWritten, cached: func(before, after *v1alpha1.Squad) {
		if after.Status.Rollout.Abort != nil && before.Status.Rollout.Abort == nil {
			w.aborts++
			w.tell("aborted: %s", after.Status.Rollout.Abort.Message)
		}
		w.wakeSquad()
	}}
	w.sets = store[*v1alpha1.GameServerSet]{clock: c, lag: lag(), written: w.setWritten, cached: func(_, after *v1alpha1.GameServerSet) {
		if w.wakeSquad(); after != nil {
			w.wakeSet(after.Name)
		}
	}}
	w.servers = store[*v1alpha1.GameServer]{clock: c, lag: lag(), written: w.serverWritten, cached: func(before, after *v1alpha1.GameServer) {
		for _, server := range []*v1alpha1.GameServer{before, after} {
			if server != nil {
				w.wakeSet(server.OwnerReferences[0].Name)
			}
		}
		if after != nil {
			w.wakeServer(after.Name)
		}
		if p := w.pods.cache.byName[cmp.Or(after, before).Name]; p != nil {
			w.wakeNode(p.Spec.NodeName)
		}
	}}
	w.pods = store[*corev1.Pod]{clock: c, lag: lag(), written: w.podWritten, cached: func(before, after *corev1.Pod) {
		p := cmp.Or(after, before)
		w.wakeServer(p.Name)
		w.wakeNode(p.Spec.NodeName)
		if after == nil && w.squads.cache.all[0].Spec.Strategy.Type == v1alpha1.RecreateSquadStrategyType {
			w.wakeSquad()
		}
	}}
	w.nodes = store[*corev1.Node]{clock: c, lag: lag(), written: func(_, _ *corev1.Node) {}, cached: func(_, after *corev1.Node) { w.wakeNode(after.Name) }}
	w.addNodes()
	return w
}

func (w *world) squad() *v1alpha1.Squad { return w.squads.truth.all[0] }

func (w *world) tell(format string, args ...any) {
	w.story = append(w.story, w.now.Format("15:04:05.000 ")+fmt.Sprintf(format, args...))
}

// A violation ends a run.
type violation string

func (w *world) fail(format string, args ...any) {
	w.tell(format, args...)
	for _, set := range w.sets.truth.all {
		spec, status := &set.Spec, &set.Status
		w.tell("  %s %s: wants %d (%d incoming, successor %q), has %d, %d available, %d draining", set.Name,
			spec.Template.Spec.Template.Spec.Containers[0].Image, spec.Replicas, spec.IncomingReplicas, spec.Successor,
			status.Replicas, status.AvailableReplicas, status.DrainingReplicas)
	}
	status := &w.squad().Status
	w.tell("  rollout %+v; %+v", status.Rollout, status.Condition(v1alpha1.SquadReady))
	panic(violation(strings.Join(w.story, "\n")))
}
