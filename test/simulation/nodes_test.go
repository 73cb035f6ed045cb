package simulation

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/node"
	"github.com/squadron-dev/squadron/internal/pod"
)

// nodeNames start with the one that is never cordoned.
var nodeNames = []string{"spare", "red", "blue"}

func (w *world) addNodes() {
	for _, name := range nodeNames {
		w.nodes.create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
}

// schedule picks a node that is not cordoned.
func (w *world) schedule() string {
	for {
		if n := pick(w.clock, w.nodes.truth.all...); !n.Spec.Unschedulable {
			return n.Name
		}
	}
}

func (w *world) setCordon(name string, cordoned bool) {
	before := w.nodes.truth.byName[name]
	after := *before
	after.Spec.Unschedulable = cordoned
	w.nodes.replace(before, &after)
}

// cordon is a cordon that is soon lifted, or a drain, which may be.
func (w *world) cordon() {
	name, drains := pick(w.clock, nodeNames[1:]...), w.chance(60)
	if !w.hasCordons || w.nodes.truth.byName[name].Spec.Unschedulable {
		return
	}
	w.tell("cordon %s, drain %t", name, drains)
	w.setCordon(name, true)
	w.draining[name] = drains
	for _, p := range w.pods.truth.all {
		w.tryEviction(p)
	}
	if !drains || w.chance(40) {
		w.after(w.upTo(pick(w.clock, 5*time.Second, 3*time.Minute)), func() {
			w.tell("uncordon %s", name)
			w.setCordon(name, false)
			w.draining[name] = false
		})
	}
}

// tryEviction is "kubectl drain", which knows of the disruption budget and of nothing else.
func (w *world) tryEviction(p *corev1.Pod) {
	may := func(p *corev1.Pod) bool { return p != nil && w.draining[p.Spec.NodeName] && !pod.IsInBudget(p) }
	if !may(p) {
		return
	}
	w.after(w.upTo(5*time.Second), func() {
		if p := w.pods.truth.byName[p.Name]; may(p) {
			w.checkNoMatch(p.Name, "was evicted")
			w.evictions++
			w.pods.replace(p, nil)
		}
	})
}

func (w *world) rejoin(name string) {
	w.editPod(name, func(p *corev1.Pod) {
		p.Labels = maps.Clone(p.Labels)
		p.Labels[v1alpha1.BudgetLabel] = pod.InBudget
	})
}

// wakeNode does nothing in a run without cordons, which is the cheaper for it.
func (w *world) wakeNode(name string) {
	if w.hasCordons && name != "" {
		w.wake("node/"+name, func() ([]write, time.Duration) { return w.planNode(name) })
	}
}

func (w *world) planNode(name string) (writes []write, _ time.Duration) {
	seen := node.Observation{Node: w.nodes.cache.byName[name], IdleSince: w.idleSince[name], Now: w.now}
	if seen.Node == nil {
		return nil, 0
	}
	for _, p := range w.pods.cache.all {
		if server := w.servers.cache.byName[p.Name]; server != nil && p.Spec.NodeName == name {
			seen.Tenants = append(seen.Tenants, node.Tenant{Server: server, Pod: p})
		}
	}
	steps := node.Plan(seen)
	w.idleSince[name] = steps.IdleSince
	for _, step := range steps.Steps {
		writes = append(writes, func() bool {
			switch {
			case step.Spec != nil:
				step.Spec.Generation++
				w.servers.replace(step.Server, step.Spec)
			case step.Status != nil:
				w.servers.replace(step.Server, step.Status)
			case step.Rejoin:
				w.rejoin(step.Pod.Name)
			case w.servers.truth.byName[step.Server.Name] == step.Server: // the live read
				left := *step.Pod
				left.Labels = maps.Clone(left.Labels)
				delete(left.Labels, v1alpha1.BudgetLabel)
				w.pods.replace(step.Pod, &left)
			}
			return true
		})
	}
	return writes, steps.LookAgainIn
}
