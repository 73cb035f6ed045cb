package pod_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
)

func parse[T any](text string) (value T) {
	Expect(yaml.UnmarshalStrict([]byte(text), &value)).To(Succeed())
	return value
}

// game is a Pod's spec, without its braces, whose one container has these further fields.
func game(fields string) string { return "containers: [{name: server, image: v1, " + fields + "}]" }

func serverOf(podSpec string) *v1alpha1.GameServer {
	server := &v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Namespace: "games", Name: "solo", UID: "1", Generation: 1}}
	server.Spec.Template.Spec = parse[corev1.PodSpec]("{" + podSpec + "}")
	return server
}

var _ = Describe("A Pod", func() {
	// build maps the first entry to host ports from 100.
	build := func(entries, podSpec string) *corev1.Pod {
		server := serverOf(podSpec)
		server.Spec.Ports = parse[[]v1alpha1.GameServerPort](entries)
		mappings := []ports.Mapping{{Host: 100, Len: ports.Declared(&server.Spec.Ports[0]).Len()}}
		before := server.DeepCopy()
		built := pod.Build(server, mappings)
		Expect(server).To(Equal(before), "the server may be the cache's own memory")
		Expect(pod.Mappings(built)).To(Equal(mappings))
		return built
	}

	DescribeTable("opens", func(entry, podSpec, want string) {
		Expect(build("[{"+entry+"}]", podSpec).Spec.Containers[0].Ports).To(Equal(parse[[]corev1.ContainerPort](want)))
	},
		Entry("a named UDP port", "name: game, containerPort: 7", game(""), "[{name: game, containerPort: 7, hostPort: 100, protocol: UDP}]"),
		Entry("a port without a name that Pods refuse", "name: Game_Port, containerPort: 7", game(""), "[{containerPort: 7, hostPort: 100, protocol: UDP}]"),
		Entry("the host's port if no other is given", "protocol: TCP", game(""), "[{containerPort: 100, hostPort: 100, protocol: TCP}]"),
		Entry("both protocols", "name: game, containerPort: 7, protocol: TCPUDP", game(""),
			"[{containerPort: 7, hostPort: 100, protocol: TCP}, {containerPort: 7, hostPort: 100, protocol: UDP}]"),
		Entry("a range, in order", "containerPortRange: {minPort: 7, maxPort: 8}", game(""),
			"[{containerPort: 7, hostPort: 100, protocol: UDP}, {containerPort: 8, hostPort: 101, protocol: UDP}]"),
		Entry("the template's own entry for the port, under hostNetwork", "containerPort: 7, protocol: TCP",
			"hostNetwork: true, "+game("ports: [{name: web, containerPort: 7}]"), "[{name: web, containerPort: 100, hostPort: 100, protocol: TCP}]"),
		Entry("a port of the game if its container is unknown", "containerPort: 7, container: legacy", game(""), "[{containerPort: 7, hostPort: 100, protocol: UDP}]"),
		Entry("no port of the game if another container listens", "containerPort: 7, container: proxy", "containers: [{name: server}, {name: proxy}]", "null"),
	)

	It("tells each container its ports, before the template's variables, which win", func() {
		built := build("[{name: voice-chat, containerPort: 7}, {containerPort: 8}]",
			"initContainers: [{name: setup}], "+game("env: [{name: POD_NAMESPACE, value: mine}]"))
		Expect(built.Spec.Containers[0].Env).To(Equal(parse[[]corev1.EnvVar](`[{name: GAMESERVER_NAME, value: solo},
{name: SQUADRON_PORT_VOICE_CHAT, value: "7"}, {name: SQUADRON_HOST_PORT_VOICE_CHAT, value: "100"}, {name: SQUADRON_PORT_1, value: "8"},
{name: POD_NAMESPACE, value: mine}]`)))
		Expect(built.Spec.InitContainers[0].Env).To(ContainElement(corev1.EnvVar{Name: "POD_NAMESPACE", Value: "games"}))
	})

	It("adds its scheduling to the template's affinity", func() {
		built := pod.Build(serverOf("affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}, "+game("")), nil)
		Expect(built.Spec.Affinity.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution).To(Equal(parse[[]corev1.WeightedPodAffinityTerm](
			"[{weight: 1}, {weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {carrier.ocgi.dev/role: gameserver}, " +
				"matchExpressions: [{key: carrier.ocgi.dev/soft-spread, operator: DoesNotExist}]}}}]")))
	})

	const (
		notReady    = "{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}"
		unreachable = "{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}"
		limited     = "{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 60}"
	)
	DescribeTable("tolerates a lost node", func(own, want string) {
		Expect(pod.Build(serverOf("tolerations: ["+own+"], "+game("")), nil).Spec.Tolerations).To(Equal(parse[[]corev1.Toleration]("[" + want + "]")))
	},
		Entry("without limit", "", notReady+", "+unreachable),
		Entry("for as long as its template says", limited, limited+", "+notReady),
	)

	DescribeTable("is in trouble", func(status, reason, words string) {
		p := &corev1.Pod{Status: parse[corev1.PodStatus](status)}
		pod.Trim(p)
		Expect(pod.Trouble(p)).To(And(HaveField("Reason", reason), HaveField("Message", ContainSubstring(words))))
	},
		Entry("if it fits no node", `conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: no ports}]`, "Unschedulable", "no ports"),
		Entry("if an image is missing", "containerStatuses: [{image: v9, state: {waiting: {reason: ErrImagePull}}}]", "ImagePullBackOff", "v9"),
		Entry("if an init container cannot start", "initContainerStatuses: [{state: {waiting: {reason: CreateContainerConfigError, message: no secret}}}]",
			"CreateContainerConfigError", "no secret"),
		Entry("after one crash", "containerStatuses: [{state: {terminated: {exitCode: 137, reason: OOMKilled}}}]", "OOMKilled", "code 137"),
		Entry("in a crash loop", "containerStatuses: [{restartCount: 2, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {exitCode: 1}}}]",
			v1alpha1.ReasonCrashLoop, "code 1"),
		Entry("but no crash loop if matches end quickly",
			"containerStatuses: [{restartCount: 5, state: {waiting: {reason: CrashLoopBackOff}}, lastState: {terminated: {reason: Completed}}}]", "Completed", "code 0"),
		Entry("of no kind while it starts", "containerStatuses: [{state: {waiting: {reason: ContainerCreating}}}]", "", ""),
		Entry("of no kind once it has recovered", "containerStatuses: [{restartCount: 5, state: {running: {}}, lastState: {terminated: {exitCode: 1}}}]", "", ""),
	)
})
