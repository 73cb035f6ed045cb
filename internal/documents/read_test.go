package documents_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/internal/documents"
)

func TestDocuments(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Documents")
}

const limit = 1 << 20

func read(text string) ([]json.RawMessage, error) {
	return documents.Read(strings.NewReader(text), limit)
}

func aliasesOfAliases(levels int) string {
	text := "a0: &a0 [x]\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	return text
}

func nested(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }

var _ = DescribeTable("A file is refused", func(text, cause string) {
	Expect(read(text)).Error().To(MatchError(ContainSubstring(cause)))
},
	Entry("for its size", strings.Repeat(" ", limit+1), "larger than 1 MiB"),
	Entry("for many aliases of a long text", "a: &a "+strings.Repeat("x", 1<<18)+"\nb: ["+strings.Repeat("*a, ", 90)+"]", "aliases written out"),
	Entry("for aliases of aliases", aliasesOfAliases(20), "aliases written out"),
	Entry("for aliases that add up over its documents", strings.Repeat(aliasesOfAliases(4)+"---\n", 50), "aliases written out"),
	Entry("for a great many tiny values", "["+strings.Repeat("a,", limit/8)+"]", "more than 131072 keys and values"),
	Entry("for an alias within itself", "a: &a [*a]", "nested more than 100"),
	Entry("for deep YAML", "a: "+nested(5000), "line 1: it is nested more than 100"),
	Entry("for deep JSON", nested(5000), "nested more than 100"),
	Entry("for a key that YAML repeats", "a: 1\nb: 2\na: 3", `line 3: mapping key "a" already defined at line 1`),
	Entry("for a key that JSON repeats", `{} {"b":{"a":1,"a":2}}`, `document 2: duplicate field "a"`),
	Entry("for a quantity with a huge exponent", "resources: {limits: {cpu: '1e-999999999'}}", `limits.cpu: "1e-999999999" is out of range`),
	Entry("for one that is a number", `{"emptyDir":{"sizeLimit":1e-999999999}}`, "emptyDir.sizeLimit"),
	Entry("for one with a huge number of digits", "requests: {cpu: '"+strings.Repeat("9", 1<<19)+"'}", "requests.cpu"),
)

var _ = It("A file may have aliases, merges, ordinary quantities, and other text that looks like a huge one", func() {
	Expect(read("a: &a {limits: {cpu: 1e3m}, commit: '1e234567'}\nb: {<<: *a, commit: new}\n---\n" + nested(99))).To(HaveExactElements(
		MatchJSON(`{"a":{"limits":{"cpu":"1e3m"},"commit":"1e234567"},"b":{"limits":{"cpu":"1e3m"},"commit":"new"}}`), MatchJSON(nested(99))))
})

var _ = It("A whole number may have a point, in JSON as in YAML", func() {
	found, err := read(`[2.0, -30.00,"4.0",0.5,1.0e2]`)
	Expect(err).NotTo(HaveOccurred())
	Expect(strings.ReplaceAll(string(found[0]), " ", "")).To(Equal(`[2,-30,"4.0",0.5,1.0e2]`))
})

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"a: &a {b: 1}\nc: {<<: *a}\n---\n[1, yes, ~]", `{"a":"\/"} [2]`, "\xff\xfea\x00", "? [a]\n: !!binary eA==", aliasesOfAliases(3)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g := NewWithT(t)
		found, err := read(text)
		if err != nil {
			return
		}
		var size int
		for _, document := range found {
			size += len(document)
			if len(document) <= limit {
				g.Expect(read(string(document))).To(HaveExactElements(BeEquivalentTo(bytes.TrimSpace(document))), "what was read must read back the same")
			}
		}
		g.Expect(size).To(BeNumerically("<=", 7*limit), "JSON's longest escape has six bytes, and its punctuation adds to that")
	})
}
