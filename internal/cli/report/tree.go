package report

import (
	"fmt"
	"time"

	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// headRows is what a revision takes before its servers.
const headRows = 2

// tree draws revisions and their servers in at most the given rows, or in those of one revision.
func tree(revisions []Revision, rows int, now time.Time) (lines []screen.Line) {
	shown := revisions
	if len(revisions)*headRows > rows {
		rows--
		shown = revisions[:max(1, rows/headRows)]
	}
	shares := share(shown, rows-len(shown)*headRows)
	for i, r := range shown {
		branch, trunk := fork(i == len(revisions)-1)
		lines = append(lines,
			screen.Line{screen.Faint.In(branch), screen.Bold.In(fmt.Sprintf("revision %d ", r.Number)), r.Role.span(), screen.Text("  " + r.ImageList())},
			screen.Line{screen.Faint.In(trunk + r.Counts.describe(count(int(r.Counts.Total), "server")))},
		)
		lines = append(lines, leaves(&r, trunk, shares[i], now)...)
	}
	if hidden := len(revisions) - len(shown); hidden > 0 {
		lines = append(lines, screen.Line{screen.Faint.In("└─ … and " + count(hidden, "older revision"))})
	}
	return lines
}

func fork(isLast bool) (branch, trunk string) {
	if isLast {
		return "└─ ", "   "
	}
	return "├─ ", "│  "
}

// size is the number of servers in a revision. Its count may trail the sample.
func (r *Revision) size() int { return max(int(r.Counts.Total), len(r.Servers)) }

// share deals rows out in turn, to the revisions that can use more.
func share(revisions []Revision, rows int) []int {
	shares := make([]int, len(revisions))
	for dealt := true; dealt; {
		dealt = false
		for i, r := range revisions {
			if rows > 0 && shares[i] < min(r.size(), len(r.Servers)+1) {
				shares[i], rows, dealt = shares[i]+1, rows-1, true
			}
		}
	}
	return shares
}

func leaves(r *Revision, trunk string, rows int, now time.Time) []screen.Line {
	listed := min(rows, len(r.Servers))
	if listed < r.size() {
		listed = min(listed, rows-1) // the last row counts the rest
	}
	if listed < 1 {
		return nil
	}
	var table []screen.Line
	for i, server := range r.Servers[:listed] {
		branch, _ := fork(i == r.size()-1)
		table = append(table, screen.Line{
			screen.Text(trunk + branch + server.Name), server.State.span(), screen.Text(server.Address),
			screen.Text(since(server.Created.Time, now)), screen.Faint.In(server.Node),
		})
	}
	lines := screen.Table(table)
	if rest := r.size() - listed; rest > 0 {
		lines = append(lines, screen.Line{screen.Faint.In(fmt.Sprintf("%s└─ … and %d more", trunk, rest))})
	}
	return lines
}
