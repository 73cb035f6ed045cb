// Package budget keeps evictions away from Pods that may have players.
//
// Each namespace with servers has one disruption budget that allows no eviction, and a label puts a Pod
// under it. Pods are born with the label, since one added at allocation could lose a race with a drain.
package budget

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/uuid"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	policyapply "k8s.io/client-go/applyconfigurations/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

// Name is the name of the budget in each namespace.
const Name = "squadron-game-servers"

// For is a namespace's budget: an integer minAvailable that is never met. Any other kind would have
// Kubernetes look for a scale subresource on each Pod's owner.
func For(namespace string) *policyapply.PodDisruptionBudgetApplyConfiguration {
	return policyapply.PodDisruptionBudget(Name, namespace).WithSpec(policyapply.PodDisruptionBudgetSpec().
		WithMinAvailable(intstr.FromInt32(math.MaxInt32)).
		WithSelector(metaapply.LabelSelector().WithMatchLabels(map[string]string{v1alpha1.BudgetLabel: pod.InBudget})))
}

// ErrEvicted means that a Pod went while it was outside the budget.
var ErrEvicted = errors.New("the server's Pod is being evicted")

// rejoinedAnnotation makes every Rejoin a change, so that a Leave still in flight fails its condition.
const rejoinedAnnotation = v1alpha1.KeyPrefix + "rejoined"

// Rejoin puts a server's Pod back under the budget. Once it returns nil, no new eviction can take the Pod.
func Rejoin(ctx context.Context, c client.Client, server client.ObjectKey) error {
	target := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace, Name: server.Name}}
	err := c.Patch(ctx, target, patch(metadata{
		Labels:      keys{v1alpha1.BudgetLabel: new(pod.InBudget)},
		Annotations: keys{pod.SafeToEvictAnnotation: nil, rejoinedAnnotation: new(string(uuid.NewUUID()))},
	}))
	if apierrors.IsNotFound(err) || err == nil && isGoing(target) {
		return ErrEvicted
	}
	return err
}

// isGoing also catches an eviction that has passed the budget: it marks the Pod before it deletes it.
func isGoing(p *corev1.Pod) bool {
	return p.DeletionTimestamp != nil || slices.ContainsFunc(p.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue
	})
}

// Leave takes a Pod out of the budget, unless it has changed since it was read.
func Leave(ctx context.Context, c client.Client, p *corev1.Pod) error {
	return c.Patch(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Name}}, patch(metadata{
		ResourceVersion: p.ResourceVersion,
		Labels:          keys{v1alpha1.BudgetLabel: nil},
		Annotations:     keys{pod.SafeToEvictAnnotation: new("true")},
	}))
}

// keys are labels or annotations in a merge patch, where null removes one.
type keys map[string]*string

type metadata struct {
	ResourceVersion string `json:"resourceVersion,omitempty"`
	Labels          keys   `json:"labels"`
	Annotations     keys   `json:"annotations"`
}

func patch(m metadata) client.Patch {
	body, _ := json.Marshal(map[string]metadata{"metadata": m}) // strings always encode
	return client.RawPatch(types.MergePatchType, body)
}
