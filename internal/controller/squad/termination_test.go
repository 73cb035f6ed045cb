package squad

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = It("A deleted Squad that had rolled out is let go after its last set", func() {
	seen := rollingOut(2, byDefault, whole(2))
	seen.Squad.Status.Rollout.CompletedAt = ago(0)
	seen.Squad.Status.Conditions = []v1alpha1.SquadCondition{{Type: v1alpha1.SquadProgressing, Reason: "NewGameServerSetReady"}}
	seen.Squad.DeletionTimestamp, seen.Sets = ago(0), nil
	Expect(Plan(seen).Edit.Finalizers).To(BeEmpty())
})
