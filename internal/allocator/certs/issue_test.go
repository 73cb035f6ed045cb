package certs

import (
	"crypto/tls"
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
)

func TestCerts(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Certs")
}

var _ = Describe("A certificate that is made", func() {
	start, names := time.Now(), []string{"localhost", "::1", "*.example.com"}
	renew := func(data map[string][]byte, names []string, now time.Time) map[string][]byte {
		next, err := renewed(data, names, now)
		Expect(err).NotTo(HaveOccurred())
		return next
	}
	verify := func(data map[string][]byte, ca []byte, name string, now time.Time) error {
		pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
		Expect(err).NotTo(HaveOccurred())
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(ca)
		_, err = pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: name, CurrentTime: now})
		return err
	}

	It("is renewed months before it ends, and a caller's copy of the CA lasts its whole life", func() {
		const month = servingLife / 12
		data := renew(nil, names, start)
		first := data[CACertKey]
		for now := start; now.Before(start.Add(caLife - 3*month)); now = now.Add(month) {
			data = renew(data, names, now)
			Expect(verify(data, first, "localhost", now.Add(3*month))).To(Succeed())
		}
		Expect(verify(data, data[CACertKey], "localhost", start.Add(caLife+time.Hour))).To(Succeed())
	})

	It("comes to rest between managers with different names", func() {
		data := renew(renew(nil, names, start), []string{"10.0.0.1"}, start)
		Expect(renew(data, names, start)).To(Equal(data))
		Expect(verify(data, data[CACertKey], "10.0.0.1", start)).To(Succeed())
	})

	It("is made anew if the CA is damaged", func() {
		data := renew(nil, names, start)
		data[caKeyKey] = []byte("oops")
		data = renew(data, names, start)
		Expect(verify(data, data[CACertKey], "a.example.com", start)).To(Succeed())
	})
})
