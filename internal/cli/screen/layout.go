package screen

import (
	"strings"

	"golang.org/x/text/width"
)

// A Span is text in one style.
type Span struct {
	Style Style
	Text  string
}

// Text is a plain span.
func Text(text string) Span { return Span{Text: text} }

// In is a span in this style.
func (s Style) In(text string) Span { return Span{s, text} }

// A Line is the spans of one row.
type Line []Span

// Rows is how many the line takes on a terminal of this width.
func (l Line) Rows(columns int) int {
	used := 0
	for _, span := range l {
		used += Columns(span.Text)
	}
	return 1 + (used-1)/columns
}

// Cut shortens the lines that are too wide.
func Cut(lines []Line, columns int) []Line {
	cut := make([]Line, len(lines))
	for i, line := range lines {
		cut[i] = line.cut(columns)
	}
	return cut
}

func (l Line) cut(columns int) Line {
	var kept Line
	for _, span := range l {
		text := Clean(span.Text)
		if need := Columns(text); need <= columns {
			kept, columns = append(kept, Span{span.Style, text}), columns-need
			continue
		}
		return append(kept, Span{span.Style, Shorten(text, columns)})
	}
	return kept
}

// Columns is how wide a terminal shows the text once it is clean.
func Columns(text string) (columns int) {
	for _, r := range Clean(text) {
		columns += columnsOf(r)
	}
	return columns
}

func columnsOf(r rune) int {
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

// Shorten cuts text to a width, and marks the cut.
func Shorten(text string, columns int) string {
	if text = Clean(text); Columns(text) <= columns {
		return text
	}
	if columns < 1 {
		return ""
	}
	for at, r := range text {
		if columns -= columnsOf(r); columns < 1 {
			return text[:at] + "…"
		}
	}
	return text
}

// Wrap breaks text between words, into at most the given number of rows. The last takes what is left, and is cut.
func Wrap(text string, columns, rows int) []string {
	var done []string
	words := strings.Fields(Clean(text))
	for len(words) > 0 {
		taken, used := 1, Columns(words[0])
		for ; taken < len(words); taken++ {
			if used += 1 + Columns(words[taken]); used > columns && len(done) < rows-1 {
				break
			}
		}
		done, words = append(done, Shorten(strings.Join(words[:taken], " "), columns)), words[taken:]
	}
	return done
}

// Table aligns rows, each span of which is a cell. A column that is empty throughout takes no room.
func Table(rows []Line) []Line {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], Columns(cell.Text))
		}
	}
	aligned := make([]Line, len(rows))
	for n, row := range rows {
		gap := 0
		for i, cell := range row {
			if cell.Text != "" {
				aligned[n], gap = append(aligned[n], Text(strings.Repeat(" ", gap)), cell), 0
			}
			if widths[i] > 0 {
				gap += widths[i] - Columns(cell.Text) + 2
			}
		}
	}
	return aligned
}
