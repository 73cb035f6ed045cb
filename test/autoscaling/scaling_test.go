package autoscaling_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

const warm = "policies: [{name: warm, buffer: {size: 2}}]"

var _ = Describe("An autoscaler", func() {
	It("refills its buffer, says why, and then writes nothing", func() {
		f := autoscaled(warm)
		f.allocate(0)
		Eventually(f.replicas).Should(Equal(3))
		Eventually(f.available).Should(HaveLen(2))
		Eventually(f.status).Should(hasCondition("Ready", "Following", "policy warm asks for 3: 1 servers in use"))
		Expect(strings.Fields(kubectl("get", "sqa", "-n", f.Namespace, "--no-headers"))[:7]).To(Equal(strings.Fields("arena arena 0 20 3 warm Following")))
		f.comesToRest()
	})

	It("keeps the warm servers when a match ends", func() {
		f := newFleet().withSquad(0, "game:slow").withAutoscaler("minReplicas: 3, scaleInDelaySeconds: 1, " + warm)
		match := f.allocate(0)
		f.allocate(0)
		Eventually(f.servers).Should(HaveLen(4))
		Eventually(f.available).Should(HaveLen(2))
		ready := f.available()

		for _, server := range f.servers() {
			cluster.Memory.SetPod(client.ObjectKeyFromObject(&server), localcluster.Behavior{})
		}
		cluster.Memory.SetImage("game:slow", localcluster.Behavior{StartDelay: time.Hour})
		Expect(cluster.Client.Delete(ctx, match)).To(Succeed())
		Eventually(f.replicas).Should(Equal(3))
		Eventually(f.servers).Should(HaveLen(3))
		Expect(f.available()).To(Equal(ready))
	})

	It("grows a Squad from zero by the list in its template", func() {
		f := autoscaled("policies: [{name: seats, list: {key: players, size: 9}}]")
		Eventually(f.available).Should(HaveLen(3))
	})

	It("rests when the spare rooms are on servers that cannot go, and replaces those that drain", func() {
		f := autoscaled("scaleInDelaySeconds: 0, policies: [{name: rooms, counter: {key: rooms, size: 11}}]")
		first := f.allocate(4)
		f.allocate(4)
		f.comesToRest()
		Expect(f.replicas()).To(Equal(2))

		kubectl("patch", "gameserver", first.Name, "-n", f.Namespace, "--type=merge", "-p", `{"spec":{"constraints":[{"type":"NotInService","effective":true}]}}`)
		Eventually(f.replicas).Should(Equal(3))
		Eventually(f.available).Should(HaveLen(1))
	})

	It("opens and closes a window with no event to prompt it", func() {
		start := time.Now().Add(2 * time.Second)
		f := autoscaled(fmt.Sprintf("scaleInDelaySeconds: 0, policies: [{name: launch, replicas: 1, schedule: {start: %q, end: %q}}]",
			start.Format(time.RFC3339), start.Add(8*time.Second).Format(time.RFC3339)))
		Eventually(f.replicas).Should(Equal(1))
		Eventually(f.replicas).Should(Equal(0))
		Eventually(f.servers).Should(BeEmpty())
	})

	It("carries its delay and its count of a fleet over a restart", func() {
		f := autoscaled("scaleInDelaySeconds: 3600, " + warm)
		match := f.allocate(0)
		f.allocate(0)
		Eventually(f.replicas).Should(Equal(4))
		Expect(cluster.Client.Delete(ctx, match)).To(Succeed())
		Eventually(f.status).Should(hasCondition("Ready", "DelayingScaleIn", "asks for 3"))
		before := f.status()

		stopManager()
		startManager()
		Eventually(autoscaled(warm).replicas).Should(Equal(2))
		f.comesToRest()
		Expect(f.status()).To(Equal(before))
		Eventually(f.withAutoscaler("scaleInDelaySeconds: 1, " + warm).replicas).Should(Equal(3))
	})

	It("keeps the fleet's size, and the rollout's bounds, when a manifest with a small replicas is applied", func() {
		f := autoscaled("policies: [{name: warm, buffer: {size: 4}}]")
		Eventually(f.available).Should(HaveLen(4))
		// With its scale writes refused, only the Squad's own regard for the decision keeps the fleet.
		allowScaling := forbidScaling()
		f.withSquad(1, "game:v2")
		Eventually(func() []v1alpha1.GameServer {
			Expect(len(f.available())).To(BeNumerically(">=", 3))
			servers := f.servers()
			Expect(len(servers)).To(BeNumerically("<=", 5))
			return servers
		}).Should(And(HaveLen(4), HaveEach(HaveField("Spec.Template.Spec.Containers", ConsistOf(HaveField("Image", "game:v2"))))))
		Eventually(f.status).Should(hasCondition("Reconciling", "FailedScale", "forbidden"))
		Expect(f.replicas()).To(Equal(1))

		allowScaling()
		Eventually(f.replicas, 2*time.Minute).Should(Equal(4))
		Eventually(f.status).Should(hasCondition("Ready", "Following", ""))
	})

	It("leaves the Squad at its size, and free to shrink, when it is deleted", func() {
		f := autoscaled(warm)
		Eventually(f.available).Should(HaveLen(2))
		kubectl("delete", "sqa", f.Name, "-n", f.Namespace)
		f.comesToRest()
		Expect(f.servers()).To(HaveLen(2))
		Eventually(f.withSquad(0, "game:v1").servers).Should(BeEmpty())
	})

	It("waits for a Squad that is missing, and holds for a key that is", func() {
		f := newFleet().withAutoscaler("scaleInDelaySeconds: 0, policies: [{name: seats, counter: {key: seats, size: 50}}]")
		Eventually(f.status).Should(hasCondition("Reconciling", "SquadNotFound", "arena"))
		Eventually(f.withSquad(2, "game:v1").status).Should(hasCondition("Stalled", "KeyNotFound", `counter "seats"`))
		Expect(f.status().DesiredReplicas).To(HaveValue(BeEquivalentTo(2)))
	})

	It("stands by while another has the Squad, and takes over when that goes", func() {
		f := autoscaled(warm)
		Eventually(f.replicas).Should(Equal(2))
		second := fleet{client.ObjectKey{Namespace: f.Namespace, Name: "a-second"}}.withAutoscaler("minReplicas: 3")
		Eventually(second.status).Should(hasCondition("Stalled", "Duplicate", "SquadAutoscaler arena"))
		Consistently(f.servers).Should(HaveLen(2))
		kubectl("delete", "sqa", f.Name, "-n", f.Namespace)
		Eventually(f.replicas).Should(Equal(3))
	})
})

// forbidScaling takes the scale subresource out of the manager's role.
func forbidScaling() (allow func()) {
	GinkgoHelper()
	role := kubectl("get", "clusterrole", "squadron-manager", "-o=json")
	Expect(cluster.KubectlWithInput(ctx, strings.ReplaceAll(role, "squads/scale", "squads/none"), "replace", "-f", "-")).Error().NotTo(HaveOccurred())
	Eventually(func() string {
		answer, _ := cluster.Kubectl(ctx, "auth", "can-i", "patch", "squads", "--subresource=scale", "--as=manager")
		return answer
	}).Should(HavePrefix("no"))
	allow = func() { kubectl("apply", "-f", "config/rbac/role.yaml") }
	DeferCleanup(allow)
	return allow
}
