package squad

import (
	"fmt"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// A verdict is how a Squad stands, in the words that all its conditions share.
type verdict struct {
	kind            verdictKind
	reason, message string
}

type verdictKind int

const (
	ready verdictKind = iota
	// working means that the Squad is on its way, even if that is to wait for a match or a promotion.
	working
	// stalled means that it will get no further without a person.
	stalled
)

func (p *planner) judge() verdict {
	for _, check := range []func() *verdict{p.isStalled, p.isPending, p.isRollingOut, p.isScaling} {
		if v := check(); v != nil {
			return *v
		}
	}
	v := verdict{ready, "Ready", fmt.Sprintf("%d of %[1]d servers are ready", p.strategy.Replicas)}
	if draining := p.steps.Status.DrainingReplicas; draining > 0 {
		v.message += fmt.Sprintf("; waiting for the matches on %d more", draining)
	}
	return v
}

func (p *planner) isStalled() *verdict {
	switch {
	case p.squad.Spec.Template.Spec.TemplateError != "":
		return &verdict{stalled, "InvalidTemplate", p.squad.Spec.Template.Spec.TemplateError}
	case p.rollout.Abort != nil && p.lead == p.current && p.lead != nil:
		return &verdict{stalled, v1alpha1.ReasonRolloutAborted, fmt.Sprintf("revision %d was aborted: %s; change the template, or give the annotation %s a new value",
			p.lead.revision, p.rollout.Abort.Message, v1alpha1.RetryAnnotation)}
	case p.refusesToDestroy():
		return &verdict{stalled, "CannotUpdateInPlace", p.obstacle + ", and updatePolicy is DoNotDestroy"}
	case p.failed != nil:
		return &verdict{stalled, p.failed.Reason, p.failed.Message}
	default:
		return nil
	}
}

func (p *planner) isPending() *verdict {
	switch spec := &p.squad.Spec; {
	case p.squad.DeletionTimestamp != nil:
		return &verdict{working, v1alpha1.ReasonDeleting, fmt.Sprintf("the Squad goes when its last server has; %d remain", p.steps.Status.Replicas)}
	case spec.Paused && (p.current == nil || spec.RollbackTo != nil || p.fleet.without(p.current).size() > 0):
		return &verdict{working, "Paused", "the rollout waits for spec.paused to be cleared"}
	case spec.RollbackTo != nil:
		return &verdict{working, "RollingBack", "an earlier revision is being restored"}
	default:
		return nil
	}
}

func (p *planner) isRollingOut() *verdict {
	old := p.fleet.without(p.current)
	oldInService := old.live() - old.sum(func(m *member) int32 { return m.set.Status.DrainingReplicas })
	whole := p.current.serving() == p.strategy.Replicas
	if old.size() == 0 && oldInService == 0 && (whole || old.live() == 0) {
		return nil
	}
	r, stop := p.rollout, p.strategy.stop(p.rollout)
	tally := fmt.Sprintf("%d of %d servers are ready on revision %d", p.current.serving(), p.strategy.Replicas, p.current.revision)
	if stop < p.strategy.Replicas && p.isAtStop() && old.size() == p.strategy.Replicas-stop && oldInService <= old.size() {
		switch {
		case p.strategy.threshold != nil:
			return &verdict{working, v1alpha1.ReasonAtThreshold, tally + "; raise the threshold to go on"}
		case p.strategy.steps[r.Step].PauseSeconds == nil:
			return &verdict{working, v1alpha1.ReasonAwaitingPromotion, fmt.Sprintf("%s; step %d of %d waits for the annotation %s to get a new value",
				tally, r.Step+1, len(p.strategy.steps), v1alpha1.PromoteAnnotation)}
		default:
			return &verdict{working, "AtStep", fmt.Sprintf("%s; step %d of %d pauses for %d seconds",
				tally, r.Step+1, len(p.strategy.steps), *p.strategy.steps[r.Step].PauseSeconds)}
		}
	}
	if playing := old.live() - oldInService + old.sum((*member).busy); playing > 0 && p.current.serving() >= p.current.size-p.current.incoming {
		return &verdict{working, "WaitingForMatches", fmt.Sprintf("%s; waiting for the matches on %d of the old", tally, playing)}
	}
	return &verdict{working, "RollingOut", tally + hindrance(p.current)}
}

func (p *planner) isScaling() *verdict {
	counts, wanted := &p.current.set.Status, p.strategy.Replicas
	tally := fmt.Sprintf("%d of %d servers are ready", counts.ServingReplicas, wanted)
	switch {
	case counts.ServingReplicas < wanted:
		return &verdict{working, v1alpha1.ReasonServersNotReady, tally + hindrance(p.current)}
	case counts.Replicas-counts.DrainingReplicas > wanted || p.current.set.Spec.Replicas != wanted:
		return &verdict{working, "ScalingDown", tally}
	case !p.fleet.hasAnswered() || p.current.set.UID == "" || len(p.steps.Sets) > 0 || p.owesReset():
		return &verdict{working, "Settling", tally}
	default:
		return nil
	}
}

// hindrance is what a set says keeps its servers from being ready, as the end of a sentence.
func hindrance(m *member) string {
	if c := m.set.Status.Condition(v1alpha1.GameServerSetReady); c != nil && m.set.Status.ServingReplicas < m.set.Spec.Replicas {
		return ": " + c.Message
	}
	return ""
}
