package placement_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/service"
)

const (
	gamePort   = "ports: [{name: game, containerPort: 7654}]"
	onNodePort = "service: {type: NodePort}, " + gamePort
	onBalancer = "service: {}, " + gamePort
)

// balance plays the balancer's controller for the server "duel".
func balance(ingress string) {
	GinkgoHelper()
	patchStatus(await[corev1.Service]("duel"), `{"loadBalancer":{"ingress":[`+ingress+`]}}`)
}

func beAt(address string) OmegaMatcher { return WithTransform(agones.Address, Equal(address)) }

func expectNoService(name string) {
	GinkgoHelper()
	Eventually(func() error { _, err := current[corev1.Service](name)(); return err }).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
}

var _ = Describe("A server's Service", func() {
	It("offers node ports at the node's address, for one more write", func() {
		apply("GameServer", "5v5.eu", spec(`service: {type: NodePort}, ports: [{name: game, containerPort: 7654, protocol: TCPUDP},
			{name: voice, containerPortRange: {minPort: 8000, maxPort: 8001}}]`, ""))
		server := await[v1alpha1.GameServer]("5v5.eu", beReady())
		made, pod := await[corev1.Service](service.Name("5v5.eu")), await[corev1.Pod]("5v5.eu")
		Expect(agones.Address(server)).To(HavePrefix("203.0.113."))
		Expect(agones.Ports(server)).To(Equal([]agones.Port{
			{Name: "game-tcp", Port: made.Spec.Ports[0].NodePort}, {Name: "voice", Port: made.Spec.Ports[2].NodePort},
			{Name: "voice", Port: made.Spec.Ports[3].NodePort}, {Name: "game-udp", Port: made.Spec.Ports[1].NodePort},
		}))
		Expect(made.Spec).To(And(HaveField("PublishNotReadyAddresses", true), HaveField("ExternalTrafficPolicy", corev1.ServiceExternalTrafficPolicyLocal)))
		Expect(made.Spec.Selector).To(HaveKeyWithValue(v1alpha1.GameServerLabel, "5v5.eu"))
		Expect(labels.SelectorFromSet(made.Spec.Selector).Matches(labels.Set(pod.Labels))).To(BeTrue())
		Expect(pod.Spec.EnableServiceLinks).To(HaveValue(BeFalse()))
		Consistently(serviceRequests).Should(HaveExactElements(HavePrefix("GET"), HavePrefix("POST")))
	})

	It("costs a server without one nothing", func() {
		apply("GameServer", "duel", spec(gamePort, ""))
		server := await[v1alpha1.GameServer]("duel", beReady())
		Expect(server.Status.Condition(v1alpha1.GameServerServiceReady)).To(BeNil())
		Expect(await[corev1.Pod]("duel").Spec.EnableServiceLinks).To(HaveValue(BeTrue()))
		Expect(serviceRequests()).To(BeEmpty())
	})

	It("holds the server back until the balancer has an address, and follows that beside other entries", func() {
		apply("GameServer", "duel", spec(`ports: [{name: game, containerPort: 7654}, {name: admin, portPolicy: Dynamic}],
			service: {annotations: {example.com/tier: edge}, labels: {team: red}, externalTrafficPolicy: Cluster,
			loadBalancerClass: example.com/edge, loadBalancerSourceRanges: [192.0.2.0/24], allocateLoadBalancerNodePorts: false}`, ""))
		made := await[corev1.Service]("duel")
		Expect(made.Annotations).To(Equal(map[string]string{"example.com/tier": "edge"}))
		Expect(made.Labels).To(HaveKeyWithValue("team", "red"))
		Expect(made.Spec).To(And(HaveField("Type", corev1.ServiceTypeLoadBalancer), HaveField("LoadBalancerClass", HaveValue(Equal("example.com/edge"))),
			HaveField("ExternalTrafficPolicy", corev1.ServiceExternalTrafficPolicyCluster), HaveField("LoadBalancerSourceRanges", ConsistOf("192.0.2.0/24")),
			HaveField("Ports", HaveExactElements(HaveField("NodePort", BeZero())))))
		server := await[v1alpha1.GameServer]("duel", haveCondition("PodReady", "True", ""), haveCondition("ServiceReady", "False", "to get an address"))
		Expect(server).To(And(Not(beReady()), beAt("")))

		// Another controller offers the very same port elsewhere.
		kubectl("patch", "gs/duel", "--subresource=status", "--type=json", `--patch=[{"op":"add","path":"/status/loadBalancerStatus/ingress/-",
			"value":{"ip":"198.51.100.9","ports":[{"name":"game","containerPort":7654,"externalPort":7654}]}}]`)
		others := await[v1alpha1.GameServer]("duel").Status.LoadBalancerStatus.Ingress
		Expect(others).To(HaveLen(2))

		balance(`{"hostname":"duel.example.com"}`)
		server = await[v1alpha1.GameServer]("duel", beReady(), beAt("duel.example.com"))
		Expect(server.Status.LoadBalancerStatus.Domain).To(Equal("duel.example.com"))
		Expect(agones.Ports(server)).To(Equal([]agones.Port{{Name: "game", Port: 7654}}))
		Expect(agones.Addresses(server)).NotTo(ContainElement(corev1.NodeAddress{Type: corev1.NodeExternalIP, Address: "duel.example.com"}))

		balance(`{"ip":"192.0.2.7"}`)
		server = await[v1alpha1.GameServer]("duel", beReady(), beAt("192.0.2.7"))
		Expect(server.Status.LoadBalancerStatus.Domain).To(BeEmpty())
		Expect(server.Status.LoadBalancerStatus.Ingress[1:]).To(Equal(others))

		balance("")
		server = await[v1alpha1.GameServer]("duel", haveCondition("Ready", "False", ""))
		Expect(server.Status.LoadBalancerStatus.Ingress).To(Equal(others))
	})

	It("claims its ports on the node under hostNetwork", func() {
		apply("GameServer", "duel", spec(onNodePort, "hostNetwork: true, enableServiceLinks: true"))
		await[v1alpha1.GameServer]("duel", beReady(), HaveField("Status.LoadBalancerStatus.Ingress", HaveLen(1)))
		pod := await[corev1.Pod]("duel")
		Expect(pod.Spec.Containers[0].Ports).To(ConsistOf(corev1.ContainerPort{Name: "game", ContainerPort: 7654, HostPort: 7654, Protocol: corev1.ProtocolUDP}))
		Expect(pod.Spec.EnableServiceLinks).To(HaveValue(BeTrue()))
	})

	It("comes back on the same node port when it is deleted, and gets its labels back", func() {
		apply("GameServer", "duel", spec(onNodePort, ""))
		await[v1alpha1.GameServer]("duel", beReady())
		first := await[corev1.Service]("duel")
		Expect(cluster.Client.Delete(ctx, first)).To(Succeed())
		second := await[corev1.Service]("duel", HaveField("UID", Not(Equal(first.UID))))
		Expect(second.Spec.Ports).To(Equal(first.Spec.Ports))
		await[v1alpha1.GameServer]("duel", beReady())

		kubectl("label", "service/duel", v1alpha1.RoleLabel+"-", v1alpha1.GameServerLabel+"-")
		await[corev1.Service]("duel", HaveField("UID", second.UID), HaveField("Labels", second.Labels))
	})

	It("waits for a balancer that is being taken down, and makes another", func() {
		apply("GameServer", "duel", spec(onBalancer, ""))
		balance(`{"ip":"192.0.2.7"}`)
		await[v1alpha1.GameServer]("duel", beReady())
		kubectl("patch", "service/duel", `--patch={"metadata":{"finalizers":["example.com/cleanup"]}}`)
		kubectl("delete", "service/duel", "--wait=false")
		await[v1alpha1.GameServer]("duel", Not(beReady()), haveCondition("ServiceReady", "False", "is being deleted"))
		kubectl("patch", "service/duel", `--patch={"metadata":{"finalizers":null}}`)
		await[corev1.Service]("duel", HaveField("DeletionTimestamp", BeNil()))
		balance(`{"ip":"192.0.2.8"}`)
		await[v1alpha1.GameServer]("duel", beReady(), beAt("192.0.2.8"))
	})

	It("goes with its server, or when that ends", func() {
		for _, name := range []string{"1-deleted", "ended"} {
			apply("GameServer", name, spec(onNodePort, ""))
			await[v1alpha1.GameServer](name, beReady())
		}
		// By then the look that follows a Service's creation is over.
		Consistently(current[corev1.Service](service.Name("1-deleted")), "1500ms").ShouldNot(BeNil())
		kubectl("delete", "gs/1-deleted", "pod/ended", "--wait=false")
		expectNoService(service.Name("1-deleted"))
		expectNoService("ended")
	})

	It("never touches, or caches, someone else's of the same name", func() {
		kubectl("create", "service", "nodeport", "duel", "--tcp=80")
		theirs := await[corev1.Service]("duel")
		for range 2 {
			kubectl("delete", "gs/duel", "--ignore-not-found")
			apply("GameServer", "duel", spec(onNodePort, ""))
			await[v1alpha1.GameServer]("duel", haveCondition("PodReady", "True", ""), haveCondition("ServiceReady", "False", "is taken"), Not(beReady()))
		}
		Expect(current[corev1.Service]("duel")()).To(Equal(theirs))
		Expect(serviceRequests()).To(HaveEach(HavePrefix("GET")))
		Expect(cached.Get(ctx, client.ObjectKeyFromObject(theirs), &corev1.Service{})).To(MatchError(apierrors.IsNotFound, "IsNotFound"))

		Expect(cluster.Client.Delete(ctx, theirs)).To(Succeed())
		await[v1alpha1.GameServer]("duel", beReady())
	})

	It("tells the Squad of a refusal, and recovers", func() {
		kubectl("create", "quota", "none", "--hard=services.nodeports=0")
		patchStatus(await[corev1.ResourceQuota]("none"), `{"hard":{"services.nodeports":"0"},"used":{"services.nodeports":"0"}}`)
		Eventually(func() error {
			_, err := cluster.Kubectl(ctx, "--namespace", namespace, "create", "service", "nodeport", "trial", "--tcp=80", "--dry-run=server")
			return err
		}).Should(MatchError(ContainSubstring("exceeded quota")))

		apply("Squad", "arena", fleet(1, spec(onNodePort, "")))
		refused := haveCondition("ReplicaFailure", "True", "exceeded quota")
		await[v1alpha1.Squad]("arena", refused)
		server := await[v1alpha1.GameServer](firstPod().Name, haveCondition("PodReady", "True", ""))
		Consistently(current[v1alpha1.GameServer](server.Name), "2s").Should(HaveField("Status", server.Status))
		kubectl("delete", "quota/none")
		await[v1alpha1.Squad]("arena", beReady(), Not(refused))
	})

	It("outlasts an in-place update", func() {
		apply("Squad", "arena", fmt.Sprintf("{replicas: 1, strategy: {type: InplaceUpdate, inplaceUpdate: {threshold: 1}}, template: {spec: %s}}", spec(onNodePort, "")))
		name := firstPod().Name
		before, made := await[v1alpha1.GameServer](name, beReady()), await[corev1.Service](name)
		kubectl("patch", "squad/arena", "--type=json", `--patch=[{"op":"replace","path":"/spec/template/spec/template/spec/containers/0/image","value":"game:v2"},
			{"op":"replace","path":"/spec/strategy/inplaceUpdate/threshold","value":1}]`)
		after := await[v1alpha1.GameServer](name, HaveField("Status.TemplateHash", Not(Equal(before.Status.TemplateHash))), beReady())
		Expect(after.Status.LoadBalancerStatus).To(Equal(before.Status.LoadBalancerStatus))
		Expect(current[corev1.Service](name)()).To(Equal(made))
		Expect(labels.SelectorFromSet(made.Spec.Selector).Matches(labels.Set(await[corev1.Pod](name).Labels))).To(BeTrue())
	})

	It("is fixed for a server's life, and may have 100 ports", func() {
		const most = "ports: [{containerPortRange: {minPort: 1, maxPort: 100}, protocol: TCPUDP}, {containerPort: 200, portPolicy: Dynamic}]"
		apply("GameServer", "duel", spec("service: {type: NodePort, labels: {}}, "+most, ""))
		await[v1alpha1.GameServer]("duel", beReady())
		apply("GameServer", "duel", spec("service: {type: NodePort}, "+most, ""))
		for _, changed := range []string{"", "service: {type: LoadBalancer}, ", "service: {type: NodePort, annotations: {a: b}}, "} {
			Expect(tryApply("GameServer", "duel", spec(changed+most, ""))).To(MatchError(ContainSubstring("service cannot be changed")))
		}
	})

	DescribeTable("is refused at apply time",
		func(fields, message string) {
			Expect(tryApply("Squad", "arena", fleet(1, spec(fields, "")))).To(MatchError(ContainSubstring(message)))
		},
		Entry("without ports", "service: {}", "needs a port"),
		Entry("with host ports alone", "service: {}, ports: [{hostPort: 7}, {portPolicy: Dynamic}]", "needs a port"),
		Entry("with a host port of its own", "service: {}, ports: [{hostPort: 7, portPolicy: LoadBalancer}]", "takes no hostPort"),
		Entry("with 101 ports", "service: {}, ports: [{containerPortRange: {minPort: 1, maxPort: 100}}, {containerPort: 200}]", "at most 100 ports"),
		Entry("as ClusterIP", "service: {type: ClusterIP}, "+gamePort, "Unsupported value"),
		Entry("as NodePort with a balancer's field", "service: {type: NodePort, loadBalancerClass: a}, "+gamePort, "need type LoadBalancer"),
		Entry("with a bad class", "service: {loadBalancerClass: a b}, "+gamePort, "qualified name"),
		Entry("with a bad range", "service: {loadBalancerSourceRanges: [192.0.2.1]}, "+gamePort, "must be a CIDR"),
		Entry("with a bad annotation", "service: {annotations: {a b: c}}, "+gamePort, "qualified name"),
		Entry("with a bad label", "service: {labels: {a: b c}}, "+gamePort, "should match"),
	)
})
