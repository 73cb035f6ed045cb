package pod_test

import (
	"encoding/json"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	apply "k8s.io/client-go/applyconfigurations/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

var _ = Describe("A change of template", func() {
	const newImage = "containers: [{name: server, image: v2}]"
	cpu := func(request string) string { return game("resources: {requests: {cpu: " + request + "}}") }
	template := func(podSpec string) *v1alpha1.GameServerTemplateSpec {
		return &v1alpha1.GameServerTemplateSpec{Spec: serverOf(podSpec).Spec}
	}

	DescribeTable("can be made in place", func(from, to string) {
		Expect(pod.Obstacle(template(from), template(to))).To(BeEmpty())
	},
		Entry("for the game's image", game(""), newImage),
		Entry("for a sidecar's image and size",
			"initContainers: [{name: a, image: v1, restartPolicy: Always}], "+cpu("1"),
			"initContainers: [{name: a, image: v2, restartPolicy: Always, resources: {requests: {cpu: 1}}}], "+cpu("1")),
		Entry("for CPU", cpu("1"), cpu("2")),
	)

	DescribeTable("cannot be made in place", func(from, to, words string) {
		Expect(pod.Obstacle(template(from), template(to))).To(ContainSubstring(words))
	},
		Entry("for arguments", game(""), game("args: [a]"), "args of container server"),
		Entry("for another container", game(""), "containers: [{name: server}, {name: b}]", "containers"),
		Entry("for another init container", game(""), "initContainers: [{name: a}], "+game(""), "initContainers"),
		Entry("for the node", game(""), "nodeSelector: {a: b}, "+game(""), "nodeSelector"),
		Entry("for storage", cpu("1"), game("resources: {requests: {cpu: 1, ephemeral-storage: 1Gi}}"), "resources"),
		Entry("for the QoS class", game("resources: {limits: {cpu: 2, memory: 1Gi}}"), game("resources: {requests: {cpu: 1}, limits: {cpu: 2, memory: 1Gi}}"), "Guaranteed to Burstable"),
		Entry("for a limit that is dropped", game("resources: {limits: {cpu: 1}}"), cpu("1"), "cannot be removed"),
		Entry("for an init container's size", "initContainers: [{name: a}], "+cpu("1"), "initContainers: [{name: a, resources: {requests: {cpu: 1}}}], "+cpu("1"), "init container a"),
	)

	It("cannot be made in place for gates, or for metadata unless the game restarts anyway", func() {
		from, gated, noted, rebuilt := template(game("")), template(game("")), template(game("")), template(newImage)
		gated.Spec.DeletableGates = []string{"idle"}
		noted.Annotations, rebuilt.Annotations = map[string]string{"checksum": "1"}, map[string]string{"checksum": "1"}
		Expect(pod.Obstacle(from, gated)).To(ContainSubstring("deletableGates"))
		Expect(pod.Obstacle(from, noted)).To(ContainSubstring("only together with the game's image"))
		Expect(pod.Obstacle(from, rebuilt)).To(BeEmpty())
		Expect(pod.Obstacle(rebuilt, from)).To(ContainSubstring("checksum cannot be removed"))
	})

	Describe("in a running Pod", func() {
		var server *v1alpha1.GameServer
		var running *corev1.Pod
		start := func(podSpec string) {
			running = pod.Build(serverOf(podSpec), nil)
			running.Status = parse[corev1.PodStatus]("containerStatuses: [{name: server, containerID: first, state: {running: {}}, resources: {requests: {cpu: 1}}}]")
		}
		cached := func() *corev1.Pod { p := running.DeepCopy(); pod.Trim(p); return p }
		compare := func(podSpec string) (*pod.Update, bool) {
			server = serverOf(podSpec)
			server.Generation = 2
			return pod.Compare(server, cached())
		}
		patch := func(fields *apply.PodApplyConfiguration) {
			before, _ := json.Marshal(running)
			change, _ := json.Marshal(fields)
			after, err := strategicpatch.StrategicMergePatch(before, change, running)
			Expect(err).NotTo(HaveOccurred())
			running = parse[*corev1.Pod](string(after))
		}

		It("swaps an image once, and lasts until another process runs", func() {
			start(game(""))
			update, _ := compare(newImage)
			Expect(update).To(And(HaveField("RestartsGame", true), HaveField("Resize", BeNil())))
			patch(update.Patch)
			Expect(running.Spec.Containers[0].Image).To(Equal("v2"))
			Expect(compare(newImage)).To(BeNil())
			Expect(pod.Applying(server, cached())).To(BeTrue())
			running.Status.ContainerStatuses[0].ContainerID = "second"
			Expect(pod.Applying(server, cached())).To(BeFalse())
		})

		It("awaits no restart if it is undone before the node has seen it", func() {
			start(game(""))
			for _, podSpec := range []string{newImage, game("")} {
				update, _ := compare(podSpec)
				patch(update.Patch)
			}
			Expect(pod.Applying(server, cached())).To(BeFalse())
		})

		It("resizes without a restart, and lasts until the node reports the new size", func() {
			start(cpu("1"))
			update, _ := compare(cpu("2"))
			Expect(update.RestartsGame).To(BeFalse())
			patch(update.Resize)
			patch(update.Patch)
			Expect(pod.Applying(server, cached())).To(BeTrue())
			running.Status.ContainerStatuses[0].Resources = &running.Spec.Containers[0].Resources
			Expect(pod.Applying(server, cached())).To(BeFalse())
		})

		It("is not seen in what admission rewrote, or in another spelling of a size", func() {
			start(cpu("1"))
			running.Spec.Containers[0].Image = "mirror/v1"
			Expect(compare(cpu("1000m"))).To(BeNil())
		})

		DescribeTable("leaves the Pod outdated", func(podSpec string) {
			start(game(""))
			update, outdated := compare(podSpec)
			Expect(update).To(BeNil())
			Expect(outdated).To(BeTrue())
		}, Entry("for arguments", game("args: [a]")), Entry("for other containers", "containers: [{name: other, image: v2}]"))
	})
})
