package autoscaler

import (
	"fmt"
	"time"
	_ "time/tzdata" // the manager's image may have no zone files

	cron "github.com/netresearch/go-cron"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// cronParser reads the two day fields as a CronJob does: either may match.
var cronParser = cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.DowOrDom | cron.StrictDays)

// A window is where a schedule stands at one moment.
type window struct {
	open bool
	// until is the first time at which that may change. It is zero if there is none.
	until time.Time
}

func windowAt(schedule *v1alpha1.Schedule, now time.Time) (window, error) {
	if schedule == nil {
		return window{open: true}, nil
	}
	w, err := recurrenceAt(schedule, now)
	switch start, end := schedule.Start, schedule.End; {
	case err != nil, end != nil && !now.Before(end.Time):
		return window{}, err
	case start != nil && now.Before(start.Time):
		return window{until: start.Time}, nil
	case end != nil && (w.until.IsZero() || w.until.After(end.Time)):
		w.until = end.Time
	}
	return w, nil
}

func recurrenceAt(schedule *v1alpha1.Schedule, now time.Time) (window, error) {
	zone, err := time.LoadLocation(schedule.TimeZone)
	if err != nil {
		return window{}, fmt.Errorf("there is no time zone %q", schedule.TimeZone)
	}
	if schedule.Cron == "" {
		return window{open: true}, nil
	}
	firings, err := cronParser.Parse(schedule.Cron)
	if err != nil {
		return window{}, fmt.Errorf("cron %q is not valid: %w", schedule.Cron, err)
	}
	// This is the earliest firing whose window has not closed.
	duration := seconds(schedule.DurationSeconds)
	opens := firings.Next(now.Add(-duration).In(zone))
	switch {
	case opens.IsZero():
		return window{}, fmt.Errorf("cron %q is not valid: it never fires", schedule.Cron)
	case opens.After(now):
		return window{until: opens}, nil
	default:
		return window{open: true, until: opens.Add(duration)}, nil
	}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
