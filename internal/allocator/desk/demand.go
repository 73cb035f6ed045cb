package desk

import (
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Waiters is the number of callers that count toward MaxWaiting.
func (d *Desk) Waiters() int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.waiting
}

// squadFor names the one Squad that should grow for a waiting caller, if any.
func (d *Desk) squadFor(t *ticket) string {
	if t.due {
		return ""
	}
	for _, name := range d.stock.SquadsFor(t.Request) {
		if d.Autoscaled(client.ObjectKey{Namespace: t.Namespace, Name: name}) {
			return name
		}
	}
	return ""
}

// count moves a ticket to a Squad's waiting callers, or to none.
func (d *Desk) count(t *ticket, squad string) {
	if squad == t.squad {
		return
	}
	add := func(name string, n int) {
		if name == "" {
			return
		}
		key := client.ObjectKey{Namespace: t.Namespace, Name: name}
		d.demand[key] += n
		d.Waiting(key, d.demand[key])
		if d.demand[key] == 0 {
			delete(d.demand, key)
		}
	}
	add(t.squad, -1)
	add(squad, +1)
	t.squad = squad
}

func (d *Desk) recount(namespace string) {
	for _, t := range d.unserved[namespace] {
		d.count(t, d.squadFor(t))
	}
}

// ObserveAutoscaler takes in an autoscaler from the informer.
func (d *Desk) ObserveAutoscaler(autoscaler *v1alpha1.SquadAutoscaler) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if key := client.ObjectKeyFromObject(autoscaler); d.scales[key] != autoscaler.Spec.SquadName {
		d.scales[key] = autoscaler.Spec.SquadName
		d.recount(key.Namespace)
	}
}

// ForgetAutoscaler takes in the informer's word that an autoscaler is gone.
func (d *Desk) ForgetAutoscaler(autoscaler *v1alpha1.SquadAutoscaler) {
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.scales, client.ObjectKeyFromObject(autoscaler))
	d.recount(autoscaler.Namespace)
}
