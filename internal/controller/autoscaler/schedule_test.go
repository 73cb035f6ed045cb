package autoscaler

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A schedule", func() {
	newYork := func(cron string, minutes int32) v1alpha1.Schedule {
		return v1alpha1.Schedule{Cron: cron, DurationSeconds: 60 * minutes, TimeZone: "America/New_York"}
	}
	between := func(s v1alpha1.Schedule, start, end string) v1alpha1.Schedule {
		s.Start, s.End = new(metav1.NewTime(at(start))), new(metav1.NewTime(at(end)))
		return s
	}

	DescribeTable("opens and closes, in UTC, over two days, when looked at only as often as it asks",
		func(schedule v1alpha1.Schedule, day string, want ...string) {
			var changes []string
			var open bool
			from := at(day + "T00:00:00Z")
			for now := from; !now.IsZero() && now.Before(from.Add(48*time.Hour)); {
				w, err := windowAt(&schedule, now)
				Expect(err).NotTo(HaveOccurred())
				Expect(w.until).To(Or(BeZero(), BeTemporally(">", now)))
				if w.open != open {
					changes = append(changes, now.UTC().Format("02 15:04"))
				}
				open, now = w.open, w.until
			}
			Expect(changes).To(Equal(want))
		},
		Entry("by the local clock as that changes", newYork("0 12 * * *", 60), "2030-03-09", "09 17:00", "09 18:00", "10 16:00", "10 17:00"),
		Entry("after a skipped hour", newYork("30 2 * * *", 10), "2030-03-10", "10 07:30", "10 07:40", "11 06:30", "11 06:40"),
		Entry("twice in a repeated hour", newYork("30 1 * * SUN", 10), "2030-11-03", "03 05:30", "03 05:40", "03 06:30", "03 06:40"),
		Entry("for real time across a change", newYork("0 0 * * SUN", 300), "2030-11-03", "03 04:00", "03 09:00"),
		Entry("once for windows that touch", newYork("* 9-10 4 1 *", 1), "2030-01-04", "04 14:00", "04 16:00"),
		Entry("on either day field", newYork("0 9 4 * SAT", 1), "2030-01-04", "04 14:00", "04 14:01", "05 14:00", "05 14:01"),
		Entry("between start and end", between(v1alpha1.Schedule{}, "2030-01-04T03:00:00Z", "2030-01-05T00:00:00-05:00"), "2030-01-04", "04 03:00", "05 05:00"),
		Entry("in windows cut by them", between(newYork("0 9 * * *", 60), "2030-01-04T14:10:00Z", "2030-01-05T14:20:00Z"), "2030-01-04", "04 14:10", "04 15:00", "05 14:00", "05 14:20"),
	)

	DescribeTable("says what is wrong with it", func(schedule v1alpha1.Schedule, want string) {
		Expect(windowAt(&schedule, at("2030-01-01T00:00:00Z"))).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("an unknown zone", v1alpha1.Schedule{TimeZone: "Mars/Olympus"}, `no time zone "Mars/Olympus"`),
		Entry("a day that never comes", newYork("0 0 30 2 *", 1), "not valid"),
		Entry("a step of nothing", newYork("*/0 * * * *", 1), "not valid"),
		Entry("an empty field", newYork(", * * * *", 1), "not valid"),
	)
})
