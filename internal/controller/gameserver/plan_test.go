package gameserver_test

import (
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/controller/gameserver"
	"github.com/squadron-dev/squadron/internal/pod"
)

// at is a time, in seconds from the creation of the Pod.
func at(second int) metav1.Time { return metav1.NewTime(time.Unix(1e9+int64(second), 0)) }

// An event changes what is seen.
type event = func(*gameserver.Observation)

// after plans for a new server of a set, with the gates "loaded", "lb" and "idle", once these have happened.
func after(events ...event) gameserver.Steps {
	server := &v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Name: "a", Generation: 1, OwnerReferences: []metav1.OwnerReference{
		*metav1.NewControllerRef(&metav1.ObjectMeta{Name: "set"}, v1alpha1.SchemeGroupVersion.WithKind(v1alpha1.GameServerSetKind))}}}
	server.Spec.ReadinessGates, server.Spec.DeletableGates = []string{"loaded", "lb"}, []string{"idle"}
	server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: "v1"}}
	server.Status.State = v1alpha1.GameServerStarting
	seen := gameserver.Observation{Server: server, Now: at(1).Time}
	then(events...)(&seen)

	serverWas, podWas := seen.Server.DeepCopy(), seen.Pod.DeepCopy()
	steps := gameserver.Plan(seen)
	Expect(seen).To(And(HaveField("Server", serverWas), HaveField("Pod", podWas)), "the plan changed its input")
	seen.Server = steps.Server
	Expect(gameserver.Plan(seen).Server.Status).To(Equal(steps.Server.Status), "a second pass would write again")
	return steps
}

func then(events ...event) event {
	return func(seen *gameserver.Observation) {
		for _, happen := range events {
			happen(seen)
		}
	}
}

func reconciled(seen *gameserver.Observation) { seen.Server = gameserver.Plan(*seen).Server }
func podLost(seen *gameserver.Observation)    { seen.Pod = nil }
func nameTaken(seen *gameserver.Observation)  { seen.NameTaken = true }
func bare(seen *gameserver.Observation)       { seen.Server.OwnerReferences = nil }
func refused(seen *gameserver.Observation) {
	(&gameserver.Steps{Server: seen.Server}).Refuse("quota", seen.Now)
}

func clock(second int) event {
	return func(seen *gameserver.Observation) { seen.Now = at(second).Time }
}

func onPod(change func(*corev1.Pod)) event {
	return func(seen *gameserver.Observation) { change(seen.Pod) }
}

func podCreated(seen *gameserver.Observation) {
	seen.Pod = pod.Build(seen.Server, nil)
	seen.Pod.CreationTimestamp = at(0)
}

func gameIs(state corev1.ContainerState) event {
	return onPod(func(p *corev1.Pod) {
		p.Spec.NodeName = "node"
		if p.Status.ContainerStatuses == nil {
			p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "server"}}
		}
		game := &p.Status.ContainerStatuses[0]
		if game.State.Terminated != nil {
			game.LastTerminationState, game.RestartCount = game.State, game.RestartCount+1
		}
		if game.State = state; state.Running != nil {
			game.ContainerID = fmt.Sprint("process-", game.RestartCount)
			p.Status.Phase, p.Status.PodIP = corev1.PodRunning, "192.0.2.1"
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
		}
	})
}

func waits(reason string) event {
	return gameIs(corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason}})
}

func starts(second int) event {
	return gameIs(corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: at(second)}})
}

func exits(second int, code int32) event {
	return gameIs(corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{FinishedAt: at(second), ExitCode: code}})
}

func says(second int, gate v1alpha1.GameServerConditionType, source v1alpha1.ConditionSource) event {
	return func(seen *gameserver.Observation) {
		seen.Server.Status.SetCondition(v1alpha1.GameServerCondition{Type: gate, Status: "True", Source: source}, at(second).Time)
		seen.Server.Status.Condition(gate).LastProbeTime = at(second)
	}
}

func drains(second int, reason string) event {
	return func(seen *gameserver.Observation) {
		seen.Server.Spec.Constraints = []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: new(true), TimeAdded: new(at(second)), Reason: reason}}
	}
}

func restartPolicy(policy corev1.RestartPolicy) event {
	return onPod(func(p *corev1.Pod) { p.Spec.RestartPolicy = policy })
}

func newImage(seen *gameserver.Observation) {
	seen.Server.Generation++
	seen.Server.Spec.Template.Spec.Containers[0].Image = "v2"
}

func podPatched(seen *gameserver.Observation) {
	seen.Pod.Annotations = gameserver.Plan(*seen).UpdatePod.Patch.Annotations
}

const game = v1alpha1.SourceGame

var (
	serving = then(podCreated, starts(1), reconciled, says(2, "loaded", game), says(2, "lb", ""), reconciled)
	idle    = says(5, "idle", game)
	restart = then(exits(10, 1), starts(12))
)

// holding matches a plan whose status has just these conditions True.
func holding(names ...v1alpha1.GameServerConditionType) OmegaMatcher {
	return WithTransform(func(steps gameserver.Steps) (held []v1alpha1.GameServerConditionType) {
		for _, c := range steps.Server.Status.Conditions {
			if c.Status == v1alpha1.ConditionTrue {
				held = append(held, c.Type)
			}
		}
		return held
	}, ConsistOf(names))
}

func be(state v1alpha1.GameServerState, reason string) OmegaMatcher {
	return And(HaveField("Server.Status.State", state), HaveField("Server.PodReason()", reason))
}

func expectPlan(want OmegaMatcher, events ...event) { Expect(after(events...)).To(want) }

var (
	createPod = HaveField("CreatePod", true)
	noWrite   = And(Not(createPod), HaveField("Server.Status", v1alpha1.GameServerStatus{State: v1alpha1.GameServerStarting}))
	lookAgain = HaveField("LookAgainIn", BeNumerically(">", 0))
)

var _ = DescribeTable("A starting server", expectPlan,
	Entry("gets a Pod", createPod),
	Entry("gets one after a refusal", createPod, refused),
	Entry("gets none once it is deleted", Not(createPod), func(seen *gameserver.Observation) { seen.Server.DeletionTimestamp = new(at(0)) }),
	Entry("gets none from a template that cannot be read", And(Not(createPod), be("Starting", "PodRefused")),
		func(seen *gameserver.Observation) { seen.Server.Spec.TemplateError = "bad" }),
	Entry("waits for its name, and looks again, since the cache may not hold that Pod", And(Not(createPod), lookAgain, be("Starting", "PodNameTaken")), nameTaken),
	Entry("costs no write while it is scheduled", noWrite, podCreated),
	Entry("costs no write while its container is created", And(noWrite, lookAgain), podCreated, waits("ContainerCreating")),
	Entry("shows its node if that is slow", HaveField("Server.Status.NodeName", "node"), podCreated, waits("ContainerCreating"), clock(60)),
	Entry("shows trouble at once", be("Starting", "ImagePullBackOff"), podCreated, waits("ErrImagePull")),
	Entry("drops a refusal once it has a Pod", be("Starting", "PodNotReady"), refused, podCreated),
	Entry("runs whatever went before", And(be("Running", ""), holding("PodReady")), podCreated, waits("ErrImagePull"), reconciled, starts(1)),
	Entry("is ready after its gates", holding("PodReady", "loaded", "lb", "Ready"), serving),
)

var _ = DescribeTable("A server", expectPlan,
	Entry("fails with its Pod gone, and gets no other", And(be("Failed", "PodDeleted"), Not(createPod), holding("loaded", "lb")), serving, podLost),
	Entry("fails with its Pod going", be("Failed", "PodDeleted"), serving, onPod(func(p *corev1.Pod) { p.DeletionTimestamp = new(at(9)) })),
	Entry("fails likewise if that is seen only after the game has obeyed", be("Failed", "PodDeleted"), serving, exits(9, 0),
		onPod(func(p *corev1.Pod) { p.DeletionTimestamp, p.Status.Phase = new(at(9)), corev1.PodSucceeded })),
	Entry("fails when it is evicted", be("Failed", "Evicted"), serving, onPod(func(p *corev1.Pod) { p.Status.Phase, p.Status.Reason = corev1.PodFailed, "Evicted" })),
	Entry("exits with its Pod", be("Exited", "Exited"), serving, exits(9, 0), onPod(func(p *corev1.Pod) { p.Status.Phase = corev1.PodSucceeded })),
	Entry("is unknown with its Pod", be("Unknown", ""), serving, onPod(func(p *corev1.Pod) { p.Status.Phase = corev1.PodUnknown })),
	Entry("fails if its game crashes for good", be("Failed", "Exited"), serving, restartPolicy("Never"), exits(9, 1)),
	Entry("exits if its game succeeds for good", be("Exited", "Exited"), serving, restartPolicy("OnFailure"), exits(9, 0)),
	Entry("lives on, unready, if its game will restart", And(be("Running", "Exited"), holding("lb")), serving, restartPolicy("OnFailure"), exits(9, 1)),
	Entry("stays ended", be("Failed", "Exited"), serving, restartPolicy("Never"), exits(9, 1), reconciled, starts(10)),
	Entry("ends if its game exits in a drain", be("Failed", "Exited"), serving, drains(5, ""), restart),
	Entry("outlives an exit from before its drain", be("Running", ""), serving, restart, drains(20, "")),
	Entry("is left to its set if its game exits once it is empty", HaveField("Server.Status.State", v1alpha1.GameServerRunning),
		serving, drains(4, v1alpha1.ConstraintRetiring), idle, exits(9, 0)),
	Entry("ends after a drain if it has no set", be("Exited", "Drained"), bare, serving, drains(4, ""), idle),
)

var _ = DescribeTable("A restart of the game", expectPlan,
	Entry("resets all but an outside controller's gate", holding("PodReady", "lb"), serving, idle, restart),
	Entry("does so when the exit is seen first", holding("PodReady", "lb"), serving, idle, exits(10, 1), reconciled, starts(12)),
	Entry("does so when the first process was never seen", holding("PodReady"), podCreated, starts(1), says(2, "loaded", game), restart),
	Entry("drops the old process's word that lands after its exit", holding("PodReady", "lb"), serving, exits(10, 1), reconciled, says(11, "loaded", game), starts(12)),
	Entry("keeps the new process's word that is seen first", holding("PodReady", "lb", "loaded", "Ready"), serving, idle, says(13, "loaded", game), restart),
	Entry("keeps it between the exit and the start", holding("PodReady", "lb", "loaded", "Ready"), serving, exits(10, 1), reconciled, says(12, "loaded", game), starts(12)),
	Entry("releases nothing on a word from that very second", holding("PodReady", "lb"), serving, says(10, "idle", game), exits(10, 1), starts(10)),
	Entry("has a probe asked again", holding("PodReady", "lb"), serving, says(13, "loaded", v1alpha1.SourceProbe), restart),
	Entry("is not assumed when the kubelet loses sight of it", holding("loaded", "lb"), serving, waits("ContainerCreating")),
)

var _ = Describe("An update in place", func() {
	patchPod := HaveField("UpdatePod", Not(BeNil()))

	DescribeTable("of the game's image", expectPlan,
		Entry("waits while players may be on", And(Not(patchPod), holding("PodReady", "loaded", "lb", "Ready", "PodOutdated")), serving, newImage),
		Entry("first resets the status", And(Not(patchPod), be("Running", "Updating"), holding("lb")), serving, idle, newImage),
		Entry("then patches the Pod", patchPod, serving, idle, newImage, reconciled),
		Entry("lasts while the old process does", And(Not(patchPod), be("Running", "Updating")), serving, idle, newImage, reconciled, podPatched),
		Entry("survives that process's exit, whatever the policy", be("Running", "Updating"),
			serving, restartPolicy("Never"), idle, newImage, reconciled, podPatched, exits(10, 0)),
		Entry("ends with the new process, which must pass the gates", holding("PodReady", "lb"),
			serving, idle, newImage, reconciled, podPatched, says(9, "loaded", game), restart),
	)

	It("that is refused ends a set's server", func() {
		steps := after(serving, idle, newImage, reconciled)
		steps.RefuseUpdate("no", at(9).Time)
		Expect(steps).To(be("Failed", "UpdateRefused"))
	})

	It("that is refused again and again is noted once on any other", func() {
		refusedAt := func(second int) event {
			return func(seen *gameserver.Observation) {
				steps := gameserver.Plan(*seen)
				steps.RefuseUpdate("no", at(second).Time)
				seen.Server = steps.Server
			}
		}
		steps := after(bare, serving, idle, newImage, reconciled, refusedAt(9), refusedAt(99))
		Expect(steps.Server.Status.Condition(v1alpha1.GameServerPodOutdated)).To(
			And(HaveField("Message", "no"), HaveField("LastTransitionTime.Time", BeTemporally("==", at(9).Time))))
	})
})
