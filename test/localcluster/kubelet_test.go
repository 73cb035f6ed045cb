package localcluster_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("A kubelet", func() {
	var pod *corev1.Pod
	behave := func(b localcluster.Behavior) { cluster.Memory.SetPod(key("game"), b) }
	game := func() corev1.ContainerStatus { return pod.Status.ContainerStatuses[0] }
	BeforeEach(func() { pod = newPod("game") })

	It("runs a Pod, and then writes nothing", func() {
		createReady(pod)
		Expect(pod).To(And(havePhase(corev1.PodRunning), HaveField("Status.PodIP", "127.0.0.1")))
		Expect(game().ContainerID).NotTo(BeEmpty())
		Consistently(fresh(pod)).Should(HaveField("ResourceVersion", pod.ResourceVersion))
	})

	It("restarts a container that exits, and remembers how it ended", func() {
		createReady(pod)
		first := game().ContainerID
		Expect(cluster.Memory.Exit(key("game"), "server", 3)).To(Succeed())
		Eventually(fresh(pod)).Should(And(beReady(), haveGame(restarts(1))))
		Expect(game().ContainerID).NotTo(Equal(first))
		Expect(game().LastTerminationState.Terminated).To(And(
			HaveField("ExitCode", int32(3)), HaveField("ContainerID", first), HaveField("FinishedAt.Time", Not(BeZero()))))
	})

	DescribeTable("ends a Pod that its policy does not restart, sidecar and all",
		func(policy corev1.RestartPolicy, code int, phase corev1.PodPhase) {
			pod.Spec.RestartPolicy = policy
			pod.Spec.InitContainers = []corev1.Container{
				{Name: "fetch", Image: "fetch"},
				{Name: "sidecar", Image: "sidecar", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)},
			}
			createReady(pod)
			Expect(cluster.Memory.Exit(key("game"), "sidecar", 0)).To(Succeed())
			Eventually(fresh(pod)).Should(And(beReady(), HaveField("Status.InitContainerStatuses", HaveExactElements(restarts(0), restarts(1)))))

			Expect(cluster.Memory.Exit(key("game"), "server", int32(code))).To(Succeed())
			Eventually(fresh(pod)).Should(havePhase(phase))
			Expect(pod.Status.InitContainerStatuses).To(HaveEach(HaveField("State.Terminated", Not(BeNil()))))
		},
		Entry(nil, corev1.RestartPolicyNever, 0, corev1.PodSucceeded),
		Entry(nil, corev1.RestartPolicyNever, 1, corev1.PodFailed),
		Entry(nil, corev1.RestartPolicyOnFailure, 0, corev1.PodSucceeded),
	)

	DescribeTable("shows what holds a container up, until it passes, and deletes such a Pod",
		func(b localcluster.Behavior, phase corev1.PodPhase, symptom OmegaMatcher) {
			behave(b)
			cluster.Memory.SetPod(key("doomed"), b)
			doomed := create(newPod("doomed"))
			Eventually(fresh(create(pod))).Should(And(havePhase(phase), haveGame(symptom), Not(beReady())))
			Expect(cluster.Client.Delete(ctx, doomed)).To(Succeed())
			expectGone(doomed)
			behave(localcluster.Behavior{})
			Eventually(fresh(pod)).Should(beReady())
		},
		Entry("crashes", localcluster.Behavior{Crashes: true}, corev1.PodRunning, waitingFor("CrashLoopBackOff")),
		Entry("late crashes", localcluster.Behavior{Crashes: true, CrashAfter: 50 * time.Millisecond}, corev1.PodRunning, waitingFor("CrashLoopBackOff")),
		Entry("a failed pull", localcluster.Behavior{PullFails: true}, corev1.PodPending, waitingFor("ImagePullBackOff")),
		Entry("a slow start", localcluster.Behavior{StartDelay: time.Hour}, corev1.PodPending, waitingFor("ContainerCreating")),
		Entry("no readiness", localcluster.Behavior{NotReady: true}, corev1.PodRunning, HaveField("Ready", false)),
	)

	It("restarts a container whose image changed, whatever the policy", func() {
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
		behave(localcluster.Behavior{Linger: 100 * time.Millisecond})
		createReady(pod)
		kubectl("set", "image", "pod/game", "server=game:v2")
		Eventually(fresh(pod)).Should(And(beReady(), haveGame(restarts(1), HaveField("Image", "game:v2"))))
	})

	It("ends a Pod under Never whose new image cannot be pulled", func() {
		pod.Spec.RestartPolicy = corev1.RestartPolicyNever
		cluster.Memory.SetImage("game:missing", localcluster.Behavior{PullFails: true})
		createReady(pod)
		kubectl("set", "image", "pod/game", "server=game:missing")
		Eventually(fresh(pod)).Should(havePhase(corev1.PodSucceeded))
	})

	DescribeTable("resizes a container once that is feasible", func(policy corev1.ResourceResizeRestartPolicy, restarted int) {
		cpu := func(amount string) corev1.ResourceList {
			return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(amount)}
		}
		pod.Spec.Containers[0].Resources.Requests = cpu("1")
		pod.Spec.Containers[0].ResizePolicy = []corev1.ContainerResizePolicy{{ResourceName: corev1.ResourceCPU, RestartPolicy: policy}}
		behave(localcluster.Behavior{ResizeInfeasible: true})
		createReady(pod).Spec.Containers[0].Resources.Requests = cpu("2")
		Expect(cluster.Client.SubResource("resize").Update(ctx, pod)).To(Succeed())
		infeasible := haveCondition(corev1.PodResizePending, corev1.ConditionTrue, "Infeasible")
		Eventually(fresh(pod)).Should(infeasible)
		Expect(game().Resources.Requests.Cpu().String()).To(Equal("1"))

		behave(localcluster.Behavior{})
		Eventually(fresh(pod)).Should(And(Not(infeasible), beReady(), haveGame(restarts(int32(restarted)))))
		Expect(game().Resources.Requests.Cpu().String()).To(Equal("2"))
	},
		Entry(nil, corev1.NotRequired, 0),
		Entry(nil, corev1.RestartContainer, 1),
	)

	It("keeps a deleted Pod while it lingers, but not past its grace period", func() {
		behave(localcluster.Behavior{Linger: time.Hour})
		Expect(cluster.Client.Delete(ctx, createReady(pod), client.GracePeriodSeconds(3600))).To(Succeed())
		Consistently(fresh(pod)).Should(havePhase(corev1.PodRunning))
		Expect(cluster.Client.Delete(ctx, pod, client.GracePeriodSeconds(1))).To(Succeed())
		expectGone(pod)
	})

	It("evicts a Pod", func() {
		createReady(pod)
		Expect(cluster.Evict(key("game"))).To(Succeed())
		Eventually(fresh(pod)).Should(And(havePhase(corev1.PodFailed), HaveField("Status.Reason", "Evicted")))
	})

	It("leaves a namespace alone on request", func() {
		cluster.LeaveAlone(namespace)
		pod.Spec.NodeName = "node-1"
		unbound := create(newPod("unbound"))
		Consistently(fresh(create(pod))).Should(havePhase(corev1.PodPending))
		Expect(fresh(unbound)()).To(HaveField("Spec.NodeName", ""))
	})
})
