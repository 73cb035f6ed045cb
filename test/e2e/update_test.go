//go:build e2e

package e2e_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("An update", func() {
	It("in place swaps the container once the match is over, and resizes it without a restart", func() {
		squad := sample("inplace")
		squad.Spec.Replicas = 1
		server := launch(squad)[0].Name
		first, address := podOf(server), addressOf(server)

		By("changing the image")
		p := join(server, "v1")
		rollTo(squad, "v2")
		await(squad, "WaitingForMatches")
		p.leave()
		await(squad, "Ready")
		swapped := podOf(server)
		Expect(swapped.UID).To(Equal(first.UID))
		Expect(swapped.Status.ContainerStatuses[0].ContainerID).NotTo(Equal(first.Status.ContainerStatuses[0].ContainerID))
		Expect(addressOf(server)).To(Equal(address))
		expectFleetPlays(1, "v2")

		By("changing the CPU")
		edit(squad, func(s *v1alpha1.Squad) { gameOf(s).Resources.Requests[corev1.ResourceCPU] = resource.MustParse("80m") })
		await(squad, "Ready")
		resized := podOf(server)
		Expect(resized.UID).To(Equal(first.UID))
		Expect(resized.Status.ContainerStatuses[0].ContainerID).To(Equal(swapped.Status.ContainerStatuses[0].ContainerID))
		Expect(resized.Status.ContainerStatuses[0].Resources.Requests.Cpu().String()).To(Equal("80m"))
		expectFleetPlays(1, "v2")
	})

	It("to a build that crashes is aborted, and the old build plays on", func() {
		squad := sample("rolling")
		squad.Spec.Replicas = 2
		p := join(launch(squad)[0].Name, "v1")

		rollTo(squad, "broken")
		aborted := await(squad, "RolloutAborted", HaveField("Conditions", ContainElement(HaveField("Message", ContainSubstring("exited with code 1")))))
		Expect(gameOf(aborted).Image).To(Equal(gameImage("broken")))
		expectFleetPlays(2, "v1")
		p.leave()
	})
})
