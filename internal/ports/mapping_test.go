package ports_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

var _ = Describe("Publishing", func() {
	status := parse[*v1alpha1.LoadBalancerStatus]
	const (
		theirs = "{ip: lb, ports: [{externalPort: 443}]}"
		ours   = `ports: [{name: game, containerPort: 7, externalPort: 100, protocol: UDP},
{name: web, containerPortRange: {minPort: 20, maxPort: 22}, externalPortRange: {minPort: 200, maxPort: 202}, protocol: TCP}]`
	)
	var spec v1alpha1.GameServerSpec
	mappings := []ports.Mapping{run(1, 100, 1), run(2, 200, 3)}
	BeforeEach(func() {
		spec = v1alpha1.GameServerSpec{Ports: entries(`[{name: balanced, containerPort: 443}, {name: game, portPolicy: Dynamic, containerPort: 7},
{name: web, portPolicy: Dynamic, protocol: TCP, containerPortRange: {minPort: 20, maxPort: 22}}]`)}
	})

	DescribeTable("leaves its input as it was, and", func(before, address, after string) {
		given := status(before)
		Expect(ports.Publish(given, &spec, mappings, address)).To(BeComparableTo(status(after)))
		Expect(given).To(Equal(status(before)))
	},
		Entry("waits for an address", "null", "", "null"),
		Entry("makes one entry", "null", "node", "ingress: [{ip: node, "+ours+"}]"),
		Entry("puts it before those of others", "{domain: d, ingress: ["+theirs+"]}", "node", "{domain: d, ingress: [{ip: node, "+ours+"}, "+theirs+"]}"),
		Entry("follows the address", "ingress: ["+theirs+", {ip: old, "+ours+"}]", "node", "ingress: ["+theirs+", {ip: node, "+ours+"}]"),
	)

	It("ignores a mapping of no entry", func() {
		Expect(ports.Publish(nil, &spec, []ports.Mapping{run(-1, 1, 1), run(3, 1, 1)}, "node")).To(BeNil())
	})

	DescribeTable("tells where the game listens", func(hostNetwork bool, declared, listening int) {
		spec.Template.Spec.HostNetwork = hostNetwork
		server := &v1alpha1.GameServer{Spec: spec}
		server.Status.LoadBalancerStatus = ports.Publish(status("ingress: ["+theirs+"]"), &spec, mappings, "node")
		Expect(ports.Listening(server, int32(declared))).To(BeEquivalentTo(listening))
	},
		Entry("on the Pod's network", false, 21, 21),
		Entry("on the host's", true, 21, 201),
		Entry("on a port that is mapped only for UDP", true, 7, 7),
		Entry("on a port that is not mapped", true, 443, 443),
	)
})
