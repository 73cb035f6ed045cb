package probe

import (
	"fmt"
	"math/rand"
	"testing/quick"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func called(p Plan) (names []string) {
	for _, hook := range p.calls {
		names = append(names, hook.name)
	}
	return names
}

// situation is an observation, with its results by the name of the hook.
type situation struct {
	hooks      []v1alpha1.Configurations
	draining   bool
	conditions []v1alpha1.GameServerCondition
	results    map[string]result
}

func (s situation) observe() observation {
	seen := observation{config: Resolve(s.hooks), server: runningServer(), results: map[hookID]result{}, now: epoch}
	if s.draining {
		seen.server.Spec.Constraints = outOfService(epoch.Add(-time.Minute))
	}
	for _, c := range s.conditions {
		seen.server.Status.SetCondition(c, epoch)
	}
	for _, hook := range seen.config.hooks {
		seen.results[hook.id] = s.results[hook.name]
	}
	return seen
}

// settled is the server once the plan has been carried out.
func settled(seen observation) *v1alpha1.GameServer {
	if changed := plan(seen).Apply(seen.server, seen.now); changed != nil {
		return changed
	}
	return seen.server
}

func shown(name string, holds bool, source v1alpha1.ConditionSource) v1alpha1.GameServerCondition {
	return v1alpha1.GameServerCondition{Type: v1alpha1.GameServerConditionType(name), Status: v1alpha1.StatusOf(holds), Source: source}
}

func resultOf(calls ...outcome) (r result) {
	for _, call := range calls {
		call.at = epoch
		r = r.after(call)
	}
	return r
}

var _ = Describe("The plan", func() {
	type hooks = []v1alpha1.Configurations
	type conditions = []v1alpha1.GameServerCondition
	type results = map[string]result
	const byProbe, byGame = v1alpha1.SourceProbe, v1alpha1.SourceGame
	var (
		ready, empty = entry(readiness, "ready", "http://a/ready"), entry(deletable, "empty", "http://a/empty")
		tell, warn   = entry(notice, "tell", "http://a/tell"), entry(notice, "warn", "http://a/warn")
		broken       = entry(notice, "broken", "http://a:0")

		yes, no       = outcome{answer: answer{Allowed: true}}, outcome{}
		refused, late = outcome{cause: "refused"}, outcome{cause: "late"}
		oldYes        = result{answered: true, answer: yes.answer, finished: epoch.Add(-5 * time.Second)}
		oldNo         = result{answered: true, finished: oldYes.finished}
	)

	DescribeTable("calls", func(s situation, want ...string) {
		Expect(called(plan(s.observe()))).To(ConsistOf(want))
	},
		Entry("readiness hooks alone in service", situation{hooks: hooks{ready, tell, empty}}, "ready"),
		Entry("constraint hooks first in a drain", situation{hooks: hooks{ready, empty, tell}, draining: true}, "ready", "tell"),
		Entry("deletable hooks at once without them", situation{hooks: hooks{empty}, draining: true}, "empty"),
		Entry("no deletable hook while a constraint hook fails",
			situation{hooks: hooks{tell, warn, empty}, draining: true, results: results{"tell": resultOf(yes), "warn": resultOf(late)}}),
		Entry("no deletable hook while a constraint hook is misconfigured", situation{hooks: hooks{broken, empty}, draining: true}),
		Entry("deletable hooks once each constraint hook has succeeded",
			situation{hooks: hooks{tell, warn, empty}, draining: true, results: results{"tell": resultOf(yes), "warn": resultOf(yes, late)}}, "empty"),
		Entry("an Always hook again after a period", situation{hooks: hooks{ready}, results: results{"ready": oldYes}}, "ready"),
		Entry("no hook before its period", situation{hooks: hooks{ready}, results: results{"ready": resultOf(no)}}),
		Entry("no hook twice at a time", situation{hooks: hooks{ready}, results: results{"ready": {calling: true}}}),
		Entry("a Once hook until it says yes", situation{hooks: hooks{once(ready)}, results: results{"ready": oldNo}}, "ready"),
		Entry("no Once hook after that", situation{hooks: hooks{once(ready)}, results: results{"ready": oldYes}}),
	)

	It("takes a constraint that is not effective for none", func() {
		seen := situation{hooks: hooks{tell, empty}, draining: true}.observe()
		seen.server.Spec.Constraints[0].Effective = nil
		Expect(plan(seen).calls).To(BeEmpty())
	})

	It("looks again when the soonest hook is due, at a time that differs between servers", func() {
		rare := entry(readiness, "rare", "http://a/rare")
		rare.PeriodSeconds = new(int32(60))
		seen := situation{hooks: hooks{rare, ready}, results: results{"rare": resultOf(no), "ready": resultOf(no)}}.observe()
		waits := map[time.Duration]bool{}
		for i := range 100 {
			seen.server = serverNumber(i)
			waits[plan(seen).LookAgainIn] = true
			Expect(plan(seen).LookAgainIn).To(BeNumerically("~", 4750*time.Millisecond, 250*time.Millisecond))
		}
		Expect(len(waits)).To(BeNumerically(">", 50))
	})

	DescribeTable("leaves the conditions", func(s situation, want ...string) {
		var got []string
		for _, c := range settled(s.observe()).Status.Conditions {
			got = append(got, fmt.Sprintf("%s=%s/%s", c.Type, c.Status, c.Source))
		}
		Expect(got).To(ConsistOf(want))
	},
		Entry("as a new answer says, with Ready refreshed",
			situation{hooks: hooks{ready}, conditions: conditions{shown("PodReady", true, ""), shown("ready", false, byGame)}, results: results{"ready": resultOf(yes)}},
			"PodReady=True/", "ready=True/Probe", "Ready=True/"),
		Entry("without one for a constraint hook", situation{hooks: hooks{tell}, draining: true, results: results{"tell": resultOf(yes)}}),
		Entry("as they were after errors",
			situation{hooks: hooks{ready}, conditions: conditions{shown("ready", true, byProbe)}, results: results{"ready": resultOf(late, late)}},
			"ready=True/Probe", "ProbeFailure=True/Probe"),
		Entry("with a lost one restored", situation{hooks: hooks{once(ready)}, results: results{"ready": oldYes}}, "ready=True/Probe"),
		Entry("with a lost source restored",
			situation{hooks: hooks{once(ready)}, conditions: conditions{shown("ready", true, "")}, results: results{"ready": oldYes}}, "ready=True/Probe"),
		Entry("as someone set them since the last answer",
			situation{hooks: hooks{empty}, draining: true, conditions: conditions{shown("empty", false, "")}, results: results{"empty": oldYes}}, "empty=False/"),
		Entry("without a deletable hook's once back in service", situation{hooks: hooks{empty}, conditions: conditions{shown("empty", true, byProbe)}}),
		Entry("without it even if its source was lost", situation{hooks: hooks{empty}, conditions: conditions{shown("empty", true, "")}}),
		Entry("with it if the game set it", situation{hooks: hooks{empty}, conditions: conditions{shown("empty", true, byGame)}}, "empty=True/Game"),
		Entry("with an earlier session's answer about this drain",
			situation{hooks: hooks{empty}, draining: true, conditions: conditions{shown("empty", true, byProbe)}}, "empty=True/Probe"),
		Entry("with a removed hook's only if that is a readiness gate",
			situation{draining: true, conditions: conditions{shown("ready", true, byProbe), shown("empty", true, byProbe), shown("extra", true, byProbe), shown("other", true, "")}},
			"ready=True/Probe", "other=True/"),
	)

	It("removes a yes that is older than the constraint", func() {
		seen := situation{hooks: hooks{empty}, conditions: conditions{shown("empty", true, byProbe)}}.observe()
		seen.server.Spec.Constraints = outOfService(epoch.Add(time.Second))
		Expect(settled(seen).Status.Conditions).To(BeEmpty())
	})

	DescribeTable("reports as ProbeFailure", func(before string, calls []outcome, want string) {
		s := situation{hooks: hooks{ready, broken}, results: results{"ready": resultOf(calls...)}}
		const fault = `ConstraintWebhook "broken": the port must be from 1 to 65535`
		if before != "" {
			s.conditions = conditions{{Type: v1alpha1.GameServerProbeFailure, Message: `ReadinessWebhook "ready": ` + before + "; " + fault}}
		}
		if want != "" {
			want = `ReadinessWebhook "ready": ` + want + "; "
		}
		Expect(settled(s.observe()).Status.Condition(v1alpha1.GameServerProbeFailure).Message).To(Equal(want + fault))
	},
		Entry("a configuration's fault at once", "", nil, ""),
		Entry("no single failure", "", []outcome{late}, ""),
		Entry("no failures with an answer between them", "", []outcome{late, no, late}, ""),
		Entry("the second failure in a row", "", []outcome{late, refused}, "refused"),
		Entry("one cause while they alternate", "", []outcome{late, refused, late, refused, late, late, refused, late, late, late}, "refused"),
		Entry("a new cause that lasts", "", []outcome{refused, refused, late, late, late, late, late}, "late"),
		Entry("what an earlier session found, until more is known", "late", []outcome{refused}, "late"),
		Entry("nothing after a recovery", "late", []outcome{late, late, no}, ""),
	)

	It("never asks or releases out of order, changes no input, and settles in one write", func() {
		Expect(quick.Check(func(seed int64) bool {
			random := rand.New(rand.NewSource(seed))
			s := situation{draining: random.Intn(2) == 0, results: results{}}
			for _, hook := range (hooks{ready, empty, tell, warn, broken}) {
				if random.Intn(2) == 0 {
					hook = once(hook)
				}
				if random.Intn(3) > 0 {
					s.hooks = append(s.hooks, hook)
				}
				s.results[*hook.Name] = []result{{}, oldYes, oldNo, resultOf(yes), resultOf(no), resultOf(late, late)}[random.Intn(6)]
				if random.Intn(2) == 0 {
					s.conditions = append(s.conditions, shown(*hook.Name, random.Intn(2) == 0, byProbe))
				}
			}
			seen := s.observe()
			calls, after := called(plan(seen)), settled(seen)
			Expect(seen.server).To(Equal(s.observe().server), "seed %d", seed)
			if !s.draining {
				Expect(calls).To(Or(BeEmpty(), ConsistOf("ready")), "seed %d", seed)
				Expect(after.Status.Condition("empty")).To(BeNil(), "seed %d", seed)
			}
			seen.server, seen.now = after, epoch.Add(time.Hour)
			return plan(seen).Apply(after, seen.now) == nil
		}, &quick.Config{MaxCount: 2000, Rand: rand.New(rand.NewSource(1))})).To(Succeed())
	})
})
