package autoscaling_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("The schema", func() {
	It("admits the sample", func() {
		Expect(kubectl("apply", "--dry-run=server", "-f", "config/samples/autoscaler.yaml")).To(ContainSubstring("squadautoscaler"))
	})

	It("fills in defaults", func() {
		f := newFleet().withAutoscaler(`policies: [{name: a, webhook: {url: "http://sizer.example"}, schedule: {cron: "0 1 * * 0", durationSeconds: 60}}]`)
		var a v1alpha1.SquadAutoscaler
		Expect(cluster.Client.Get(ctx, f.ObjectKey, &a)).To(Succeed())
		Expect(a.Spec.ScaleInDelaySeconds).To(HaveValue(BeEquivalentTo(60)))
		Expect(a.Spec.Policies[0]).To(And(HaveField("Webhook.PeriodSeconds", int32(30)), HaveField("Webhook.TimeoutSeconds", int32(15)), HaveField("Schedule.TimeZone", "UTC")))
	})

	DescribeTable("refuses a spec", func(spec, message string) {
		f := newFleet().withAutoscaler("minReplicas: 0")
		Expect(f.apply("SquadAutoscaler", f.Name, spec)).To(MatchError(ContainSubstring(message)))
	},
		Entry("without a maximum", "squadName: arena", "maxReplicas: Required"),
		Entry("with its limits crossed", "squadName: arena, minReplicas: 2, maxReplicas: 1", "may not be above"),
		Entry("with a maximum past a Squad's", "squadName: arena, maxReplicas: 100001", "100000"),
		Entry("for another Squad", "squadName: other, maxReplicas: 1", "cannot be changed"),
	)

	DescribeTable("refuses a policy", func(policy, message string) {
		Expect(newFleet().apply("SquadAutoscaler", "a", "squadName: arena, maxReplicas: 1, policies: [{name: a, "+policy+"}]")).To(MatchError(ContainSubstring(message)))
	},
		Entry("of no kind", "exclusive: true", "exactly one of buffer"),
		Entry("of two kinds", "replicas: 1, buffer: {size: 1}", "exactly one of buffer"),
		Entry("with another's name", "replicas: 1}, {name: a, replicas: 2", "duplicate"),
		Entry("with its limits crossed", "replicas: 1, minReplicas: 2, maxReplicas: 1", "may not be above"),
		Entry("with its capacities crossed", "list: {key: a, size: 1, minCapacity: 2, maxCapacity: 1}", "may not be above"),
		Entry("of 100%", "buffer: {size: 100%}", "0% to 99%"),
		Entry("with a negative buffer", "buffer: {size: -1}", "from 0 to"),
		Entry("with a size past int32", "counter: {key: a, size: 3000000000}", "from 0 to"),
		Entry("with a capacity past int64", "counter: {key: a, size: 1, minCapacity: 1e19}", "minCapacity"),
		Entry("with an empty schedule", "replicas: 1, schedule: {}", "give cron, start or end"),
		Entry("with a cron and no duration", `replicas: 1, schedule: {cron: "* * * * *"}`, "go together"),
		Entry("with a zone in its cron", `replicas: 1, schedule: {cron: "TZ=UTC * * * *", durationSeconds: 1}`, "five fields"),
		Entry("in the manager's own zone", `replicas: 1, schedule: {cron: "* * * * *", durationSeconds: 1, timeZone: Local}`, "name of a time zone"),
		Entry("that ends before it starts", `replicas: 1, schedule: {start: "2030-01-01T00:00:00-05:00", end: "2030-01-01T01:00:00Z"}`, "after start"),
		Entry("with a time that Go cannot read", `replicas: 1, schedule: {start: "2030-01-01t00:00:00z"}`, "start"),
		Entry("with a webhook that is nowhere", "webhook: {}", "exactly one of url"),
		Entry("with a URL of another scheme", `webhook: {url: "ftp://sizer.example"}`, "must start with"),
		Entry("with a port past int32", "webhook: {service: {name: a, namespace: a, port: 3000000000}}", "port"),
		Entry("with a caBundle that is not base64", `webhook: {url: "https://sizer.example", caBundle: "YWJ"}`, "caBundle"),
	)

	DescribeTable("refuses a status that Go could not read", func(status string) {
		Expect(newFleet().withAutoscaler("minReplicas: 0").patchStatus(status)).To(MatchError(apierrors.IsInvalid, "IsInvalid"))
	},
		Entry("callers past int32", `{"waiting":{"a":{"callers":3000000000,"expires":"2030-01-01T00:00:00Z"}}}`),
		Entry("a time in lower case", `{"peaks":[{"replicas":1,"lastNeeded":"2030-01-01t00:00:00z"}]}`),
		Entry("a generation past int64", `{"observedGeneration":9223372036854775808}`),
	)
})
