package faults_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// A referee knows of a match from the answer that its caller got, and of its end from the game. It reads
// the servers' fields, and uses none of the API's predicates, so that a fault in one cannot hide itself.
type referee struct {
	mu sync.Mutex
	// tables are by the server's name, and outlast the server.
	tables map[string]*table
	// present are the tables whose server exists.
	present map[string]*table
	bounds  map[string]*bounds
	// asking has the Squad of each request that is under way, by a number that only rises.
	asking   map[int]string
	asked    int
	breaches []string
}

// A table is all that is known of one server.
type table struct {
	server *v1alpha1.GameServer
	game   *game
	match  *match
	// over says why the server can host no match any more.
	over string
	// ended is the ID of the last allocation that the game has ended.
	ended string
	// askedBefore is the number of the last request that can have made the present allocation.
	askedBefore         int
	wasReady, displaced bool
}

type match struct {
	id    string
	until time.Time
}

func newReferee() *referee {
	return &referee{tables: map[string]*table{}, present: map[string]*table{}, bounds: map[string]*bounds{}, asking: map[int]string{}}
}

func (r *referee) table(name string) *table {
	if r.tables[name] == nil {
		r.tables[name] = &table{}
	}
	return r.tables[name]
}

// breach needs the lock.
func (r *referee) breach(format string, args ...any) {
	r.breaches = append(r.breaches, time.Now().Format(time.StampMilli)+": "+fmt.Sprintf(format, args...))
}

func (r *referee) report(format string, args ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.breach(format, args...)
}

func (r *referee) soFar() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.breaches)
}

// ask notes a request, with all its retries, until done is called.
func (r *referee) ask(squad string) (id string, done func()) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.asked++
	number := r.asked
	r.asking[number] = squad
	return fmt.Sprint("match-", number), func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.asking, number)
	}
}

// told starts a match on the server that its caller was given.
func (r *referee) told(name, id string, length time.Duration) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch t := r.table(name); {
	case t.match != nil:
		r.breach("%s was given twice, to %s and %s", name, t.match.id, id)
	case t.over != "":
		r.breach("%s was given to %s, and %s", name, id, t.over)
	case t.game == nil || t.game.stopped:
		r.breach("%s was given to %s, and its game was stopped", name, id)
	default:
		t.match = &match{id, time.Now().Add(length)}
	}
}

func (r *referee) started(name string, g *game) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.table(name).game = g
}

func (r *referee) stopped(name string, g *game) {
	r.mu.Lock()
	defer r.mu.Unlock()
	g.stopped = true
	if t := r.table(name); t.game == g {
		r.lose(name, t, "its game was stopped")
	}
}

func (r *referee) lose(name string, t *table, why string) {
	if t.match != nil {
		r.breach("%s lost %s in mid-match: %s", name, t.match.id, why)
		t.match = nil
	}
}

// see takes in a change from the referee's own watch.
func (r *referee) see(change localcluster.Change) {
	r.mu.Lock()
	defer r.mu.Unlock()
	name := cmp.Or(change.Is, change.Was).Name
	t := r.table(name)
	if change.Was == nil && t.server == nil && t.over != "" {
		// A name can come again, by chance or with a create that is retried. Its game may have been heard of first.
		*t = table{game: t.game}
	}
	if t.server, r.present[name] = change.Is, t; change.Is == nil {
		delete(r.present, name)
	}
	if t.over = cmp.Or(t.over, whyOver(change.Is)); t.over != "" {
		r.lose(name, t, t.over)
	}
	r.checkAllocation(t, change)
	r.checkBounds(t, change)
}

// checkAllocation needs no word from the caller, whose answer may still be on its way.
func (r *referee) checkAllocation(t *table, change localcluster.Change) {
	was, is := allocationOf(change.Was), allocationOf(change.Is)
	switch {
	case was == "" || was == t.ended || whyOver(change.Was) != "":
	case change.Is == nil || change.Is.DeletionTimestamp != nil:
		// A list does not show whether the server had failed first.
		if !change.Listed {
			r.breach("%s was deleted while it was allocated", change.Was.Name)
		}
	case is == "":
		r.breach("%s was freed, and not by its game", change.Was.Name)
	case is != was:
		r.breach("%s was allocated again while it was allocated", change.Was.Name)
	case imageOf(change.Was) != imageOf(change.Is):
		r.breach("%s was updated while it was allocated", change.Was.Name)
	}
	if is == "" || is == was {
		return
	}
	t.askedBefore = r.asked
	for _, key := range change.Is.Status.Allocation.Keys {
		for name, other := range r.present {
			if other != t && other.over == "" && allocationOf(other.server) != "" && slices.Contains(other.server.Status.Allocation.Keys, key) && !change.Listed {
				r.breach("one key took both %s and %s", name, change.Is.Name)
			}
		}
	}
}

// finish ends the matches whose time is up, and those to which nobody will come since their caller was never
// answered. It returns their tables as they were.
func (r *referee) finish() (finished []table) {
	r.mu.Lock()
	defer r.mu.Unlock()
	oldest := map[string]int{}
	for number, squad := range r.asking {
		oldest[squad] = min(number, cmp.Or(oldest[squad], math.MaxInt))
	}
	for _, t := range r.present {
		id, waiting := allocationOf(t.server), oldest[squadOf(t.server)]
		if id == "" || id == t.ended || t.over != "" || waiting != 0 && waiting <= t.askedBefore || t.match != nil && time.Now().Before(t.match.until) {
			continue
		}
		t.ended, t.match = id, nil
		finished = append(finished, *t)
	}
	return finished
}

// where returns the tables that fit, as they are now.
func (r *referee) where(fits func(*table) bool) (found []table) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range r.present {
		if fits(t) {
			found = append(found, *t)
		}
	}
	slices.SortFunc(found, func(a, b table) int { return cmp.Compare(a.server.Name, b.server.Name) })
	return found
}

func (r *referee) namesOf(fits func(*table) bool) (names []string) {
	for _, t := range r.where(fits) {
		names = append(names, t.server.Name)
	}
	return names
}

// about returns what is known of a server now.
func (r *referee) about(name string) table {
	r.mu.Lock()
	defer r.mu.Unlock()
	return *r.table(name)
}

func whyOver(server *v1alpha1.GameServer) string {
	switch {
	case server == nil || server.DeletionTimestamp != nil:
		return "it was deleted"
	case server.Status.State == v1alpha1.GameServerFailed || server.Status.State == v1alpha1.GameServerExited:
		return "it ended as " + string(server.Status.State)
	default:
		return ""
	}
}

func allocationOf(server *v1alpha1.GameServer) string {
	if server == nil || server.Status.Allocation == nil {
		return ""
	}
	return server.Status.Allocation.ID
}

func squadOf(server *v1alpha1.GameServer) string { return server.Labels[v1alpha1.SquadLabel] }
func imageOf(server *v1alpha1.GameServer) string {
	return server.Spec.Template.Spec.Containers[0].Image
}
