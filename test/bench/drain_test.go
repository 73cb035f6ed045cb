package bench

import (
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// drain empties a tenth of the nodes at once, and lasts until their servers are gone and replaced.
func drain(r *rig) {
	r.needFleet()
	var nodes []string
	staying := map[string]bool{}
	for i := 1; i <= servers/serversPerNode && len(nodes) < max(1, servers/serversPerNode/10); i++ {
		node := fmt.Sprint("node-", i)
		tenants := r.pods(client.MatchingFields{"spec.nodeName": node})
		// A scale-down may have emptied it.
		if len(tenants) > 0 {
			nodes = append(nodes, node)
		}
		for _, pod := range tenants {
			staying[pod.Name] = true
		}
	}
	r.Expect(staying).NotTo(BeEmpty())
	unguarded, err := labels.Parse("!" + v1alpha1.BudgetLabel)
	r.must(err)

	r.measure(len(staying), "server", func() {
		r.cordon(nodes, true)
		// No controller computes the budget here, so an eviction that it should refuse would hang. None is tried.
		var evicted []metav1.PartialObjectMetadata
		r.await(func() int {
			free := slices.DeleteFunc(r.pods(client.MatchingLabelsSelector{Selector: unguarded}), func(pod metav1.PartialObjectMetadata) bool { return !staying[pod.Name] })
			r.each(len(free), func(i int) error {
				return r.Client.SubResource("eviction").Create(r.ctx, &corev1.Pod{ObjectMeta: named(free[i].Name)}, &policyv1.Eviction{})
			})
			for _, pod := range free {
				delete(staying, pod.Name)
			}
			evicted = append(evicted, free...)
			return len(staying)
		}).WithPolling(250 * time.Millisecond).Should(BeZero())
		for _, pod := range evicted {
			r.await(func() error { return r.Client.Get(r.ctx, client.ObjectKeyFromObject(&pod), &v1alpha1.GameServer{}) }).Should(Satisfy(apierrors.IsNotFound))
		}
		r.awaitSquad(arena, r.fleet)
	})
	r.cordon(nodes, false)
}

func (r *rig) cordon(nodes []string, cordoned bool) {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"unschedulable": %t}}`, cordoned))
	r.each(len(nodes), func(i int) error {
		return r.Client.Patch(r.ctx, &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: nodes[i]}}, patch)
	})
}
