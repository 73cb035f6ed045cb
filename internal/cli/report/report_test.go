package report_test

import (
	"fmt"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

func TestReport(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Report")
}

var now = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)

// object lays each piece of YAML over the last.
func object[T any](pieces ...string) *T {
	GinkgoHelper()
	value := new(T)
	for _, piece := range pieces {
		Expect(yaml.UnmarshalStrict([]byte(piece), value)).To(Succeed())
	}
	return value
}

var _ = Describe("A Squad", func() {
	const ready = `{metadata: {generation: 2}, spec: {replicas: 100}, status: {observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}}`
	const stalled = `status: {conditions: [{type: Ready, status: "False"}, {type: Stalled, status: "True"}]}`

	DescribeTable("is judged by a status that answers it", func(phase report.Phase, pieces ...string) {
		Expect(report.Judge(object[v1alpha1.Squad](pieces...)).Phase).To(Equal(phase))
	},
		Entry("ready", report.Complete, ready),
		Entry("just edited", report.Pending, ready, `metadata: {generation: 3}`),
		Entry("stalled", report.Stalled, ready, stalled),
		Entry("stalled, and just retried", report.Pending, ready, stalled, `metadata: {annotations: {carrier.ocgi.dev/retry: a}}`),
		Entry("stalled after a retry", report.Stalled, ready, stalled, `{metadata: {annotations: {carrier.ocgi.dev/retry: a}}, status: {rollout: {handled: {retry: a}}}}`),
		Entry("stalled, and about to roll back", report.Pending, ready, stalled, `spec: {rollbackTo: {revision: 1}}`),
	)

	It("is churning only after its rollout, with nine in ten ready", func() {
		const short = `status: {servingReplicas: 90, conditions: [{type: Ready, status: "False", reason: ServersNotReady}]}`
		const completed = `status: {rollout: {completedAt: "2030-01-01T11:00:00Z"}}`
		Expect(report.IsChurning(object[v1alpha1.Squad](ready, short, completed))).To(BeTrue())
		Expect(report.IsChurning(object[v1alpha1.Squad](ready, short))).To(BeFalse())
		Expect(report.IsChurning(object[v1alpha1.Squad](ready, short, completed, `status: {servingReplicas: 89}`))).To(BeFalse())
	})

	It("is not undone to a build that was aborted", func() {
		revisions := []report.Revision{{Number: 3, Role: report.Current}, {Number: 2, Role: report.Old, Set: "bad"}, {Number: 1, Role: report.Old, Set: "good"}}
		Expect(report.Previous(object[v1alpha1.Squad](`status: {rollout: {fallback: good}}`), revisions)).To(HaveField("Set", "good"))
	})

	It("is not undone to a revision that is being deleted", func() {
		squad := object[v1alpha1.Squad](`{metadata: {uid: arena}, spec: {template: {metadata: {labels: {build: new}}}}}`)
		const owned = `metadata: {ownerReferences: [{uid: arena, controller: true}]}`
		sets := []v1alpha1.GameServerSet{
			*object[v1alpha1.GameServerSet](owned, `metadata: {name: going, deletionTimestamp: "2030-01-01T11:00:00Z", annotations: {carrier.ocgi.dev/revision: "2"}}`),
			*object[v1alpha1.GameServerSet](owned, `metadata: {name: kept, annotations: {carrier.ocgi.dev/revision: "1"}}`),
		}
		Expect(report.Previous(squad, report.Revisions(squad, sets))).To(HaveField("Set", "kept"))
		Expect(report.Previous(squad, report.Revisions(squad, sets[:1]))).To(BeNil())
		Expect(report.Numbered(report.Revisions(squad, sets), 2)).To(BeNil())
	})

	It("fits a screen, and accounts for every server of a revision that lists any", func() {
		Expect(quick.Check(func(sizes [12]uint16, revisions, words uint8) bool {
			status := &report.Status{Name: "arena", Verdict: report.Verdict{Message: strings.Repeat("word ", int(words))}, Counts: report.Counts{Desired: 10000}}
			status.Next.Commands = []string{strings.Repeat("x", int(words))}
			for i, size := range sizes[:revisions%12] {
				r := report.Revision{Number: int64(i), Role: report.New, Counts: report.Counts{Total: int32(size >> (size % 16)), Serving: int32(size)}}
				for range min(r.Counts.Total, 50) {
					r.Servers = append(r.Servers, report.Server{Name: fmt.Sprint("<", i, ">", strings.Repeat("n", 60))})
				}
				status.Revisions = append(status.Revisions, r)
			}
			rows, lines := 0, status.Lines(80, 24, now)
			for _, line := range lines {
				rows += line.Rows(80)
			}
			var text strings.Builder
			screen.New(&text).Draw(lines)
			for i, r := range status.Revisions {
				if listed := strings.Count(text.String(), fmt.Sprint("<", i, ">")); listed > 0 && listed < int(r.Counts.Total) {
					Expect(text.String()).To(ContainSubstring("and %d more", int(r.Counts.Total)-listed))
				}
			}
			return rows < 24
		}, &quick.Config{Rand: rand.New(rand.NewSource(1))})).To(Succeed())
	})
})

var _ = Describe("A server", func() {
	const (
		young     = `metadata: {name: s, creationTimestamp: "2030-01-01T11:59:55Z", ownerReferences: [{apiVersion: carrier.ocgi.dev/v1alpha1, kind: GameServerSet, controller: true}]}`
		running   = `status: {state: Running, conditions: [{type: PodReady, status: "True"}]}`
		allocated = `status: {allocation: {state: Allocated, time: "2030-01-01T11:50:00.000000Z"}}`
		out       = `{type: NotInService, effective: true, timeAdded: "2030-01-01T11:55:00Z"`
	)
	DescribeTable("says why", func(state report.State, why string, pieces ...string) {
		explanation := report.Explain(object[v1alpha1.GameServer](append([]string{young}, pieces...)...), now)
		Expect(explanation.Why).To(ContainSubstring(why))
		Expect(explanation.State).To(Equal(state))
	},
		Entry("it is new", report.Starting, "created 5s ago, and its Pod is starting"),
		Entry("nobody has taken it up", report.Starting, "Check that the manager", `metadata: {creationTimestamp: "2030-01-01T11:00:00Z"}`),
		Entry("it crashes", report.CrashLoop, "is not ready: it keeps exiting.", `status: {conditions: [{type: PodReady, status: "False", reason: CrashLoop, message: it keeps exiting}]}`),
		Entry("a hook fails", report.Starting, "readiness gate loaded (a probe fails: timeout).",
			`{spec: {readinessGates: [loaded]}, status: {state: Running, conditions: [{type: PodReady, status: "True"}, {type: ProbeFailure, status: "True", message: timeout}]}}`),
		Entry("nothing holds it", report.Available, "nothing holds it", running),
		Entry("a match holds it", report.Draining, "5m ago (Retiring). It stays until its game ends the match, allocated 10m ago", running, allocated, `spec: {constraints: [`+out+`, reason: Retiring}]}`),
		Entry("a gate holds it, up to a limit", report.Draining, "gate empty is True (it is False: 3 players), or for at most 5m more",
			`{spec: {deletableGates: [empty], maxDrainSeconds: 600, constraints: [`+out+`}]}, status: {state: Running, conditions: [{type: PodReady, status: "True"}, {type: empty, status: "False", message: 3 players}]}}`),
		Entry("its match has a limit", report.Allocated, "by exiting, or for at most 20m more (maxAllocationSeconds).", running, allocated, `spec: {maxAllocationSeconds: 1800}`),
		Entry("its match's limit comes before its drain's", report.Draining, "at most 2m more (maxAllocationSeconds).", running, allocated,
			`spec: {maxAllocationSeconds: 720, maxDrainSeconds: 600, constraints: [`+out+`}]}`),
		Entry("it waits for an eviction", report.Draining, "until its Pod is evicted", running, `spec: {constraints: [`+out+`, reason: NodeLeaving}]}`),
		Entry("it was only taken out of service", report.Draining, "until a scale-down or a rollout takes it", running, `spec: {constraints: [`+out+`}]}`),
		Entry("it has no set", report.Failed, "has failed: the Pod was deleted. It has no set",
			`{metadata: {ownerReferences: []}, status: {state: Failed, conditions: [{type: PodReady, status: "False", message: the Pod was deleted}]}}`),
		Entry("a finalizer holds it", report.Leaving, "held by the finalizers example.com/billing", `metadata: {deletionTimestamp: "2030-01-01T11:59:00Z", finalizers: [example.com/billing]}`),
	)
})
