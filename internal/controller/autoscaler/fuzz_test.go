package autoscaler

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func FuzzAnswer(f *testing.F) {
	for _, seed := range []string{`{"response":{"scale":true,"replicas":2147483647}}`, `{"response":{"scale":true,"replicas":-1}}`, `{"response":{}}`, `null`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		g, answer := NewWithT(t), decodeAnswer([]byte(body))
		g.Expect(answer.state).To(BeElementOf(sized, noChange, webhookFailed))
		g.Expect(answer.eager).To(BeNumerically(">=", 0))
		g.Expect(answer.state == sized || answer.eager == 0).To(BeTrue(), "only an answer asks for servers")
		g.Expect(len(answer.message)).To(BeNumerically("<", 100), "the reply must not be quoted")
	})
}

func FuzzSchedule(f *testing.F) {
	zones := []string{"UTC", "America/New_York", "Australia/Lord_Howe", "America/Santiago", "Africa/Cairo", "Asia/Kathmandu"}
	for i, seed := range []string{"0 18 * * FRI", "30 2 * * *", "*/7 1-3 29 2 ?", "0 0 * * *", "0 0 31 4,6 *", "59 23 1,L * 1-7/2"} {
		f.Add(seed, uint8(i), uint32(3600), uint32(i*5_000_000))
	}
	f.Fuzz(func(t *testing.T, cron string, zone uint8, duration, after uint32) {
		schedule := &v1alpha1.Schedule{Cron: cron, TimeZone: zones[int(zone)%len(zones)], DurationSeconds: int32(duration%31622400 + 1)}
		now := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(after%3e8) * time.Second)
		w, err := windowAt(schedule, now)
		if err != nil || cron == "" {
			return
		}
		g := NewWithT(t)
		g.Expect(w.until).To(BeTemporally(">", now), "or the autoscaler would never look again")
		if !w.open {
			then, err := windowAt(schedule, w.until)
			g.Expect(then.open).To(BeTrue(), "a window must open when it was said to, at %s: %v", w.until, err)
		}
	})
}
