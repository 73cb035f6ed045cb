package status

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inherit"
)

// maxMessage is in bytes, and is what an Event's note can hold.
const maxMessage = 1000

// Clip bounds a message that quotes text from elsewhere.
func Clip(message string) string {
	if len(message) <= maxMessage {
		return message
	}
	return strings.ToValidUTF8(message[:maxMessage], "") + "…"
}

// Of turns a truth into a condition's status.
func Of(holds bool) corev1.ConditionStatus { return corev1.ConditionStatus(v1alpha1.StatusOf(holds)) }

// Selector is what an owner publishes for autoscalers: the user's selector, or else the owner's own
// label. One that would miss the owner's Pods is passed over, and the complaint says why.
func Selector(given *metav1.LabelSelector, owner metav1.Object, ownLabel string, template *v1alpha1.GameServerTemplateSpec) (selector, complaint string) {
	own := labels.Set{ownLabel: owner.GetName()}
	if given == nil || len(given.MatchLabels)+len(given.MatchExpressions) == 0 {
		return own.String(), ""
	}
	parsed, err := metav1.LabelSelectorAsSelector(given)
	if err != nil {
		return own.String(), Clip(fmt.Sprintf("spec.selector is not valid, so %s is used: %v", own, err))
	}
	role := labels.Set{v1alpha1.RoleLabel: v1alpha1.RoleGameServer}
	if !parsed.Matches(labels.Set(inherit.Keys(owner.GetLabels(), template.Labels, template.Spec.Template.Labels, role, own))) {
		return own.String(), Clip(fmt.Sprintf("spec.selector (%s) does not match the labels of the Pods, so %s is used", parsed, own))
	}
	return parsed.String(), ""
}
