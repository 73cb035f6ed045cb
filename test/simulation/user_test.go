package simulation

import (
	"fmt"
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// run lives one Squad's life: edits at any moment, and then its deletion, or a long rest and a last good template.
func (w *world) run() {
	w.apply()
	w.runFor(pick(w.clock, time.Second, 2*time.Minute, 2*time.Minute))
	w.edit(w.newTemplate)
	for range w.IntN(6) {
		w.runFor(w.upTo(pick(w.clock, time.Second, 10*time.Second, 3*time.Minute)))
		if w.chance(50) {
			w.after(w.upTo(10*time.Second), pick(w.clock, w.cordon, w.cordon, w.cordon, w.deleteByHand))
		}
		w.edit(pick(w.clock, w.newTemplate, w.scale, w.scale, w.pause, w.rollBack, w.promote, w.moveThreshold, w.newStrategy))
	}
	w.runFor(w.upTo(2 * time.Minute))
	if w.chance(15) {
		w.deleteSquad()
		return
	}
	w.faults = false
	// A crashing build never falls quiet, and a large fleet that rolls one server at a time takes hours.
	if w.runFor(time.Hour); w.runsOnlyGoodBuilds() {
		w.runFor(6 * time.Hour)
	}
	w.checkAtRest()

	w.edit(func(squad *v1alpha1.Squad) string {
		squad.Spec.Paused, squad.Spec.RollbackTo, squad.Spec.UpdatePolicy = false, nil, v1alpha1.Destroy
		squad.Spec.Template.Spec.Template.Spec.Containers[0].Image = good + ":last"
		return "last template"
	})
	w.runFor(time.Minute)
	w.edit(w.ask(v1alpha1.PromoteFullAnnotation))
	if quiet := w.runFor(3 * time.Hour); !quiet {
		w.fail("the fleet never fell quiet")
	}
	w.checkConverged()
}

// size favours small fleets, where rounding bites and runs are cheap.
func (w *world) size() int32 {
	return int32(math.Pow(202, w.Float64()*pick(w.clock, 0.5, 0.5, 1))) - int32(w.IntN(2))
}

func (w *world) apply() {
	squad := &v1alpha1.Squad{ObjectMeta: metav1.ObjectMeta{Name: "arena", Finalizers: []string{v1alpha1.DrainFinalizer}}, Spec: v1alpha1.SquadSpec{
		Replicas: min(w.size(), 200), Scheduling: v1alpha1.MostAllocated, ExcludeConstraints: new(w.chance(25)),
		RevisionHistoryLimit: new(pick[int32](w.clock, 0, 1, 10)), ProgressDeadlineSeconds: new(int32(120)),
		UpdatePolicy: pick(w.clock, v1alpha1.Destroy, v1alpha1.Destroy, v1alpha1.DoNotDestroy),
	}}
	spec := &squad.Spec.Template.Spec
	spec.Template.Spec.RestartPolicy = pick(w.clock, corev1.RestartPolicyAlways, corev1.RestartPolicyNever)
	spec.Template.Spec.Containers = []corev1.Container{{Name: v1alpha1.DefaultGameContainer, Image: pick(w.clock, good, good, good, slow, flaky, hanging) + ":0"}}
	if w.chance(60) {
		spec.ReadinessGates, spec.DeletableGates = []string{readyGate}, []string{emptyGate}
	}
	strategy := w.newStrategy(squad)
	w.mixed = false
	w.tell("apply %d of %s, gates %v, exclude %t, %s, %s, %s", squad.Spec.Replicas, spec.Template.Spec.Containers[0].Image,
		spec.DeletableGates, *squad.Spec.ExcludeConstraints, spec.Template.Spec.RestartPolicy, squad.Spec.UpdatePolicy, strategy)
	w.squads.create(squad)
}

// An edit changes a Squad, and says how.
type edit = func(*v1alpha1.Squad) string

func (w *world) edit(change edit) {
	next := w.squad().DeepCopy()
	w.tell("%s", change(next))
	next.Generation++
	w.squads.replace(w.squad(), next)
}

func (w *world) newTemplate(squad *v1alpha1.Squad) string {
	container := &squad.Spec.Template.Spec.Template.Spec.Containers[0]
	container.Image = fmt.Sprint(pick(w.clock, good, good, good, slow, flaky, hanging, crashing), ":", len(w.story))
	if w.chance(15) {
		container.Args = []string{container.Image} // which cannot change in place
	}
	return fmt.Sprint("template ", container.Image, container.Args)
}

func (w *world) scale(squad *v1alpha1.Squad) string {
	squad.Spec.Replicas = min(pick(w.clock, w.size(), squad.Spec.Replicas+1, squad.Spec.Replicas*2, squad.Spec.Replicas/2), 200)
	return fmt.Sprint("scale to ", squad.Spec.Replicas)
}

func (w *world) pause(squad *v1alpha1.Squad) string {
	squad.Spec.Paused, w.mixed = !squad.Spec.Paused, true
	return fmt.Sprint("paused ", squad.Spec.Paused)
}

func (w *world) rollBack(squad *v1alpha1.Squad) string {
	squad.Spec.RollbackTo = &v1alpha1.RollbackConfig{Revision: w.Int64N(3)}
	return fmt.Sprint("roll back to ", squad.Spec.RollbackTo.Revision)
}

func (w *world) promote(squad *v1alpha1.Squad) string {
	return w.ask(pick(w.clock, v1alpha1.PromoteAnnotation, v1alpha1.PromoteFullAnnotation, v1alpha1.RetryAnnotation))(squad)
}

func (w *world) ask(annotation string) edit {
	return func(squad *v1alpha1.Squad) string {
		metav1.SetMetaDataAnnotation(&squad.ObjectMeta, annotation, w.now.String())
		return annotation
	}
}

func (w *world) amount(percents ...string) *intstr.IntOrString {
	if w.chance(40) {
		return new(intstr.FromInt(w.IntN(4)))
	}
	return new(intstr.FromString(pick(w.clock, percents...)))
}

func (w *world) moveThreshold(squad *v1alpha1.Squad) string {
	threshold := w.amount("10%", "50%", "100%", "100%")
	squad.Spec.Strategy.CanaryUpdate.Threshold, squad.Spec.Strategy.InplaceUpdate.Threshold = threshold, threshold
	return "threshold " + threshold.String()
}

func (w *world) newStrategy(squad *v1alpha1.Squad) string {
	var steps []v1alpha1.RolloutStep
	if w.chance(30) {
		steps = []v1alpha1.RolloutStep{
			{Threshold: *w.amount("10%"), PauseSeconds: new(int32(30))},
			{Threshold: intstr.FromString("50%"), PauseSeconds: pick(w.clock, nil, new(int32(0)))},
		}
	}
	s := &squad.Spec.Strategy
	*s = v1alpha1.SquadStrategy{
		Type: pick(w.clock, v1alpha1.RollingUpdateSquadStrategyType, v1alpha1.RollingUpdateSquadStrategyType, v1alpha1.RecreateSquadStrategyType,
			v1alpha1.CanaryUpdateSquadStrategyType, v1alpha1.CanaryUpdateSquadStrategyType, v1alpha1.InplaceUpdateSquadStrategyType),
		RollingUpdate: &v1alpha1.RollingUpdateSquad{MaxSurge: w.amount("0%", "25%", "100%"), MaxUnavailable: w.amount("0%", "25%", "100%")},
		CanaryUpdate: &v1alpha1.CanaryUpdateSquad{Steps: steps, Type: pick(w.clock,
			v1alpha1.CreateFirstGameServerStrategyType, v1alpha1.DeleteFirstGameServerStrategyType, v1alpha1.InplaceGameServerStrategyType)},
		InplaceUpdate:  &v1alpha1.InplaceUpdateSquad{Steps: steps},
		AbortOnFailure: new(w.chance(85)),
	}
	w.mixed = true
	return fmt.Sprintf("%s (surge %s, unavailable %s, canary %s, %d steps, abort %t), %s", s.Type, s.RollingUpdate.MaxSurge,
		s.RollingUpdate.MaxUnavailable, s.CanaryUpdate.Type, len(steps), *s.AbortOnFailure, w.moveThreshold(squad))
}
