package sidecar_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("A server with a Service", func() {
	const manifest = `apiVersion: carrier.ocgi.dev/v1alpha1
kind: GameServer
metadata: {name: duel}
spec: {service: {}, ports: [{name: game, containerPort: 7654}]}
`
	It("needs no balancer without a cluster", func() {
		p := newProcess().start("--local", "--file", writeFile(manifest))
		p.agones.call("POST /ready {}")
		Eventually(func() any { return at(p.agones.call("GET /gameserver"), "status") }).
			Should(And(HaveKeyWithValue("state", "Ready"), HaveKeyWithValue("address", "127.0.0.1")))
	})

	It("shows both SDKs a balancer that has only a name", func() {
		p := newProcess().start("--local", "--file", writeFile(manifest+`status:
  loadBalancerStatus:
    domain: duel.example.com
    ingress: [{ip: duel.example.com, hostname: duel.example.com, service: duel, ports: [{name: game, containerPort: 7654, externalPort: 7654}]}]
`))
		Expect(at(p.carrier.call("GET /gameserver"), "status", "loadBalancerStatus", "ingress")).To(ConsistOf(HaveKeyWithValue("ip", "duel.example.com")))
		Expect(at(p.agones.call("GET /gameserver"), "status")).To(And(
			HaveKeyWithValue("address", "duel.example.com"),
			HaveKeyWithValue("ports", at(`[{"name":"game","port":7654}]`)),
			HaveKeyWithValue("addresses", at(`[{"type":"ExternalDNS","address":"duel.example.com"},{"type":"PodIP","address":"127.0.0.1"}]`)),
		))
	})
})
