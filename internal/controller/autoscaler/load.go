package autoscaler

import (
	"maps"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// mostPerServer bounds what one server adds to a sum, so that no sum overflows and each can be undone.
const mostPerServer = 1 << 32

// A load is what some servers are doing. Loads add and subtract, so an event updates a fleet's without
// a look at its other servers.
type load struct {
	// These are in service. An idle server is one that is not taken, and is available or starting.
	taken, available int64
	// These are out of service: with a match, retired without one, or constrained by someone else.
	draining, leaving, parked int64

	rooms map[roomKey]rooms
	// idle is the number of unused, in-service servers that have each amount to spare.
	idle map[spareKey]int64
}

// A roomKey names a counter or a list.
type roomKey struct {
	kind v1alpha1.PriorityType
	name string
}

type spareKey struct {
	roomKey
	spare int64
}

// rooms sums a counter or a list over the servers that are in use.
type rooms struct {
	used int64
	// spare is what a caller could be given on them now.
	spare int64
	// untaken is the number that are in service and neither allocated nor reserved: players found them some other way.
	untaken int64
}

func loadOf(server *v1alpha1.GameServer) (l load) {
	// Its set fills the place of such a server.
	if !server.IsLive() || server.IsDisplaced() || server.IsFinished() || server.IsRetiring() && !server.IsProtected() {
		return l
	}
	switch inService := server.InService(); {
	case inService && server.IsTaken():
		l.taken = 1
	case inService && server.IsReady():
		l.available = 1
	case inService:
	case server.IsTaken():
		l.draining = 1
	case server.IsRetiring():
		l.leaving = 1
	default:
		l.parked = 1
	}
	for name, counter := range server.Counters() {
		l.count(server, roomKey{v1alpha1.PriorityCounter, name}, counter, server.Spec.Counters[name].Count)
	}
	for name, list := range server.Lists() {
		l.count(server, roomKey{v1alpha1.PriorityList, name}, asCounter(list), asCounter(server.Spec.Lists[name]).Count)
	}
	return l
}

func (l *load) count(server *v1alpha1.GameServer, key roomKey, now v1alpha1.Counter, initial int64) {
	if !server.IsTaken() && now.Count <= initial {
		if server.InService() {
			put(&l.idle, spareKey{key, spareOf(now)}, 1)
		}
		return
	}
	r := rooms{used: min(now.Count, mostPerServer)}
	if server.IsServing() && !server.IsReserved() {
		r.spare = spareOf(now)
	}
	if server.InService() && !server.IsTaken() {
		r.untaken = 1
	}
	put(&l.rooms, key, r)
}

func asCounter(list v1alpha1.List) v1alpha1.Counter {
	return v1alpha1.Counter{Count: int64(len(list.Values)), Capacity: list.Capacity}
}

func spareOf(c v1alpha1.Counter) int64 { return min(max(c.Capacity-c.Count, 0), mostPerServer) }

// add adds another load to this one if sign is 1, and subtracts it if sign is -1.
func (l *load) add(other load, sign int64) {
	l.taken += sign * other.taken
	l.available += sign * other.available
	l.draining += sign * other.draining
	l.leaving += sign * other.leaving
	l.parked += sign * other.parked
	for key, more := range other.rooms {
		r := l.rooms[key]
		put(&l.rooms, key, rooms{r.used + sign*more.used, r.spare + sign*more.spare, r.untaken + sign*more.untaken})
	}
	for key, servers := range other.idle {
		put(&l.idle, key, l.idle[key]+sign*servers)
	}
}

// put keeps no zero values, so that equal loads have equal maps, and those do not grow with time.
func put[K, V comparable](into *map[K]V, key K, value V) {
	var zero V
	switch {
	case value == zero:
		delete(*into, key)
	case *into == nil:
		*into = map[K]V{key: value}
	default:
		(*into)[key] = value
	}
}

func (l load) equal(other load) bool {
	return l.taken == other.taken && l.available == other.available &&
		l.draining == other.draining && l.leaving == other.leaving && l.parked == other.parked &&
		maps.Equal(l.rooms, other.rooms) && maps.Equal(l.idle, other.idle)
}

// matches is the number of servers that are allocated or reserved.
func (l load) matches() int64 { return l.taken + l.draining }

// usesMoreThan reports whether more servers are taken, or more of any counter or list is used.
func (l load) usesMoreThan(earlier load) bool {
	for key, r := range l.rooms {
		if r.used > earlier.rooms[key].used {
			return true
		}
	}
	return l.matches() > earlier.matches()
}
