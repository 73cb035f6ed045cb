package service_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
	"github.com/squadron-dev/squadron/internal/service"
)

func TestService(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Service")
}

func parse[T any](text string) (value T) {
	GinkgoHelper()
	Expect(yaml.UnmarshalStrict([]byte(text), &value)).To(Succeed())
	return value
}

type (
	entries = []v1alpha1.LoadBalancerIngress
	status  = *v1alpha1.LoadBalancerStatus
)

func serverWith(kind, ports string) *v1alpha1.GameServer {
	return parse[*v1alpha1.GameServer]("{metadata: {name: duel}, spec: {service: {type: " + kind + "}, ports: " + ports + "}}")
}

var _ = Describe("A server's Service", func() {
	It("has a valid name of its own, whatever the server's", func() {
		Expect(service.Name("arena-x7k2p")).To(Equal("arena-x7k2p"))
		long := strings.Repeat("9", 62)
		taken := map[string]bool{}
		for _, server := range []string{"5v5", "a.b", "a-b", "a.b-c", "a-b.c", long + "a", long + "b"} {
			name := service.Name(server)
			Expect(validation.IsDNS1035Label(name)).To(BeEmpty())
			Expect(taken).NotTo(HaveKey(name))
			taken[name] = true
		}
	})

	It("lists each port once, and no host port", func() {
		built := service.Build(serverWith("NodePort", `[{name: A_b, containerPort: 7, protocol: TCPUDP},
			{containerPortRange: {minPort: 7, maxPort: 8}}, {containerPort: 9, portPolicy: Dynamic}, {hostPort: 10}]`))
		Expect(built.Spec.Ports).To(Equal(parse[[]corev1.ServicePort](`[{name: tcp-7, protocol: TCP, port: 7, targetPort: 7},
			{name: udp-7, protocol: UDP, port: 7, targetPort: 7}, {name: udp-8, protocol: UDP, port: 8, targetPort: 8}]`)))
	})

	DescribeTable("offers",
		func(kind, declared string, nodePorts []int32, offered string) {
			server := serverWith(kind, declared)
			built := service.Build(server)
			built.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: "192.0.2.1"}}
			for i, port := range nodePorts {
				built.Spec.Ports[i].NodePort = port
			}
			Expect(service.Entries(&server.Spec, built, "192.0.2.2")).To(HaveExactElements(HaveField("Ports", parse[[]v1alpha1.LoadBalancerPort](offered))))
		},
		Entry("a balancer's range as one", "LoadBalancer", "[{name: v, protocol: TCPUDP, containerPortRange: {minPort: 7, maxPort: 8}}]", nil,
			"[{name: v, protocol: TCPUDP, containerPortRange: {minPort: 7, maxPort: 8}, externalPortRange: {minPort: 7, maxPort: 8}}]"),
		Entry("node ports one by one", "NodePort", "[{name: v, containerPortRange: {minPort: 7, maxPort: 8}}]", []int32{30009, 30002},
			"[{name: v, protocol: UDP, containerPort: 7, externalPort: 30009}, {name: v, protocol: UDP, containerPort: 8, externalPort: 30002}]"),
		Entry("two protocols apart, if their node ports differ", "NodePort", "[{protocol: TCPUDP, containerPort: 7}]", []int32{30001, 30002},
			"[{protocol: TCP, containerPort: 7, externalPort: 30001}, {protocol: UDP, containerPort: 7, externalPort: 30002}]"),
	)

	It("says why it cannot serve a port", func() {
		server := serverWith("LoadBalancer", "[{containerPort: 7}]")
		built := service.Build(server)
		built.Status = parse[corev1.ServiceStatus]("loadBalancer: {ingress: [{ip: 192.0.2.1, ports: [{port: 7, protocol: UDP, error: NoUDP}]}]}")
		Expect(service.Entries(&server.Spec, built, "")).Error().To(MatchError(ContainSubstring("7/UDP: NoUDP")))
		built.Spec.Ports = nil
		Expect(service.Entries(&server.Spec, built, "")).Error().To(MatchError(ContainSubstring("7/UDP is not open")))
	})

	DescribeTable("is published",
		func(before, own, after string) {
			next := service.Publish(parse[status](before), parse[entries](own))
			Expect(next).To(BeComparableTo(parse[status](after)))
			Expect(service.Publish(next, parse[entries](own))).To(Equal(next))
		},
		Entry("not at all without an address", "null", "[]", "null"),
		Entry("first", "{ingress: [{ip: other}]}", "[{ip: a, service: s}]", "{ingress: [{ip: a, service: s}, {ip: other}]}"),
		Entry("where it was", "{ingress: [{ip: other}, {ip: a, service: s}]}", "[{ip: b, service: s}]", "{ingress: [{ip: other}, {ip: b, service: s}]}"),
		Entry("once, after a client has dropped its mark", "{ingress: [{ip: a}]}", "[{ip: a, service: s}]", "{ingress: [{ip: a, service: s}]}"),
		Entry("with its new name", "{domain: a, ingress: [{ip: a, hostname: a, service: s}]}", "[{ip: b, hostname: b, service: s}]",
			"{domain: b, ingress: [{ip: b, hostname: b, service: s}]}"),
		Entry("beside another's domain", "{domain: other}", "[{ip: a, hostname: a, service: s}]", "{domain: other, ingress: [{ip: a, hostname: a, service: s}]}"),
		Entry("no longer, once it is lost", "{domain: a, ingress: [{ip: a, hostname: a, service: s}, {ip: other}]}", "[]", "{ingress: [{ip: other}]}"),
	)

	It("stays ahead of host ports that are published later", func() {
		server := serverWith("LoadBalancer", "[{containerPort: 7}, {hostPort: 9}]")
		next := ports.Publish(parse[status]("{ingress: [{ip: a, service: s}, {ip: other}]}"), &server.Spec, []ports.Mapping{{Index: 1, Host: 9, Len: 1}}, "node")
		Expect(next.Ingress).To(HaveExactElements(HaveField("IP", "a"), HaveField("IP", "node"), HaveField("IP", "other")))
	})
})
