package probe

import (
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func FuzzReply(f *testing.F) {
	for _, seed := range []string{`{"response":{"allowed":true,"reason":"\u001b[2J` + strings.Repeat("é", 200) + `"}}`, `{"response":null}`, `[`, "{\"response\":{\"reason\":\"\xff\"}}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		g := NewWithT(t)
		said, err := decodeReply(v1alpha1.DeletableWebhook, []byte(body))
		if err != nil {
			g.Expect(err).To(BeAssignableToTypeOf(failure("")), "any other error may quote the reply")
			g.Expect(said).To(BeZero())
		}
		g.Expect(!said.Allowed || strings.Contains(body, "true")).To(BeTrue(), "only a yes may release a server")
		g.Expect(len(said.Reason)).To(BeNumerically("<=", maxReason))
		g.Expect(utf8.ValidString(said.Reason) && !strings.ContainsFunc(said.Reason, unicode.IsControl)).To(BeTrue(), said.Reason)
	})
}

// FuzzURL only parses. It dials nothing.
func FuzzURL(f *testing.F) {
	for _, seed := range []string{"http://hooks.test/a?b", "https://u:p@[::1]:8443", "http://LOCALHOST.", "http://[fe80::1%25a]/", "http://a:0", "ftp://a", "http://[::1%25\x80]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var hook Hook
		if hook.locate(admissionv1.WebhookClientConfig{URL: &text}) != nil {
			return
		}
		g := NewWithT(t)
		called, err := url.Parse(hook.url)
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(called.Scheme).To(BeElementOf("http", "https"))
		if addr, err := netip.ParseAddr(called.Hostname()); err == nil && hook.podPort == 0 {
			g.Expect(checkAddress(addr, false)).To(Succeed(), "the URL that is called must be the one that was checked")
		}
	})
}
