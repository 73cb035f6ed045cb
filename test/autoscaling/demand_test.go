package autoscaling_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

var _ = Describe("Waiting callers", func() {
	It("wake a Squad at zero from any replica, and leave no trace once served", func() {
		f := autoscaled("scaleInDelaySeconds: 3600")
		Eventually(f.status).Should(hasCondition("Ready", "Following", "0 callers"))
		allocators[0].Waiting(f.ObjectKey, 2)
		allocators[1].Waiting(f.ObjectKey, 1)
		Eventually(f.available).Should(HaveLen(3))

		for _, left := range []struct{ replica, callers int }{{0, 1}, {1, 0}, {0, 0}} {
			allocators[left.replica].Waiting(f.ObjectKey, left.callers)
			f.allocate(0)
		}
		Eventually(f.status).Should(HaveField("Waiting", BeEmpty()))
		Eventually(f.replicas).Should(Equal(3))
		f.comesToRest()
	})

	It("count as rooms, and the Squad returns to zero when they have gone", func() {
		f := autoscaled("scaleInDelaySeconds: 1, policies: [{name: rooms, counter: {key: rooms, size: 0}}]")
		allocators[0].Waiting(f.ObjectKey, 15)
		Eventually(f.available).Should(HaveLen(2))
		allocators[0].Waiting(f.ObjectKey, 0)
		Eventually(f.servers).Should(BeEmpty())
	})

	It("wake it even if they leave at once, and share their writes", func() {
		f := autoscaled("scaleInDelaySeconds: 3600")
		Eventually(f.status).Should(hasCondition("Ready", "Following", ""))
		for i := range 1000 {
			allocators[0].Waiting(f.ObjectKey, 1-i%2)
		}
		Eventually(f.available).Should(HaveLen(1))
		f.comesToRest()
		Expect(f.status().Waiting).To(BeEmpty())
		Expect(f.replicas()).To(Equal(1))
		Expect(len(journal.Writes(f.Namespace + "/squadautoscalers"))).To(BeNumerically("<", 30))
	})

	It("cost no write until the Squad has an autoscaler", func() {
		f := newFleet().withSquad(0, "game:v1")
		allocators[0].Waiting(f.ObjectKey, 1)
		DeferCleanup(allocators[0].Waiting, f.ObjectKey, 0)
		Consistently(journal.Writes).WithArguments(f.Namespace + "/squadautoscalers").Should(BeEmpty())
		Eventually(f.withAutoscaler("minReplicas: 0").replicas).Should(Equal(1))
	})

	It("are forgotten when their replica dies", func() {
		f := autoscaled("scaleInDelaySeconds: 0")
		expires := metav1.NewTime(time.Now().Add(8 * time.Second)).Format(time.RFC3339)
		Expect(f.patchStatus(`{"waiting":{"dead":{"callers":1,"expires":"` + expires + `"}}}`)).To(Succeed())
		Eventually(f.replicas).Should(Equal(1))
		Eventually(f.replicas).Should(Equal(0))
		Expect(f.status().Waiting).To(BeEmpty())
	})
})
