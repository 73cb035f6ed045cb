package autoscaler

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = DescribeTable("Writes are paced", func(sinceLast time.Duration, change func(*v1alpha1.SquadAutoscalerStatus), wanted writes) {
	s := newScene()
	s.squad.Spec.Replicas, s.autoscaler.Status.DesiredReplicas = 3, new(int32(3))
	next, last := s.autoscaler.Status.DeepCopy(), s.now.Add(-sinceLast)
	change(next)
	Expect(planWrites(s.observation, next, written{last, last})).To(Equal(wanted))
},
	Entry("none at rest", time.Duration(0), func(*v1alpha1.SquadAutoscalerStatus) {}, writes{}),
	Entry("a new size goes at once", resizePace, grow, writes{report: true, scale: true, resizes: true}),
	Entry("the next waits a moment", time.Duration(0), grow, writes{report: true, scale: true, resizes: true, dueIn: resizePace}),
	Entry("other news waits longer", resizePace, func(s *v1alpha1.SquadAutoscalerStatus) { s.Policy = "other" }, writes{report: true, dueIn: reportPace - resizePace}),
	Entry("an edit is answered as soon as a size", resizePace, func(s *v1alpha1.SquadAutoscalerStatus) { s.ObservedGeneration++ }, writes{report: true}),
)

func grow(s *v1alpha1.SquadAutoscalerStatus) { *s.DesiredReplicas++ }
