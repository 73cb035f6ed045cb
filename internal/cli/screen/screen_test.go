package screen_test

import (
	"encoding/json"
	"math/rand"
	"strings"
	"testing"
	"testing/quick"
	"unicode"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/internal/cli/screen"
)

func TestScreen(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Screen")
}

var _ = Describe("A screen", func() {
	var out *strings.Builder
	BeforeEach(func() { out = &strings.Builder{} })
	frame := []screen.Line{{screen.Red.In("one"), screen.Text(" two three")}, {screen.Text("four")}, {screen.Text("five")}}

	It("lets no control character through, and keeps the value in JSON and YAML", func() {
		Expect(quick.Check(func(latin []byte) bool {
			text := "\u202e\u2028"
			for _, b := range latin {
				text += string(rune(b))
			}
			var all, asJSON, asYAML strings.Builder
			s := screen.New(&all)
			s.Say("%s", text+string(latin))
			s.Alert(screen.Red, "error", text)
			s.Draw(screen.Table([]screen.Line{{screen.Bold.In(text)}}))
			var fromJSON, fromYAML string
			Expect(screen.New(&asJSON).JSON(text)).To(Succeed())
			Expect(screen.New(&asYAML).YAML(text)).To(Succeed())
			Expect(json.Unmarshal([]byte(asJSON.String()), &fromJSON)).To(Succeed())
			Expect(yaml.Unmarshal([]byte(asYAML.String()), &fromYAML)).To(Succeed())
			return fromJSON == text && fromYAML == text &&
				!strings.ContainsFunc(all.String()+asJSON.String()+asYAML.String(), func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
		}, &quick.Config{Rand: rand.New(rand.NewSource(1))})).To(Succeed())
	})

	It("neither colours nor cuts what goes to a file", func() {
		s := screen.New(out)
		s.Width = 5
		s.Redraw(frame[:1])
		s.Redraw(frame[1:2])
		Expect(out.String()).To(Equal("one two three\n\nfour\n"))
	})

	It("redraws within a terminal's size", func() {
		s := &screen.Screen{Out: out, Terminal: true, Colour: true, Width: 8, Height: 3}
		s.Redraw(frame)
		s.Redraw(frame[2:])
		Expect(out.String()).To(Equal("\x1b[31mone\x1b[0m two…\nfour\n\x1b[2F\x1b[Jfive\n"))
	})

	It("wraps between words, and counts a wide character twice", func() {
		Expect(screen.Wrap("aa bb cc dd ee ff", 5, 2)).To(Equal([]string{"aa bb", "cc d…"}))
		Expect(screen.Shorten("闘技場です", 6)).To(Equal("闘技…"))
	})
})
