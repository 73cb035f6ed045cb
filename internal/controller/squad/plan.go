package squad

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/due"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/status"
)

// patience is how long the old sets leave their losses to the new one while none of its servers comes up.
const patience = time.Minute

// An Observation is all that the plan for one Squad rests on. It holds every write of earlier passes.
type Observation struct {
	Squad *v1alpha1.Squad
	Sets  []*v1alpha1.GameServerSet
	// Pods is the number of Pods, terminating ones included, by the name of their set. See NeedsPods.
	Pods map[string]int
	// Autoscaled is the last decision of the Squad's autoscaler. The Squad does not shrink below it.
	Autoscaled int32
	Now        time.Time
}

// NeedsPods reports whether Pods can change the plan: only under Recreate, and while a set may be due to grow.
func (seen Observation) NeedsPods() bool {
	strategy := seen.strategy()
	if !strategy.Exclusive {
		return false
	}
	current := fleetOf(seen.Sets).running(&seen.Squad.Spec.Template)
	return current == nil || current.size-current.incoming < strategy.Replicas || seen.Squad.Status.Rollout.Abort != nil
}

func (seen Observation) strategy() Strategy {
	sized := seen.Squad.Spec
	sized.Replicas = max(sized.Replicas, seen.Autoscaled)
	return StrategyOf(&sized)
}

// Steps are what to do about one Squad.
type Steps struct {
	// Sets must be written in order, stopping at the first failure.
	Sets   []Change
	Delete []*v1alpha1.GameServerSet
	// Edit, if set, is the Squad as it should be. The status is then left to the next pass.
	Edit   *v1alpha1.Squad
	Status v1alpha1.SquadStatus
	// Events hold once Edit, or else Status, is written.
	Events      []Event
	LookAgainIn time.Duration
}

// A Change is a write to a set. Before is nil for a new one.
type Change struct{ Before, After *v1alpha1.GameServerSet }

// An Event is something that a person should notice.
type Event struct{ Type, Reason, Message string }

// A planner works out one pass.
type planner struct {
	squad    *v1alpha1.Squad
	clock    due.Clock
	strategy Strategy
	fleet    fleet
	// lead is the set that is being rolled out, or was last. It is nil if there is none.
	lead *member
	// current is the set that has the Squad's template: lead, unless a pause holds a new template back.
	current *member
	// failed is why the rollout has failed, whether or not that aborts it.
	failed *v1alpha1.RolloutAbort
	// obstacle is why an in-place update cannot be made in place.
	obstacle string

	steps   Steps
	rollout *v1alpha1.RolloutStatus // within steps
}

// Plan chooses the next steps for a Squad from what was seen, and from nothing else.
func Plan(seen Observation) Steps {
	spec := &seen.Squad.Spec
	p := &planner{squad: seen.Squad, clock: due.Clock{Now: seen.Now}, strategy: seen.strategy(), fleet: fleetOf(seen.Sets)}
	p.steps.Status.Rollout = *seen.Squad.Status.Rollout.DeepCopy()
	p.rollout = &p.steps.Status.Rollout
	p.current = p.fleet.running(&spec.Template)
	p.lead = cmp.Or(p.fleet.named(p.rollout.Set), p.fleet.newest(func(*member) bool { return true }))

	switch {
	case seen.Squad.DeletionTimestamp != nil:
		p.terminate()
	case !slices.Contains(seen.Squad.Finalizers, v1alpha1.DrainFinalizer):
		p.addFinalizer()
		return p.steps
	case spec.RollbackTo != nil && !spec.Paused:
		p.rollBack()
	case p.isHeld():
		p.rollout.WaitingSince, p.rollout.StepReachedAt = nil, nil
		p.size(seen)
	default:
		p.fleet, p.lead = p.fleet.ledBy(p.current, seen.Squad)
		p.current = p.lead
		p.advance()
		p.obstacle = p.inPlaceObstacle()
		// An abort or a retry is stored before it is acted on, so that a crash cannot undo half of it.
		if was := &seen.Squad.Status.Rollout; was.Set != p.rollout.Set || (was.Abort == nil) == (p.rollout.Abort == nil) {
			p.size(seen)
		}
		p.editSquad()
	}
	p.report()
	p.steps.announceTrouble(&seen.Squad.Status)
	p.steps.LookAgainIn = p.clock.LookAgainIn
	return p.steps
}

// isHeld reports whether the Squad's template is not to be rolled out for now.
func (p *planner) isHeld() bool {
	return p.squad.Spec.Paused || p.squad.Spec.Template.Spec.TemplateError != ""
}

// refusesToDestroy reports whether the rollout is stalled by its update policy.
func (p *planner) refusesToDestroy() bool {
	return p.obstacle != "" && p.squad.Spec.UpdatePolicy == v1alpha1.DoNotDestroy && p.rollout.Abort == nil
}

func (p *planner) inPlaceObstacle() string {
	if !p.strategy.InPlace || p.rollout.Abort != nil {
		return ""
	}
	for _, m := range p.fleet.without(p.lead) {
		if !m.isEmpty() {
			if obstacle := pod.Obstacle(&m.set.Spec.Template, &p.lead.set.Spec.Template); obstacle != "" {
				return obstacle
			}
		}
	}
	return ""
}

// size sets the fleet's course, and takes one step along it.
func (p *planner) size(seen Observation) {
	if p.lead == nil {
		return
	}
	if p.fleet.hasAnswered() {
		c := p.course()
		stop := p.strategy.stop(p.rollout)
		switch {
		case p.rollout.Abort != nil && c.toward != p.lead:
			c.aim(p.fleet, c.Replicas)
		case p.isHeld() || p.refusesToDestroy() || stop == c.Replicas && p.grewMidRollout():
			c.keepMix(p.fleet, cmp.Or(c.base, c.toward))
		default:
			c.aim(p.fleet, stop)
		}
		c.blocked = c.Exclusive && !p.isHeld() && p.othersRemain(c.toward, seen.Pods)
		c.resize(p.fleet)
		p.prune()
	}
	p.writeSets()
}

func (p *planner) course() course {
	c := course{Strategy: p.strategy, toward: p.lead}
	if r := p.rollout; r.CompletedAt == nil && !p.isHeld() {
		c.faltering = r.Abort == nil && (p.failed != nil || r.WaitingSince != nil && !p.clock.Awaits(r.WaitingSince.Add(patience)))
		c.overdue = r.StartedAt != nil && p.fleet.sum((*member).taken) > 0 && !p.clock.Awaits(r.StartedAt.Add(p.deadline()))
	}
	switch fallback := p.fallback(); {
	case p.rollout.Abort != nil && fallback != nil:
		c.toward = fallback
	case p.rollout.CompletedAt != nil:
	case fallback != nil:
		c.base, c.proven = fallback, true
	default:
		c.base = p.fleet.without(p.lead).newest(func(m *member) bool { return m.size > 0 })
	}
	return c
}

// grewMidRollout reports whether the Squad was just scaled up while several revisions run. The new
// servers are then shared among them: capacity that is needed now must not all wait on an unproven build.
func (p *planner) grewMidRollout() bool {
	was, err := strconv.ParseInt(p.lead.set.Annotations[v1alpha1.DesiredReplicasAnnotation], 10, 32)
	return err == nil && int32(was) < p.strategy.Replicas && !p.strategy.Exclusive && p.lead.size > 0 && len(p.fleet.active()) > 1
}

func (p *planner) othersRemain(m *member, pods map[string]int) bool {
	for set := range pods {
		if set != m.set.Name {
			return true
		}
	}
	others := p.fleet.without(m)
	return others.size() > 0 || others.live() > 0
}

func (p *planner) announce(kind, reason, format string, args ...any) {
	p.steps.Events = append(p.steps.Events, Event{kind, reason, status.Clip(fmt.Sprintf(format, args...))})
}
