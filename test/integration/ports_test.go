package integration_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// hostPortsTo narrows the range of Dynamic ports, which then starts at 9000.
func hostPortsTo(last int32) func(*manager.Options) {
	return func(o *manager.Options) { o.HostPorts = v1alpha1.PortRange{MinPort: 9000, MaxPort: last} }
}

func ingressOf(server *v1alpha1.GameServer) []v1alpha1.LoadBalancerIngress {
	if server.Status.LoadBalancerStatus == nil {
		return nil
	}
	return server.Status.LoadBalancerStatus.Ingress
}

func externalPort(server *v1alpha1.GameServer) int {
	return int(*ingressOf(server)[0].Ports[0].ExternalPort)
}

// published lists a server's ports as "name external>container/protocol".
func published(server *v1alpha1.GameServer) (lines []string) {
	span := func(one *int32, many *v1alpha1.PortRange) string {
		if one != nil {
			return fmt.Sprint(*one)
		}
		return fmt.Sprintf("%d-%d", many.MinPort, many.MaxPort)
	}
	for _, entry := range ingressOf(server) {
		for _, p := range entry.Ports {
			lines = append(lines, fmt.Sprintf("%s %s>%s/%s", p.Name,
				span(p.ExternalPort, p.ExternalPortRange), span(p.ContainerPort, p.ContainerPortRange), p.Protocol))
		}
	}
	return lines
}

// opened lists the ports of a server's Pod as "host>container/protocol".
func opened(server *v1alpha1.GameServer) []string {
	return each(podOf(server)().Spec.Containers[0].Ports, func(p corev1.ContainerPort) string {
		return fmt.Sprintf("%d>%d/%s", p.HostPort, p.ContainerPort, p.Protocol)
	})
}

var _ = Describe("Ports", func() {
	const everyKind = `[
{name: fixed, containerPort: 7000, hostPort: 7100},
{name: fixed-run, portPolicy: Static, protocol: TCP, containerPortRange: {minPort: 7010, maxPort: 7011}, hostPortRange: {minPort: 7110, maxPort: 7111}},
{name: balanced, containerPort: 7020},
{name: both, portPolicy: Dynamic, containerPort: 7030, protocol: TCPUDP},
{name: voice, portPolicy: Dynamic, containerPortRange: {minPort: 7040, maxPort: 7041}},
{name: video, portPolicy: Dynamic, containerPortRange: {minPort: 7050, maxPort: 7051}}]`

	It("of every policy work side by side", func() {
		restartManager(hostPortsTo(9004))
		server := startFleet(1, withPorts(everyKind))[0]
		Expect(published(server)).To(ConsistOf("fixed 7100>7000/UDP", "fixed-run 7110-7111>7010-7011/TCP",
			"both 9000>7030/TCPUDP", "voice 9001-9002>7040-7041/UDP", "video 9003-9004>7050-7051/UDP"))
		Expect(opened(server)).To(ConsistOf("7100>7000/UDP", "7110>7010/TCP", "7111>7011/TCP", "9000>7030/TCP", "9000>7030/UDP",
			"9001>7040/UDP", "9002>7041/UDP", "9003>7050/UDP", "9004>7051/UDP"))
		Expect(podOf(server)().Spec.Containers[0].Env).To(ContainElements(
			corev1.EnvVar{Name: "SQUADRON_PORT_BOTH", Value: "7030"}, corev1.EnvVar{Name: "SQUADRON_HOST_PORT_BOTH", Value: "9000"}))
	})

	It("of every policy work under hostNetwork, where the game listens on the host's", func() {
		restartManager(hostPortsTo(9008)) // the sidecar takes the last four
		server := start(newServer("solo", withPorts(everyKind), withPod("hostNetwork: true")))
		Expect(published(server)).To(ConsistOf("fixed 7100>7100/UDP", "fixed-run 7110-7111>7110-7111/TCP",
			"both 9000>9000/TCPUDP", "voice 9001-9002>9001-9002/UDP", "video 9003-9004>9003-9004/UDP"))
		Expect(podOf(server)().Spec.Containers[0].Env).To(ContainElement(corev1.EnvVar{Name: "SQUADRON_PORT_BOTH", Value: "9000"}))
	})

	It("differ from server to server, avoid Static ones, and outlast a restart of the manager", func() {
		restartManager(hostPortsTo(9005))
		start(newServer("fixed", withPorts("[{containerPort: 7777, hostPort: 9001}]")))
		startFleet(2, dynamicPort)
		restartManager(hostPortsTo(9005))
		scale(5)
		Eventually(theSquad).Should(beReady())
		Expect(each(servers(), externalPort)).To(ConsistOf(9000, 9001, 9002, 9003, 9004, 9005))
	})

	It("serve once on each node when the range is small", func() {
		restartManager(hostPortsTo(9000))
		Expect(each(startFleet(3, dynamicPort), externalPort)).To(ConsistOf(9000, 9000, 9000))
	})

	It("that have run out are named on the Squad, which recovers whichever of them come free", func() {
		restartManager(hostPortsTo(9001))
		others := make([]*v1alpha1.GameServer, 6)
		for i := range others {
			others[i] = start(newServer(fmt.Sprint("other-", i), dynamicPort))
		}
		create(newSquad(1, dynamicPort))
		Eventually(theSquad).Should(report("Ready=False", "free ports"))
		waiting := serversThat(func(s *v1alpha1.GameServer) bool { return !s.IsReady() })()[0]
		stays(current(waiting)).ShouldNot(beGone())
		wanted := podOf(waiting)().Spec.Containers[0].Ports[0].HostPort
		remove(others[slices.IndexFunc(others, func(s *v1alpha1.GameServer) bool { return externalPort(s) != int(wanted) })])
		Eventually(theSquad).Should(beReady())
	})

	It("do not leak from servers that fail, or that are applied again", func() {
		restartManager(hostPortsTo(9001))
		behave(v2, localcluster.Behavior{Crashes: true})
		kept := externalPort(start(newServer("keeper", dynamicPort)))
		for _, name := range []string{"first", "second", "second", "third"} {
			server := create(newServer(name, dynamicPort, noRestarts, withImage(v2)))
			Eventually(current(server)).Should(haveState(v1alpha1.GameServerFailed))
			Expect(externalPort(current(server)())).NotTo(Equal(kept))
			remove(server)
			Eventually(podOf(server)).Should(beGone())
			catchUp()
		}
	})

	It("stay taken while a deleted server's Pod still runs", func() {
		restartManager(hostPortsTo(9001))
		behave(v2, localcluster.Behavior{Linger: forever})
		leaving := start(newServer("leaving", dynamicPort, withImage(v2), patientPod))
		passing := start(newServer("passing", dynamicPort))
		remove(leaving)
		remove(passing)
		Eventually(podOf(passing)).Should(beGone())
		catchUp()
		Expect(externalPort(start(newServer("next", dynamicPort)))).To(Equal(externalPort(passing)))
	})

	It("that the manager's range cannot hold are reported", func() {
		restartManager(hostPortsTo(9001))
		create(newSquad(1, withPorts("[{portPolicy: Dynamic, containerPortRange: {minPort: 7000, maxPort: 7002}}]")))
		Eventually(theSquad).Should(report("ReplicaFailure=True", "spec.ports[0]", "9000-9001"))
	})

	It("are published at the node's external address, else its internal one, and follow a change", func() {
		server := start(newServer("solo", dynamicPort))
		node := current(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: server.Status.NodeName}})()
		setAddresses := func(addresses ...corev1.NodeAddress) {
			editStatus(node, func(n *corev1.Node) { n.Status.Addresses = addresses })
		}
		DeferCleanup(func() { setAddresses(node.Status.Addresses...) })
		beAt := func(ip string) OmegaMatcher { return WithTransform(ingressOf, ConsistOf(HaveField("IP", ip))) }
		internal := corev1.NodeAddress{Type: corev1.NodeInternalIP, Address: "192.0.2.1"}

		setAddresses(internal, corev1.NodeAddress{Type: corev1.NodeExternalIP, Address: "198.51.100.7"})
		Eventually(current(server)).Should(beAt("198.51.100.7"))
		setAddresses(internal)
		Eventually(current(server)).Should(beAt(internal.Address))
	})

	DescribeTable("of a load balancer are its controller's to publish, and gate the server", func(ports string, own ...string) {
		server := create(newServer("solo", withPorts(ports), withMeta("annotations: {carrier.ocgi.dev/external-network-type: lb}")))
		Eventually(current(server)).Should(And(report("PodReady=True"), Not(beReady())))
		Expect(opened(server)).To(HaveLen(len(own)))

		editStatus(server, func(s *v1alpha1.GameServer) {
			overlay(&s.Status, `loadBalancerStatus: {domain: lb.example.com, ingress: [{ip: 192.0.2.9, ports: [{name: web, containerPort: 80, externalPort: 443}]}]}`)
		})
		vouch(server, v1alpha1.LoadBalancerReadyGate)
		Eventually(current(server)).Should(And(beReady(), HaveField("Status.LoadBalancerStatus.Domain", "lb.example.com"),
			WithTransform(published, ConsistOf(slices.Concat(own, []string{"web 443>80/UDP"})))))
	},
		Entry("alone", "[{name: web, containerPort: 80}]"),
		Entry("beside a host port", "[{name: web, containerPort: 80}, {name: game, containerPort: 7777, hostPort: 7777}]", "game 7777>7777/UDP"),
	)
})
