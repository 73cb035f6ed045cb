package autoscaling_test

import (
	"io"
	"net/http"
	"regexp"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// A mock is one fleet's webhook. With an empty reply it never answers.
type mock struct {
	reply, request atomic.Value
	calls          atomic.Int32
}

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	m.request.Store(regexp.MustCompile(`"uid":"[-0-9a-f]{36}"`).ReplaceAllString(string(body), `"uid":"some"`))
	m.calls.Add(1)
	if reply := m.reply.Load().(string); reply != "" {
		_, _ = io.WriteString(w, reply)
		return
	}
	<-r.Context().Done()
}

func withWebhook(reply, timeout string) (fleet, *mock) {
	GinkgoHelper()
	f, m := newFleet().withSquad(0, "game:v1"), &mock{}
	m.reply.Store(reply)
	webhooks.Handle("POST sizer."+f.Namespace+".svc/scale", m)
	DeferCleanup(func() { kubectl("delete", "sqa", "--all", "-n", f.Namespace) })
	return f.withAutoscaler(`scaleInDelaySeconds: 0, policies: [{name: warm, buffer: {size: 1}}, {name: ours, webhook:
		{service: {name: sizer, namespace: ` + f.Namespace + `, path: scale}, periodSeconds: 1, timeoutSeconds: ` + timeout + `}}]`), m
}

var _ = Describe("A webhook", func() {
	const three = `{"response":{"uid":"any","scale":true,"replicas":3}}`

	It("is asked in Agones' protocol and obeyed, at no cost in writes, until its autoscaler goes", func() {
		f, m := withWebhook(three, "30")
		f.allocate(4)
		Eventually(m.request.Load).Should(MatchJSON(`{"response": null, "request": {"uid": "some", "name": "arena", "namespace": "` + f.Namespace + `", "status": {
			"replicas": 3, "readyReplicas": 2, "reservedReplicas": 0, "allocatedReplicas": 1,
			"counters": {"rooms": {"count": 4, "capacity": 30, "allocatedCount": 4, "allocatedCapacity": 10}},
			"lists": {"players": {"count": 0, "capacity": 12, "allocatedCount": 0, "allocatedCapacity": 4}}}}}`))
		Expect(f.status().Policy).To(Equal("ours"))
		f.comesToRest()

		kubectl("delete", "sqa", f.Name, "-n", f.Namespace)
		Eventually(func(g Gomega) { g.Consistently(m.calls.Load).Should(Equal(m.calls.Load())) }).Should(Succeed())
	})

	It("that answers {} is reported and holds its Squad's size, while others carry on", func() {
		f, m := withWebhook(three, "30")
		Eventually(f.replicas).Should(Equal(3))
		m.reply.Store("{}")
		Eventually(f.status).Should(hasCondition("Reconciling", "WebhookFailed", "policy ours: the reply has no response"))
		Eventually(autoscaled(warm).replicas).Should(Equal(2))
		Expect(f.replicas()).To(Equal(3))

		m.reply.Store(`{"response":{"scale":true,"replicas":0}}`)
		Eventually(f.replicas).Should(Equal(1))
	})

	It("that hangs does not delay the other policies", func() {
		f, _ := withWebhook("", "60")
		f.allocate(0)
		Eventually(f.replicas).Should(Equal(2))
		Expect(f.status()).To(hasCondition("Reconciling", "AwaitingAnswer", "ours"))
	})

	It("that times out is reported", func() {
		f, _ := withWebhook("", "1")
		Eventually(f.status).Should(hasCondition("Reconciling", "WebhookFailed", "no answer within timeoutSeconds"))
	})

	// The manager's dialer leads only to the mock, whatever the address.
	DescribeTable("that may not be called stalls", func(config, message string) {
		f := autoscaled("policies: [{name: ours, webhook: {" + config + "}}]")
		Eventually(f.status).Should(hasCondition("Stalled", "InvalidWebhook", message))
	},
		Entry("on loopback", `url: "http://localhost/"`, "loopback"),
		Entry("with a caBundle that is no certificate", `url: "https://sizer.example/", caBundle: YWJj`, "caBundle"),
	)
})
