package probe

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"net/http/httptest"
	"net/netip"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/net/dns/dnsmessage"
)

// resolving returns a resolver that, in memory, gives every name one IPv4 address.
func resolving(addr string) *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		near, far := net.Pipe()
		go func() {
			defer GinkgoRecover()
			defer far.Close()
			var size uint16
			Expect(binary.Read(far, binary.BigEndian, &size)).To(Succeed())
			query := make([]byte, size)
			Expect(io.ReadFull(far, query)).To(BeEquivalentTo(size))
			var m dnsmessage.Message
			Expect(m.Unpack(query)).To(Succeed())
			m.Response, m.Authoritative = true, true
			if q := m.Questions[0]; q.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: q.Name, Class: q.Class},
					Body:   &dnsmessage.AResource{A: netip.MustParseAddr(addr).As4()},
				}}
			}
			reply, err := m.Pack()
			Expect(err).NotTo(HaveOccurred())
			_, _ = far.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(reply))), reply...))
		}()
		return near, nil
	}}
}

var _ = Describe("The address guard", func() {
	DescribeTable("refuses, for a Pod too", func(addr, cause string) {
		Expect(checkAddress(netip.MustParseAddr(addr), false)).To(MatchError(ContainSubstring(cause)))
		Expect(checkAddress(netip.MustParseAddr(addr), true)).To(MatchError(ContainSubstring(cause)))
	},
		EntryDescription("%s as %s"),
		Entry(nil, "169.254.169.254", "link-local"),
		Entry(nil, "::ffff:169.254.169.254", "link-local"),
		Entry(nil, "64:ff9b::169.254.169.254", "link-local"),
		Entry(nil, "64:ff9b:1::169.254.169.254", "link-local"),
		Entry(nil, "fe80::1%eth0", "link-local"),
		Entry(nil, "0.0.0.0", "unspecified"),
		Entry(nil, "::", "unspecified"),
		Entry(nil, "::ffff:0.0.0.0", "unspecified"),
		Entry(nil, "255.255.255.255", "broadcast"),
		Entry(nil, "224.0.0.1", "multicast"),
		Entry(nil, "ff02::1", "multicast"),
		Entry(nil, "100.100.100.200", "metadata"),
		Entry(nil, "::ffff:168.63.129.16", "metadata"),
		Entry(nil, "fd00:ec2::254%eth0", "metadata"),
	)

	It("allows private and public addresses, and loopback for a Pod alone", func() {
		for _, addr := range []string{"10.0.0.1", "100.64.0.1", "203.0.113.1", "fd00::1", "64:ff9b::203.0.113.1"} {
			Expect(checkAddress(netip.MustParseAddr(addr), false)).To(Succeed(), addr)
		}
		for _, addr := range []string{"127.3.0.1", "::1", "::ffff:127.0.0.1"} {
			Expect(checkAddress(netip.MustParseAddr(addr), true)).To(Succeed(), addr)
			Expect(checkAddress(netip.MustParseAddr(addr), false)).To(MatchError(ContainSubstring("loopback")), addr)
		}
	})

	DescribeTable("judges a name by where it leads", func(addr, cause string) {
		dialer := guardedDialer(false)
		dialer.Resolver = resolving(addr)
		// This dialer never connects, even if the guard is broken.
		guard := dialer.ControlContext
		dialer.ControlContext = func(ctx context.Context, network, address string, raw syscall.RawConn) error {
			if err := guard(ctx, network, address, raw); err != nil {
				return err
			}
			return failure("passed " + address)
		}
		d := drive(NewCaller(dialer.DialContext), runningServer(), entry(readiness, "ready", "http://hooks.test./"))
		Expect(d.cause()).To(ContainSubstring(cause))
	},
		Entry("to a link-local address", "169.254.169.254", "link-local"),
		Entry("to loopback", "127.0.0.1", "loopback"),
		Entry("to a private address", "10.1.2.3", "passed 10.1.2.3:80"),
	)

	It("is on by default, and lets only a Pod's call reach loopback", func(ctx context.Context) {
		address := newMock(httptest.NewServer, replying(yesReply)).Listener.Addr().String()
		caller := NewCaller(nil)
		Expect(caller.dialHost(ctx, "tcp", address)).Error().To(MatchError(ContainSubstring("loopback")))
		conn, err := caller.dialPod(ctx, "tcp", address)
		Expect(err).NotTo(HaveOccurred())
		Expect(conn.Close()).To(Succeed())
	})

	DescribeTable("dials nothing", func(url, podAddress, cause string) {
		m, server := newMock(httptest.NewServer, replying(yesReply)), runningServer()
		server.Status.Address = podAddress
		Expect(drive(NewCaller(m.dial), server, entry(readiness, "ready", url)).cause()).To(ContainSubstring(cause))
		Expect(m.dials()).To(BeEmpty())
	},
		Entry("for a forbidden address in the URL", "http://[::ffff:a9fe:a9fe]/", "10.0.0.1", "link-local"),
		Entry("for a forbidden address in the status", "http://localhost/", "169.254.169.254", "link-local"),
		Entry("for a name in the status", "http://localhost/", "hooks.test", "not an IP address"),
		Entry("for no address in the status", "http://localhost/", "", "not an IP address"),
	)
})
