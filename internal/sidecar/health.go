package sidecar

import (
	"fmt"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const beat = time.Second

// pulse follows the health pings of one game process. It counts beats and reads no clock, so that
// time in which the sidecar itself was stalled is not held against the game.
type pulse struct {
	containerID  string
	heard        bool
	age, silence time.Duration
}

// Ping records a health ping.
func (c *Core) Ping() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.pulse.heard, c.pulse.silence = true, 0
}

// follow gives each new process its initial delay.
func (p *pulse) follow(server *v1alpha1.GameServer) {
	if p.containerID != "" && p.containerID != server.Status.ContainerID || server.IsUpdating() {
		*p = pulse{}
	}
	p.containerID = server.Status.ContainerID
}

// tick lets one beat pass. Time counts only while the game is known to run: not during an image
// pull, an init container or a back-off.
func (p *pulse) tick(server *v1alpha1.GameServer) {
	if !server.Spec.Health.Enabled() || server.IsUpdating() || p.containerID == "" && !p.heard {
		return
	}
	if p.age += beat; p.age > server.Spec.Health.InitialDelay() {
		p.silence += beat
	}
}

// verdict is the condition that fails the server, if it is due.
//
// Most clients never reopen their stream of pings, so to a sidecar that has restarted a healthy game
// is silent. A game that this sidecar has never heard is therefore spared while it may have players.
// Once it has none it is replaced, which it needs: its watch is just as dead.
func (p *pulse) verdict(server *v1alpha1.GameServer) *v1alpha1.GameServerCondition {
	health := server.Spec.Health
	if !health.Enabled() || !server.IsLive() || server.IsEnding() {
		return nil
	}
	limit := health.Period() * time.Duration(health.Threshold())
	if p.silence <= limit || !p.heard && server.IsProtected() {
		return nil
	}
	return &v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerUnhealthy, Status: v1alpha1.ConditionTrue, Source: v1alpha1.SourceGame,
		Reason: "NoPing", Message: fmt.Sprintf("the game sent no health ping for %s", limit),
	}
}
