package importer

import (
	"cmp"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// longestWindow is the schema's limit.
const longestWindow = 366 * 24 * time.Hour

type schedulePolicy struct {
	Between struct {
		Start string `json:"start"`
		End   string `json:"end"`
	} `json:"between"`
	ActivePeriod struct {
		Timezone  string `json:"timezone"`
		StartCron string `json:"startCron"`
		Duration  string `json:"duration"`
	} `json:"activePeriod"`
	Policy policy `json:"policy"`
}

var cronShorthands = map[string]string{
	"@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *", "@monthly": "0 0 1 * *", "@weekly": "0 0 * * 0",
	"@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@hourly": "0 * * * *",
}

func (c *conversion) scheduled(field string, in *schedulePolicy) []v1alpha1.ScalingPolicy {
	schedule := v1alpha1.Schedule{Start: c.instant(field+".between.start", in.Between.Start), End: c.instant(field+".between.end", in.Between.End)}
	switch period := in.ActivePeriod; {
	case period.StartCron != "" && period.Duration != "":
		schedule.Cron, schedule.TimeZone = c.cron(field+".activePeriod.startCron", period.StartCron), period.Timezone
		length, err := time.ParseDuration(period.Duration)
		if err != nil || length <= 0 || length > longestWindow {
			c.fail(field+".activePeriod.duration", "%q is not a duration such as 5h30m, of at most 366 days", period.Duration)
		}
		schedule.DurationSeconds = int32((length + time.Second - 1) / time.Second)
	case period.StartCron != "" || period.Duration != "":
		c.note(field+".activePeriod", "left out: without both startCron and duration, Agones applies the policy throughout")
	}
	policies := c.policies(field+".policy", &in.Policy)
	for i := range policies {
		if policies[i].Schedule != nil {
			c.fail(field+".policy", "Squadron has no schedule within a schedule; write them as one")
		}
		if schedule != (v1alpha1.Schedule{}) {
			policies[i].Schedule = &schedule
		}
	}
	return policies
}

func (c *conversion) cron(field, text string) string {
	fields := strings.Fields(cmp.Or(cronShorthands[text], text))
	if len(fields) != 5 {
		c.fail(field, "%q must have five fields, as in \"0 18 * * FRI\"", text)
	}
	c.note(field, "the window opens on time, and Agones opened it 90 seconds early; move it if the servers need that long")
	return strings.Join(fields, " ")
}

func (c *conversion) instant(field, text string) *metav1.Time {
	at, err := time.Parse(time.RFC3339, text)
	if err != nil && text != "" {
		c.fail(field, "%q is not a time such as 2030-01-31T18:00:00Z", text)
	}
	if at.IsZero() {
		return nil
	}
	return &metav1.Time{Time: at}
}
