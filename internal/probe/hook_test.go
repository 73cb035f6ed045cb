package probe

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Resolving a hook", func() {
	type where = admissionv1.WebhookClientConfig
	type service = admissionv1.ServiceReference
	resolve := func(config where) *Hook { return configOf(v1alpha1.Configurations{ClientConfig: config}).hooks[0] }

	DescribeTable("finds it", func(config where, url string, podPort int) {
		hook := resolve(config)
		Expect(hook.fault).To(BeEmpty())
		Expect(hook.url).To(Equal(url))
		Expect(hook.podPort).To(BeEquivalentTo(podPort))
	},
		Entry("at a URL as written", where{URL: new("http://hooks.test/a%2Fb?k=v")}, "http://hooks.test/a%2Fb?k=v", 0),
		Entry("in the Pod for localhost", where{URL: new("HTTP://LocalHost./r")}, "http://LocalHost./r", 80),
		Entry("in the Pod for 127.0.0.0/8", where{URL: new("https://127.9.9.9")}, "https://127.9.9.9", 443),
		Entry("in the Pod for ::1", where{URL: new("http://[::1]:7000")}, "http://[::1]:7000", 7000),
		Entry("in the Pod for mapped loopback", where{URL: new("http://[::ffff:127.0.0.1]")}, "http://[::ffff:127.0.0.1]", 80),
		Entry("at a Service, with defaults", where{Service: &service{Name: "s"}}, "http://s.default.svc:8000", 0),
		Entry("at a Service, whose path stays a path",
			where{Service: &service{Name: "s", Namespace: "n", Port: new(int32(81)), Path: new("@x/y?z")}}, "http://s.n.svc:81/@x/y%3Fz", 0),
	)

	DescribeTable("names the fault, and no secret", func(config where, fault string) {
		Expect(resolve(config).fault).To(And(ContainSubstring(fault), Not(ContainSubstring("secret"))))
	},
		Entry("no place", where{}, "exactly one"),
		Entry("two places", where{URL: new("http://a"), Service: &service{Name: "s"}}, "exactly one"),
		Entry("another scheme", where{URL: new("ftp://a?secret")}, "not a valid"),
		Entry("a malformed URL", where{URL: new("http://u:secret@a/%zz")}, "not a valid"),
		Entry("a port out of range", where{URL: new("http://localhost:65616?secret")}, "port"),
		Entry("a Service name that would change the host", where{Service: &service{Name: "hooks.test/"}}, "DNS labels"),
		Entry("a caBundle that is not PEM", where{URL: new("https://a"), CABundle: []byte("secret")}, "caBundle"),
		Entry("a forbidden address", where{URL: new("http://169.254.169.254/?secret")}, "link-local"),
	)

	It("takes 0 for the default period and timeout", func() {
		hook := configOf(v1alpha1.Configurations{PeriodSeconds: new(int32(0))}).hooks[0]
		Expect(hook.period).To(Equal(5 * time.Second))
		Expect(hook.timeout).To(Equal(15 * time.Second))
	})

	It("calls a repeated entry once", func() {
		Expect(configOf(entry(notice, "n", "http://a"), entry(notice, "n", "http://a")).hooks).To(HaveLen(1))
	})
})
