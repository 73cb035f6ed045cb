package sdk

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"syscall"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

var loopbackV4 = netip.AddrFrom4([4]byte{127, 0, 0, 1})

// Ports are where the SDKs are served. Both may have one port for gRPC. If they have one for REST,
// it is Carrier's, because their paths clash.
type Ports struct {
	CarrierGRPC, CarrierHTTP, AgonesGRPC, AgonesHTTP uint16
}

func (p Ports) grpc() []uint16 { return slices.Compact([]uint16{p.CarrierGRPC, p.AgonesGRPC}) }
func (p Ports) http() []uint16 { return slices.Compact([]uint16{p.CarrierHTTP, p.AgonesHTTP}) }

func (p Ports) validate() error {
	for _, port := range p.grpc() {
		if slices.Contains(p.http(), port) {
			return fmt.Errorf("port %d is given for both gRPC and REST", port)
		}
	}
	return nil
}

// Await returns once a sidecar listens on all the ports.
func (p Ports) Await(ctx context.Context) error {
	for _, port := range append(p.grpc(), p.http()...) {
		address := netip.AddrPortFrom(loopbackV4, port).String()
		err := wait.PollUntilContextCancel(ctx, 20*time.Millisecond, true, func(ctx context.Context) (bool, error) {
			conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
			return err == nil && conn.Close() == nil, nil
		})
		if err != nil {
			return fmt.Errorf("nothing listens on %s: %w", address, err)
		}
	}
	return nil
}

// listen opens a port on both loopback addresses, since clients resolve "localhost" to either.
func listen(port uint16) ([]net.Listener, error) {
	v4, err := net.Listen("tcp", netip.AddrPortFrom(loopbackV4, port).String())
	if err != nil {
		return nil, err
	}
	v6, err := net.Listen("tcp", netip.AddrPortFrom(netip.IPv6Loopback(), port).String())
	switch {
	case err == nil:
		return []net.Listener{v4, v6}, nil
	case errors.Is(err, syscall.EADDRINUSE):
		// The game might reach that other program instead.
		return nil, errors.Join(err, v4.Close())
	default:
		// The Pod has no IPv6.
		return []net.Listener{v4}, nil
	}
}
