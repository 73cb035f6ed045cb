package probe

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"syscall"
)

// Whoever may edit a WebhookConfiguration chooses where the manager sends requests, from inside the
// cluster. These addresses are never a hook, and often hand out credentials.
var (
	// metadata lists the clouds' instance services that are not link-local.
	metadata = prefixes(
		"100.100.100.200/32",    // Alibaba Cloud
		"168.63.129.16/32",      // Azure
		"192.0.0.192/32",        // Oracle Cloud
		"fd00:c1::a9fe:0/112",   // Oracle Cloud
		"fd00:ec2::/32",         // AWS
		"fd20:ce::254/128",      // Google Cloud
		"fd00:a9fe:a9fe::1/128", // Akamai
	)
	// nowhere is the unspecified and broadcast addresses. Linux takes the former to mean this host.
	nowhere = prefixes("0.0.0.0/8", "::/128", "255.255.255.255/32")
	// nat64 addresses reach the IPv4 address in their last four bytes.
	nat64 = prefixes("64:ff9b::/96", "64:ff9b:1::/48")
)

// checkAddress refuses an address that a hook may not have. Only a Pod may be on loopback, as it is in
// a simulated cluster; any other hook there would reach the caller's own ports.
func checkAddress(addr netip.Addr, isPod bool) error {
	addr = addr.WithZone("").Unmap()
	if within(nat64, addr) {
		addr = netip.AddrFrom4([4]byte(addr.AsSlice()[12:]))
	}
	switch {
	case addr.IsLoopback() && !isPod:
		return failure("the host resolves to a loopback address, which is not allowed")
	case addr.IsLinkLocalUnicast():
		return failure("link-local addresses are not allowed")
	case addr.IsMulticast():
		return failure("multicast addresses are not allowed")
	case within(nowhere, addr):
		return failure("unspecified and broadcast addresses are not allowed")
	case within(metadata, addr):
		return failure("cloud metadata addresses are not allowed")
	}
	return nil
}

// guardedDialer checks each address between resolving a name and connecting, so a name cannot give
// one address to the check and another to the call.
func guardedDialer(isPod bool) *net.Dialer {
	return &net.Dialer{ControlContext: func(_ context.Context, _, address string, _ syscall.RawConn) error {
		target, err := netip.ParseAddrPort(address)
		if err != nil {
			return err
		}
		return checkAddress(target.Addr(), isPod)
	}}
}

func within(ranges []netip.Prefix, addr netip.Addr) bool {
	return slices.ContainsFunc(ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
}

func prefixes(texts ...string) []netip.Prefix {
	parsed := make([]netip.Prefix, len(texts))
	for i, text := range texts {
		parsed[i] = netip.MustParsePrefix(text)
	}
	return parsed
}
