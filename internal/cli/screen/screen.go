// Package screen writes for people. Text reaches the terminal only through Clean, so that nothing in an
// object can pass for an escape sequence.
package screen

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// The size that output keeps to when it goes to no terminal, or to one that does not tell its own.
const (
	defaultWidth  = 80
	defaultHeight = 24
)

// A Style is the parameters of an SGR sequence.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Faint  Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// Screen is an output stream.
type Screen struct {
	Out io.Writer
	// Terminal allows the cursor to move.
	Terminal, Colour bool
	Width, Height    int

	// drawn is the height of the frame that Redraw will replace.
	drawn int
	// documents counts those that YAML has printed.
	documents int
}

// New finds out what a stream can show.
func New(out io.Writer) *Screen {
	s := &Screen{Out: out, Width: defaultWidth, Height: defaultHeight}
	s.Terminal = s.Measure() && os.Getenv("TERM") != "dumb"
	s.Colour = s.Terminal && os.Getenv("NO_COLOR") == ""
	return s
}

// Measure takes the terminal's present size, and reports whether there is a terminal.
func (s *Screen) Measure() bool {
	file, ok := s.Out.(*os.File)
	if !ok {
		return false
	}
	width, height, err := term.GetSize(int(file.Fd()))
	if err == nil && width > 0 && height > 0 {
		s.Width, s.Height = width, height
	}
	return err == nil
}

// Say prints a line, which the terminal may wrap.
func (s *Screen) Say(format string, args ...any) {
	fmt.Fprintln(s.Out, Clean(fmt.Sprintf(format, args...)))
}

// Alert prints a message under a heading such as "error". Further lines are indented, so that none can
// pass for a message of its own.
func (s *Screen) Alert(style Style, heading, message string) {
	lead := s.paint(style, heading+":") + " "
	for line := range strings.Lines(strings.TrimSpace(message)) {
		fmt.Fprintln(s.Out, strings.TrimRight(lead+Clean(line), " "))
		lead = "  "
	}
}

// Draw prints lines whole, so that a command or an image in them can be copied.
func (s *Screen) Draw(lines []Line) { fmt.Fprint(s.Out, s.render(lines)) }

// Redraw prints a frame over the last one. Without a terminal it prints it below.
func (s *Screen) Redraw(lines []Line) {
	var lead string
	if s.Terminal {
		// The cursor cannot go back to a line that has scrolled away, nor tell where one has wrapped.
		lines = Cut(lines[:min(len(lines), max(1, s.Height-1))], s.Width)
	}
	switch {
	case s.drawn == 0:
	case s.Terminal:
		lead = fmt.Sprintf("\x1b[%dF\x1b[J", s.drawn)
	default:
		lead = "\n"
	}
	s.drawn = len(lines)
	fmt.Fprint(s.Out, lead+s.render(lines))
}

// Release has the next frame start afresh, since something else has been printed below the last.
func (s *Screen) Release() { s.drawn = 0 }

func (s *Screen) render(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		for _, span := range line {
			text.WriteString(s.paint(span.Style, Clean(span.Text)))
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func (s *Screen) paint(style Style, text string) string {
	if !s.Colour || style == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(style) + "m" + text + "\x1b[0m"
}

// Clean turns line breaks and tabs into spaces, and spells out whatever else is not printable.
func Clean(text string) string {
	var clean strings.Builder
	for _, r := range text {
		switch {
		case unicode.IsGraphic(r):
			clean.WriteRune(r)
		case unicode.IsSpace(r):
			clean.WriteByte(' ')
		default:
			clean.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return clean.String()
}
