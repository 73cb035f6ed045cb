// Package certs makes the allocator's certificate, and keeps it in a Secret that all managers share.
package certs

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"maps"
	"net"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// The Secret's keys for the CA, beside those of the serving certificate.
const (
	CACertKey = "ca.crt"
	caKeyKey  = "ca.key"
)

const (
	servingLife = 365 * 24 * time.Hour
	caLife      = 10 * servingLife
	clockSkew   = time.Hour
)

// renewed returns a Secret's data with whatever is missing, unreadable or near its end made anew.
func renewed(data map[string][]byte, names []string, now time.Time) (map[string][]byte, error) {
	next := map[string][]byte{}
	maps.Copy(next, data)
	ca, err := tls.X509KeyPair(next[CACertKey], next[caKeyKey])
	if err != nil || isDue(ca.Leaf, now) {
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: "Squadron allocator CA"}, NotBefore: now.Add(-clockSkew), NotAfter: now.Add(caLife),
			IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
		}
		// A CA keeps its key, so callers who hold its earlier certificate go on trusting it until that ends.
		if next[CACertKey], next[caKeyKey], err = issue(template, ca.PrivateKey, nil); err != nil {
			return nil, err
		}
		if ca, err = tls.X509KeyPair(next[CACertKey], next[caKeyKey]); err != nil {
			return nil, err
		}
	}

	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Squadron allocator"}, NotBefore: now.Add(-clockSkew), NotAfter: now.Add(servingLife),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if old, err := tls.X509KeyPair(next[corev1.TLSCertKey], next[corev1.TLSPrivateKeyKey]); err == nil && !isDue(old.Leaf, now) && old.Leaf.CheckSignatureFrom(ca.Leaf) == nil {
		names = slices.DeleteFunc(slices.Clone(names), func(name string) bool {
			return slices.Contains(old.Leaf.DNSNames, name) || old.Leaf.VerifyHostname(name) == nil
		})
		if len(names) == 0 {
			return next, nil
		}
		// Managers with different names, as during an upgrade, must not undo each other's work.
		template.DNSNames, template.IPAddresses = old.Leaf.DNSNames, old.Leaf.IPAddresses
	}
	for _, name := range names {
		if ip := net.ParseIP(name); ip != nil {
			template.IPAddresses = append(template.IPAddresses, ip)
		} else {
			template.DNSNames = append(template.DNSNames, name)
		}
	}
	next[corev1.TLSCertKey], next[corev1.TLSPrivateKeyKey], err = issue(template, nil, &ca)
	return next, err
}

// isDue reports whether less than a third of a certificate's life is left.
func isDue(c *x509.Certificate, now time.Time) bool {
	return c.NotAfter.Sub(now) < c.NotAfter.Sub(c.NotBefore)/3
}

// issue makes a key if none is given. With no CA, the certificate signs itself.
func issue(template *x509.Certificate, given crypto.PrivateKey, ca *tls.Certificate) (certPEM, keyPEM []byte, err error) {
	key, ok := given.(crypto.Signer)
	if !ok {
		if key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
			return nil, nil, err
		}
	}
	if ca == nil {
		ca = &tls.Certificate{Leaf: template, PrivateKey: key}
	}
	der, err := x509.CreateCertificate(rand.Reader, template, ca.Leaf, key.Public(), ca.PrivateKey)
	if err != nil {
		return nil, nil, err
	}
	keyPEM, err = keyutil.MarshalPrivateKeyToPEM(key)
	return pem.EncodeToMemory(&pem.Block{Type: cert.CertificateBlockType, Bytes: der}), keyPEM, err
}
