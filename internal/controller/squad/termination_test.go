package squad

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A deleted Squad that had rolled out is let go after its last set", func() {
	seen := stored(stored(rollingOut(2, byDefault, whole(2))))
	Expect(seen.Squad.Status.Rollout.CompletedAt).NotTo(BeNil())
	seen.Squad.DeletionTimestamp, seen.Sets = ago(0), nil
	Expect(Plan(seen).Edit.Finalizers).To(BeEmpty())
})
