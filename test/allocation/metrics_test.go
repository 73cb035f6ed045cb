package allocation_test

import (
	"fmt"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = It("A standby counts its own callers, under no name of their choosing, and leaves the fleet to the leader", func() {
	metrics := func() map[string]float64 { return must(localcluster.Scrape(ctx, standbyMetrics)) }
	const requests, waiting = "squadron_allocation_requests_total", "squadron_allocation_waiting_callers"
	inSquad := func(code string) string {
		return fmt.Sprintf(`%s{code=%q,namespace=%q,squad="arena"}`, requests, code, namespace)
	}
	inNone := func(code string) string { return fmt.Sprintf(`%s{code=%q,namespace="",squad=""}`, requests, code) }
	newSquad("arena", 1)
	Eventually(metrics).Should(And(HaveKeyWithValue(inSquad("OK"), 0.0), HaveKeyWithValue(waiting, 0.0)))
	before := metrics()

	busy := standby.take(inArena)
	Expect(standby.ask(inArena).Code).To(Equal(http.StatusTooManyRequests))
	Expect(standby.ask(`"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":"made-up"}}]`).Code).To(Equal(http.StatusTooManyRequests))
	Expect(standby.ask(`{"namespace":"made-up"}`, "Authorization: ").Code).To(Equal(http.StatusUnauthorized))
	call := standby.begin(ctx, inArena, waitLong)
	Eventually(metrics).Should(HaveKeyWithValue(waiting, 1.0))
	free(busy)
	Eventually(call).Should(Receive(beServed()))

	after := metrics()
	for series, more := range map[string]float64{
		inSquad("OK"): 2, inSquad("ResourceExhausted"): 1, inNone("ResourceExhausted"): 1, inNone("Unauthenticated"): 1, waiting: 0,
		`squadron_allocation_duration_seconds_count{wait="false"}`: 3, `squadron_allocation_duration_seconds_count{wait="true"}`: 1,
		fmt.Sprintf(`squadron_server_time_to_ready_seconds_count{namespace=%q,squad="arena"}`, namespace): 0,
	} {
		Expect(after).To(HaveKeyWithValue(series, before[series]+more))
	}
	Expect(after).To(HaveKeyWithValue("squadron_leader", 0.0))
	Expect(after).NotTo(HaveKey(MatchRegexp(`made-up|^squadron_(servers|host_ports|rollout)`)))
})
