package allocation_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"net/http"
	"os"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/util/cert"

	"github.com/squadron-dev/squadron/internal/allocator"
)

func selfSigned(user string) tls.Certificate {
	key := must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	template := &x509.Certificate{Subject: pkix.Name{CommonName: user}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	der := must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key, Leaf: must(x509.ParseCertificate(der))}
}

var _ = Describe("A caller", func() {
	It("gets 401 without a good token, and 403 without the right in that namespace", func() {
		newSquad("arena", 1)
		for _, header := range []string{"Authorization: ", "Authorization: Basic YTpi", "Authorization: Bearer expired"} {
			Expect(leader.ask(inArena, header)).To(beRefused(http.StatusUnauthorized, "not authenticated"))
		}
		Expect(leader.ask(inArena, "Authorization: Bearer "+newAccount("bystander"))).To(beRefused(http.StatusForbidden, "bystander"))
		Expect(leader.ask(`{"namespace":"default"}`)).To(beRefused(http.StatusForbidden, `namespace "default"`))
		Expect(allocated()).To(BeEmpty())
	})

	It("is reviewed once for many requests", func() {
		leader.wire.reset()
		Expect(together(16, func(int) []answer { return []answer{leader.ask(inArena)} })).To(HaveEach(HaveField("Code", http.StatusTooManyRequests)))
		// A second pair is the renewal, on a machine so slow that the first has gone stale.
		Expect(len(leader.wire.written("reviews"))).To(BeNumerically("<=", 4))
	})

	It("may present a certificate of a listed CA, whose name RBAC then judges", func() {
		newSquad("arena", 1)
		mia, bob, file := selfSigned("mia"), selfSigned("bob"), filepath.Join(GinkgoT().TempDir(), "ca.crt")
		Expect(os.WriteFile(file, must(cert.EncodeCertificates(mia.Leaf)), 0o600)).To(Succeed())
		allow("mia")
		r := extraReplica(func(o *allocator.Options) { o.ClientCAFile = file })
		as := func(certificate tls.Certificate) answer {
			config := trust()
			config.Certificates = []tls.Certificate{certificate}
			r.connect(config)
			return r.ask(inArena, "Authorization: ")
		}
		Expect(as(selfSigned("mia"))).To(beRefused(http.StatusUnauthorized, "unknown authority"))
		Expect(as(bob)).To(beRefused(http.StatusUnauthorized, "unknown authority"))
		Expect(as(mia)).To(beServed())

		Expect(os.WriteFile(file, must(cert.EncodeCertificates(mia.Leaf, bob.Leaf)), 0o600)).To(Succeed())
		Eventually(as).WithArguments(bob).Should(beRefused(http.StatusForbidden, `"bob"`))
	})
})

var _ = Describe("The certificate", func() {
	handshake := func(r *replica, config *tls.Config, name string) error {
		config.ServerName = name
		conn, err := tls.Dial("tcp", r.address, config)
		if err != nil {
			return err
		}
		return conn.Close()
	}

	It("names the Service and loopback, and gains names under the same CA", func() {
		config := trust()
		for i, name := range []string{"squadron-allocator.squadron-system.svc", "squadron-allocator", "localhost", "::1"} {
			Expect(handshake(either(i), config, name)).To(Succeed())
		}
		Expect(handshake(leader, config, "play.example.com")).NotTo(Succeed())
		r := extraReplica(func(o *allocator.Options) { o.Names = []string{"play.example.com"} })
		Expect(handshake(r, config, "play.example.com")).To(Succeed())
	})

	It("may be given as files, which are reloaded", func() {
		dir := GinkgoT().TempDir()
		certFile, keyFile := filepath.Join(dir, "tls.crt"), filepath.Join(dir, "tls.key")
		write := func() *tls.Config {
			certificate, key, err := cert.GenerateSelfSignedCertKey("localhost", nil, nil)
			Expect(err).NotTo(HaveOccurred())
			Expect(os.WriteFile(certFile, certificate, 0o600)).To(Succeed())
			Expect(os.WriteFile(keyFile, key, 0o600)).To(Succeed())
			return &tls.Config{RootCAs: must(cert.NewPoolFromBytes(certificate))}
		}
		first := write()
		r := extraReplica(func(o *allocator.Options) { o.CertFile, o.KeyFile = certFile, keyFile })
		Expect(handshake(r, first, "localhost")).To(Succeed())
		Eventually(handshake).WithArguments(r, write(), "localhost").Should(Succeed())
	})
})
