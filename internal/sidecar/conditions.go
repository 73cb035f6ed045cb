package sidecar

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	maxConditionName = 316
	// maxOtherConditions leaves room in the status for every gate, and for Squadron's own.
	maxOtherConditions = 48
)

// A word is the last that the game said of a condition. It is kept once stored, in case a restart
// that is reported late takes it away.
type word struct {
	origin
	// status is empty to take back what a process that has ended said at that time.
	status v1alpha1.ConditionStatus
	stored bool
	// echo marks a word that only repeats what was stored when it was said.
	echo bool
}

// SetCondition sets one of the game's conditions.
func (c *Core) SetCondition(ctx context.Context, name v1alpha1.GameServerConditionType, holds bool) error {
	switch text := string(name); {
	case text == "" || utf8.RuneCountInString(text) > maxConditionName || strings.ContainsFunc(text, unicode.IsControl):
		return fmt.Errorf("%w: a condition's name has 1 to %d characters, and no control characters", ErrInvalid, maxConditionName)
	case name.IsOwn():
		return fmt.Errorf("%w: %s is one of Squadron's own conditions", ErrInvalid, name)
	}
	return c.change(ctx, func(from origin) error {
		if !hasRoomFor(c.view, name) {
			return fmt.Errorf("%w: a server has at most %d conditions besides its gates", ErrInvalid, maxOtherConditions)
		}
		c.say(from, name, holds)
		return nil
	})
}

// Shutdown ends the server.
func (c *Core) Shutdown(ctx context.Context) error {
	return c.change(ctx, func(from origin) error {
		// Many games answer SIGTERM so, and an in-place update sends one in order to keep the server.
		if c.stored.PodReason() != v1alpha1.ReasonUpdating {
			c.say(from, v1alpha1.GameServerShutdown, true)
		}
		return nil
	})
}

func (c *Core) say(from origin, name v1alpha1.GameServerConditionType, holds bool) {
	next := &word{origin: from, status: v1alpha1.StatusOf(holds)}
	if last := c.changes.words[name]; last != nil && last.status == next.status && (last.stored || last.echo) {
		next.echo = next.urgency(c.stored.Status.Condition(name)) != urgent
	}
	c.changes.words[name] = next
}

func hasRoomFor(server *v1alpha1.GameServer, name v1alpha1.GameServerConditionType) bool {
	isOther := func(name v1alpha1.GameServerConditionType) bool {
		return !name.IsOwn() && !slices.Contains(server.Spec.ReadinessGates, string(name)) &&
			!slices.Contains(server.Spec.DeletableGates, string(name))
	}
	others := 0
	for _, c := range server.Status.Conditions {
		if isOther(c.Type) {
			others++
		}
	}
	return others < maxOtherConditions || !isOther(name) || server.Status.Condition(name) != nil
}

// apply stamps the condition with when the game said it, however late it is written: the manager
// goes by that time after a restart.
func (w *word) apply(name v1alpha1.GameServerConditionType, status *v1alpha1.GameServerStatus) {
	switch {
	case w.urgency(status.Condition(name)) == nothing:
	case w.status == "":
		status.RemoveCondition(name)
	default:
		status.SetCondition(v1alpha1.GameServerCondition{Type: name, Status: w.status, Source: v1alpha1.SourceGame}, w.at)
		status.Condition(name).LastProbeTime = metav1.NewTime(w.at).Rfc3339Copy()
	}
}

func (w *word) urgency(stored *v1alpha1.GameServerCondition) urgency {
	switch {
	// An echo may wait long for its write, and must not undo what someone else has said meanwhile.
	case w.stored, w.echo && stored != nil && stored.Status != w.status:
		return nothing
	case w.status == "":
		if stored != nil && stored.Source == v1alpha1.SourceGame && stored.LastProbeTime.Unix() <= w.at.Unix() {
			return urgent
		}
		return nothing
	case stored == nil || stored.Status != w.status || stored.Source != v1alpha1.SourceGame:
		return urgent
	case stored.LastProbeTime.Unix() < w.at.Unix():
		return repeat
	default:
		return nothing
	}
}
