package probe

import (
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("The wire format", func() {
	drained := outOfService(epoch.In(time.FixedZone("", 8*3600)))
	drained[0].Message, drained[0].Reason = `scale "down"`, v1alpha1.ConstraintRetiring

	DescribeTable("words a request", func(kind string, constraints []v1alpha1.Constraint, updated bool, tail string) {
		server := runningServer()
		server.Spec.Constraints = constraints
		if updated {
			server.Annotations = map[string]string{v1alpha1.InplaceUpdatedAnnotation: "true"}
		}
		Expect(requestFor(kind, server, "u").encode()).To(BeEquivalentTo(
			`{"request":{"uid":"u","name":"arena","namespace":"games",` + tail + `},"response":null}`))
	},
		Entry("to a readiness hook", readiness, nil, false, `"status":"Created"`),
		Entry("after an in-place update", readiness, nil, true, `"status":"InplaceUpdated"`),
		Entry("to a deletable hook, without the constraints", deletable, drained, false, `"status":"Created"`),
		Entry("to a constraint hook", notice, drained, false,
			`"constraints":[{"type":"NotInService","effective":true,"message":"scale \"down\"","timeAdded":"2021-06-17T08:00:00Z"}],"status":"Created"`),
		Entry("without a constraint's unset fields", notice,
			[]v1alpha1.Constraint{{Type: v1alpha1.NotInService}, {Type: v1alpha1.NotInService, Effective: new(false)}}, false,
			`"constraints":[{"type":"NotInService"},{"type":"NotInService","effective":false}],"status":"Created"`),
	)

	DescribeTable("reads a reply", func(kind, body string, want answer) {
		Expect(decodeReply(kind, []byte(body))).To(Equal(want))
	},
		Entry("with a reason", readiness, `{"response":{"uid":"u","allowed":true,"reason":"up"}}`, answer{true, "up"}),
		Entry("without allowed as a no", deletable, `{"response":{}}`, answer{}),
		Entry("whatever it echoes", readiness, `{"request":7,"response":{"uid":7,"allowed":true}}`, answer{Allowed: true}),
		Entry("from a constraint hook without a response", notice, `{}`, answer{Allowed: true}),
		Entry("from a constraint hook that says no", notice, `{"response":{"allowed":false}}`, answer{Allowed: true}),
		Entry("without its control characters", readiness, `{"response":{"reason":"a\u001b[2J\nb\u202ec\n"}}`, answer{Reason: "a [2J b c"}),
		Entry("cutting a long reason between characters", readiness,
			`{"response":{"reason":"`+strings.Repeat("界", 1000)+`"}}`, answer{Reason: strings.Repeat("界", 85)}),
	)

	DescribeTable("refuses a reply", func(kind, body, cause string) {
		Expect(decodeReply(kind, []byte(body))).Error().To(MatchError(ContainSubstring(cause)))
	},
		Entry("without a response", readiness, `{}`, `no "response"`),
		Entry("that only echoes the request", deletable, `{"request":{},"response":null}`, `no "response"`),
		Entry("with a string for allowed", deletable, `{"response":{"allowed":"true"}}`, "not of the form"),
		Entry("with text after the JSON", readiness, yesReply+"x", "not JSON"),
		Entry("that is empty, from a constraint hook too", notice, ``, "not JSON"),
	)
})
