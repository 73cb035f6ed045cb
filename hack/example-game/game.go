package main

import (
	"errors"
	"fmt"
	"log"
	"maps"
	"net"
	"strings"
	"sync"
	"time"
)

const (
	maxPlayers  = 64
	idleTimeout = time.Minute
	// Nobody tells a game that its constraint was lifted; the drain hooks just fall silent while the
	// readiness hook goes on. Counting those calls, not seconds, keeps a drain through a manager's outage.
	readyCallsToReopen = 5
)

// game is one server's players, each known by its UDP address.
type game struct {
	name, build string
	now         func() time.Time
	// takesFaults lets a player make the game crash, exit or hang.
	takesFaults bool
	// stirred gets a signal when a player joins or leaves.
	stirred chan struct{}

	mu       sync.Mutex
	lastSeen map[string]time.Time
	// played is set by a join, until the match has been ended.
	played bool
	// closedFor is how many more readiness calls in a row reopen the server. It is 0 in service.
	closedFor int
}

func newGame(name, build string) *game {
	return &game{name: name, build: build, now: time.Now, stirred: make(chan struct{}, 1), lastSeen: map[string]time.Time{}}
}

// serve answers each datagram with one line, until the connection is closed.
func (g *game) serve(conn net.PacketConn) error {
	buffer := make([]byte, 64)
	for {
		n, player, err := conn.ReadFrom(buffer)
		if err != nil {
			return fmt.Errorf("reading from players: %w", err)
		}
		command := strings.TrimSpace(string(buffer[:n]))
		if g.takesFaults {
			switch command {
			case "crash":
				return errors.New("crashing on a player's command")
			case "exit":
				return nil
			case "hang":
				g.mu.Lock() // for good: a deadlock
				continue
			}
		}
		reply := g.play(player.String(), command)
		if _, err := conn.WriteTo([]byte(reply), player); err != nil {
			log.Printf("answering %s: %v", player, err)
		}
	}
}

func (g *game) play(player, command string) string {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dropIdle()
	word := g.obey(player, command)
	return fmt.Sprintf("%s server=%s build=%s players=%d\n", word, g.name, g.build, len(g.lastSeen))
}

func (g *game) obey(player, command string) string {
	_, joined := g.lastSeen[player]
	switch {
	case command == "leave":
		delete(g.lastSeen, player)
		g.stir()
		return "bye"
	case command == "ping" && joined:
		g.lastSeen[player] = g.now()
		return "pong"
	case command == "ping":
		return "not-joined"
	case command != "join":
		return "say-join-ping-or-leave"
	case !joined && g.closedFor > 0:
		return "closed"
	case !joined && len(g.lastSeen) >= maxPlayers:
		return "full"
	default:
		g.lastSeen[player], g.played = g.now(), true
		g.stir()
		return "welcome"
	}
}

func (g *game) stir() {
	select {
	case g.stirred <- struct{}{}:
	default:
	}
}

// match reports whether anyone plays, and whether a match has just ended. With last, nobody may join after that.
func (g *game) match(last bool) (playing, ended bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dropIdle()
	playing = len(g.lastSeen) > 0
	ended, g.played = g.played && !playing, playing
	if ended && last {
		g.closedFor = readyCallsToReopen
	}
	return playing, ended
}

func (g *game) dropIdle() {
	maps.DeleteFunc(g.lastSeen, func(_ string, seen time.Time) bool { return g.now().Sub(seen) > idleTimeout })
}

// close refuses new players and counts those who remain, in one step, so that none slips in between.
func (g *game) close() (players int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.dropIdle()
	if g.closedFor == 0 {
		log.Printf("out of service, players=%d", len(g.lastSeen))
	}
	g.closedFor = readyCallsToReopen
	return len(g.lastSeen)
}

func (g *game) noteReadyCall() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closedFor == 1 {
		log.Print("back in service")
	}
	g.closedFor = max(g.closedFor-1, 0)
}
