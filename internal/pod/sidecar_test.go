package pod_test

import (
	"github.com/google/go-cmp/cmp/cmpopts"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/ports"
)

var _ = Describe("The sidecar", func() {
	const name = v1alpha1.SidecarContainer
	annotated := func(podSpec string, pairs ...string) *v1alpha1.GameServer {
		server := serverOf(podSpec)
		server.Annotations = map[string]string{}
		for i := 0; i < len(pairs); i += 2 {
			server.Annotations[v1alpha1.KeyPrefix+pairs[i]] = pairs[i+1]
		}
		return server
	}
	try := func(server *v1alpha1.GameServer) (*corev1.PodSpec, error) {
		pool, err := ports.NewPool(v1alpha1.PortRange{MinPort: 100, MaxPort: 103})
		Expect(err).NotTo(HaveOccurred())
		mappings, err := pool.Assign(types.NamespacedName{}, server.Spec.Ports, pod.SDKMappings(server)...)
		if err != nil {
			return nil, err
		}
		before, p := server.DeepCopy(), pod.Build(server, mappings)
		err = pod.Sidecar{Image: "sidecar", PullSecrets: []string{"ours"}}.Inject(p, server)
		Expect(server).To(Equal(before))
		return &p.Spec, err
	}
	inject := func(server *v1alpha1.GameServer) *corev1.PodSpec {
		GinkgoHelper()
		spec, err := try(server)
		Expect(err).NotTo(HaveOccurred())
		return spec
	}
	havePorts := func(agonesGRPC, agonesHTTP, carrierGRPC, carrierHTTP string) OmegaMatcher {
		return HaveField("Env", ContainElements(
			corev1.EnvVar{Name: "AGONES_SDK_GRPC_PORT", Value: agonesGRPC}, corev1.EnvVar{Name: "AGONES_SDK_HTTP_PORT", Value: agonesHTTP},
			corev1.EnvVar{Name: "CARRIER_SDK_GRPC_PORT", Value: carrierGRPC}, corev1.EnvVar{Name: "CARRIER_SDK_HTTP_PORT", Value: carrierHTTP}))
	}

	It("starts before every other container, and each of them is told its ports", func() {
		spec := inject(serverOf("initContainers: [{name: maps}], " + game("")))
		Expect(spec.InitContainers).To(HaveExactElements(And(HaveField("Name", name), HaveField("Env", BeEmpty())), HaveField("Name", "maps")))
		Expect(spec.InitContainers[0].Args).To(ConsistOf("--gameserver-name=solo", "--pod-namespace=games", "--gameserver-uid=1"))
		Expect(append(spec.Containers, spec.InitContainers[1])).To(HaveEach(And(havePorts("9357", "9358", "9020", "9021"), HaveField("Ports", BeEmpty()))))
	})

	It("takes Agones' ports from the spec and Carrier's from annotations, ignoring one that is no port", func() {
		server := annotated(game(""), "grpc-port", "1", "http-port", "70000")
		server.Spec.Template.Annotations = map[string]string{v1alpha1.GRPCPortAnnotation: "7000"}
		server.Spec.SDKServer = &v1alpha1.SDKServer{GRPCPort: 7000, LogLevel: "Debug"}
		spec := inject(server)
		Expect(spec.Containers[0]).To(havePorts("7000", "9358", "7000", "9021"))
		Expect(spec.InitContainers[0].Args).To(ContainElements("--grpc-port=7000", "--carrier-grpc-port=7000", "--log-level=Debug"))
		Expect(spec.InitContainers[0].Lifecycle.PostStart.Exec.Command).To(HaveExactElements("/sidecar", "wait", "--grpc-port=7000", "--carrier-grpc-port=7000"))
	})

	It("claims host ports under hostNetwork, keeping those that the user chose", func() {
		server := annotated("hostNetwork: true, "+game(""), "grpc-port", "100")
		server.Spec.SDKServer = &v1alpha1.SDKServer{GRPCPort: 100}
		game := inject(server).Containers[0]
		Expect(game).To(havePorts("100", "101", "100", "102"))
		Expect(game.Ports).To(ConsistOf(HaveField("HostPort", int32(100)), HaveField("HostPort", int32(101)), HaveField("HostPort", int32(102))))
	})

	DescribeTable("is sized", func(server *v1alpha1.GameServer, want string) {
		Expect(inject(server).InitContainers[0].Resources).To(BeComparableTo(parse[corev1.ResourceRequirements](want), cmpopts.EquateEmpty()))
	},
		Entry("not at all beside a BestEffort game", serverOf(game("")), "{}"),
		Entry("by requests beside a Burstable game", serverOf(game("resources: {requests: {cpu: 1}}")), "{requests: {cpu: 10m, memory: 32Mi}}"),
		Entry("with the limits that every container has", serverOf(game("resources: {limits: {memory: 1Gi}}")),
			"{requests: {cpu: 10m, memory: 32Mi}, limits: {memory: 100M}}"),
		Entry("to keep a game Guaranteed", serverOf(game("resources: {limits: {cpu: 2, memory: 1Gi}}")), "{limits: {cpu: 100m, memory: 100M}}"),
		Entry("not at all within Pod-level resources", serverOf("resources: {requests: {cpu: 1}}, "+game("resources: {requests: {cpu: 1}}")), "{}"),
		Entry("by annotations, where 0 is nothing", annotated(game("resources: {requests: {cpu: 1}}"), "sdkserver-cpu", "0", "sdkserver-memory", "64Mi"),
			"{limits: {memory: 64Mi}}"),
	)

	DescribeTable("is refused, naming the cause,", func(server *v1alpha1.GameServer, cause string) {
		_, err := try(server)
		Expect(err).To(MatchError(ContainSubstring(cause)))
	},
		Entry("for a bad size", annotated(game(""), "sdkserver-cpu", "-1"), `sdkserver-cpu: "-1" is not a quantity`),
		Entry("for a size with an exponent", annotated(game(""), "sdkserver-memory", "1e999999999"), "is not a quantity"),
		Entry("for one port that is both gRPC and REST", annotated(game(""), "http-port", "9357"), "both AGONES_SDK_GRPC_PORT and CARRIER_SDK_HTTP_PORT"),
		Entry("on Windows", serverOf("os: {name: windows}, "+game("")), "sdkServer.disabled"),
	)

	DescribeTable("alone has the token", func(fields, account string, automount OmegaMatcher, secrets ...string) {
		spec := inject(serverOf(fields + game("")))
		Expect(spec).To(And(HaveField("ServiceAccountName", account), HaveField("AutomountServiceAccountToken", automount)))
		Expect(spec.InitContainers[0].VolumeMounts).To(ConsistOf(HaveField("Name", spec.Volumes[0].Name)))
		Expect(spec.Containers[0].VolumeMounts).To(BeEmpty())
		Expect(spec.ImagePullSecrets).To(HaveLen(len(secrets)))
		for i, secret := range secrets {
			Expect(spec.ImagePullSecrets[i].Name).To(Equal(secret))
		}
	},
		Entry("by default", "", "carrier-sdk", HaveValue(BeFalse()), "ours"),
		Entry("if the template names its account", "serviceAccount: carrier-sdk, automountServiceAccountToken: true, imagePullSecrets: [{name: ours}], ",
			"carrier-sdk", HaveValue(BeFalse()), "ours"),
		Entry("from us if the template names another, whose pull secrets still apply", "serviceAccountName: game, ", "game", BeNil()),
		Entry("and adds to the template's pull secrets", "serviceAccountName: game, imagePullSecrets: [{name: theirs}], ", "game", BeNil(), "theirs", "ours"),
	)

	It("does not inherit root", func() {
		Expect(inject(serverOf("securityContext: {runAsUser: 0}, " + game(""))).InitContainers[0].SecurityContext.RunAsUser).To(HaveValue(BeEquivalentTo(65532)))
	})

	It("is left out when disabled", func() {
		server := serverOf("hostNetwork: true, " + game(""))
		server.Spec.SDKServer = &v1alpha1.SDKServer{Disabled: true}
		Expect(*inject(server)).To(Equal(pod.Build(server, nil).Spec))
	})

	It("gives way to the template's own, which gets the token", func() {
		spec := inject(serverOf("hostNetwork: true, containers: [{name: server}, {name: " + name + "}]"))
		Expect(spec.InitContainers).To(BeEmpty())
		Expect(spec.Containers).To(HaveExactElements(HaveField("VolumeMounts", BeEmpty()), HaveField("VolumeMounts", HaveLen(1))))
		Expect(spec.Containers).To(HaveEach(HaveField("Ports", BeEmpty())))
	})

	It("cannot be reshaped in place", func() {
		from := &v1alpha1.GameServerTemplateSpec{Spec: serverOf(game("")).Spec}
		to := &v1alpha1.GameServerTemplateSpec{Spec: serverOf("containers: [{name: server, image: v2}]").Spec}
		to.Annotations = map[string]string{v1alpha1.SidecarCPUAnnotation: "1"}
		Expect(pod.Obstacle(from, to)).To(ContainSubstring("sdkserver-cpu cannot change in place"))
	})
})
