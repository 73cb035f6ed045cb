package report

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// Status is a Squad at a glance.
type Status struct {
	Name      string `json:"name"`
	Namespace string `json:"namespace"`
	Verdict
	Strategy string `json:"strategy"`
	Counts   Counts `json:"counts"`
	// Warnings are conditions that the verdict does not mention.
	Warnings []string `json:"warnings,omitempty"`
	Next     Advice   `json:"next,omitzero"`
	// Revisions are the active ones, newest first.
	Revisions []Revision `json:"revisions"`
}

// StatusOf describes a Squad. Its counts come from the statuses, so it needs no server.
func StatusOf(squad *v1alpha1.Squad, revisions []Revision, command Commander) *Status {
	s := &Status{
		Name: squad.Name, Namespace: squad.Namespace, Verdict: Judge(squad), Strategy: strategyOf(squad), Next: Advise(squad, command),
		Counts:    countsOf(squad.Spec.Replicas, squad.Status.Replicas, &squad.Status.Tally),
		Revisions: slices.DeleteFunc(slices.Clone(revisions), func(r Revision) bool { return !r.IsActive() }),
	}
	for _, name := range []v1alpha1.SquadConditionType{v1alpha1.SquadReplicaFailure, v1alpha1.SquadInPlace} {
		if c := squad.Status.Condition(name); c != nil && !strings.Contains(s.Message, c.Message) {
			s.Warnings = append(s.Warnings, string(name)+": "+c.Message)
		}
	}
	return s
}

const (
	labelWidth = len("Strategy  ")
	barWidth   = 30
)

// Lines draws the status on a screen, and leaves a row for the prompt.
func (s *Status) Lines(width, height int, now time.Time) []screen.Line {
	var lines []screen.Line
	field := func(label string, spans ...screen.Span) {
		lines = append(lines, append(screen.Line{screen.Faint.In(fmt.Sprintf("%-*s", labelWidth, label))}, spans...))
	}
	paragraph := func(label string, style screen.Style, text string, rows int) {
		for _, row := range screen.Wrap(text, width-labelWidth, rows) {
			field(label, style.In(row))
			label = ""
		}
	}
	style := map[Phase]screen.Style{Complete: screen.Green, Stalled: screen.Red, Progressing: screen.Yellow, Pending: screen.Yellow}[s.Phase]

	field("Squad", screen.Bold.In(s.Name), screen.Faint.In(" in "+s.Namespace))
	field("Strategy", screen.Text(s.Strategy))
	field("Progress", s.progress(style)...)
	field("Servers", screen.Text(s.Counts.describe(fmt.Sprint(s.Counts.Total))))
	paragraph("Status", style, s.String(), 4)
	for _, warning := range s.Warnings {
		paragraph("Warning", screen.Red, warning, 2)
	}
	paragraph("Note", screen.Plain, s.Next.Cause, 2)
	for i, command := range s.Next.Commands {
		field(map[bool]string{true: "Next", false: "  or"}[i == 0], screen.Bold.In(command))
	}
	if len(s.Revisions) == 0 {
		return lines
	}
	lines = append(lines, nil)
	rows := height - 1
	for _, line := range lines {
		rows -= line.Rows(width) // a command is left to wrap, so that it can be copied
	}
	return append(lines, screen.Cut(tree(s.Revisions, rows, now), width)...)
}

// progress shows the servers of the Squad's template that are serving, and then those that are on their way.
func (s *Status) progress(style screen.Style) screen.Line {
	var lead Counts
	text := "the new template has no revision yet"
	if at := slices.IndexFunc(s.Revisions, func(r Revision) bool { return r.HasTemplate() }); at >= 0 {
		lead = s.Revisions[at].Counts
		text = fmt.Sprintf("%d/%d on revision %d", lead.Serving, s.Counts.Desired, s.Revisions[at].Number)
	}
	cells := func(servers int32) int {
		if servers >= s.Counts.Desired {
			return barWidth
		}
		// One canary among thousands still shows, and so does one that is missing.
		return min(barWidth-1, max(int(min(servers, 1)), int(servers)*barWidth/int(s.Counts.Desired), 0))
	}
	done := cells(lead.Serving)
	due := max(done, cells(lead.Desired))
	return screen.Line{
		style.In(strings.Repeat("█", done) + strings.Repeat("▒", due-done)), screen.Faint.In(strings.Repeat("░", barWidth-due)), screen.Text(" " + text),
	}
}

// describe follows the total with the counts that are not 0. An allocated server may be draining too.
func (c Counts) describe(total string) string {
	text, lead := total, ": "
	if c.Desired != c.Total {
		text += fmt.Sprintf(" (%d wanted)", c.Desired)
	}
	for _, part := range []struct {
		n    int32
		what string
	}{
		{c.Available, "available"}, {c.Allocated, "allocated"}, {c.Reserved, "reserved"},
		{c.Total - c.Serving - c.Draining, "not ready"}, {c.Draining, "draining"},
	} {
		if part.n > 0 {
			text, lead = text+fmt.Sprintf("%s%d %s", lead, part.n, part.what), ", "
		}
	}
	return text
}
