package sidecar_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The schema", func() {
	It("gives health, counters and lists Agones' defaults", func() {
		out, err := apply(manifest("defaults", "", "health: {}, counters: {a: null}, lists: {b: {capacity: null}, c: null}"), "--dry-run=server", "-o", "json")
		Expect(err).NotTo(HaveOccurred())
		Expect(at(out, "spec")).To(And(
			HaveKeyWithValue("health", at(`{"initialDelaySeconds":5,"periodSeconds":5,"failureThreshold":3}`)),
			HaveKeyWithValue("counters", at(`{"a":{"count":0,"capacity":1000}}`)),
			HaveKeyWithValue("lists", at(`{"b":{"capacity":1000},"c":{"capacity":1000}}`)),
		))
	})

	DescribeTable("refuses a spec", func(spec, cause string) {
		Expect(apply(manifest("refused", "", spec), "--dry-run=server")).Error().To(MatchError(ContainSubstring(cause)))
	},
		Entry("with a count above its capacity", "counters: {a: {count: 3, capacity: 2}}", "must not be above its capacity"),
		Entry("with a count that Go cannot hold", "counters: {a: {capacity: 9223372036854775808}}", "counters.a.capacity"),
		Entry("with a long name", "counters: {"+strings.Repeat("a", 254)+": {}}", "1 to 253 characters"),
		Entry("with an overfull list", "lists: {a: {capacity: 1, values: [b, c]}}", "more values than its capacity"),
		Entry("with a value twice", "lists: {a: {values: [b, b]}}", "Duplicate value"),
		Entry("with too large a list", "lists: {a: {capacity: 1001}}", "less than or equal to 1000"),
		Entry("with health and no sidecar", "health: {}, sdkServer: {disabled: true}", "health needs the sidecar"),
		Entry("with one port for gRPC and REST", "sdkServer: {grpcPort: 9358}", "must differ"),
	)

	It("refuses an allocation time that Go cannot decode, which would stall every watch", func(ctx context.Context) {
		Expect(apply(manifest("times", "", ""))).Error().NotTo(HaveOccurred())
		patch := func(time string) (string, error) {
			return cluster.Kubectl(ctx, "patch", "gs", "times", "--subresource=status", "--type=merge", "-p",
				`status: {allocation: {state: Allocated, id: a, time: "`+time+`"}}`)
		}
		Expect(patch("2030-01-01T00:00:00Z")).Error().To(MatchError(ContainSubstring("allocation.time")))
		Expect(patch("2030-01-01T00:00:00.000000Z")).Error().NotTo(HaveOccurred())
	})
})
