package main

import (
	"fmt"
	"io"
	"net"
	"strconv"

	"github.com/squadron-dev/squadron/test/localcluster"
)

// The blocks lie below the ports that Linux and macOS hand out to outgoing connections.
const (
	lowestPort  = 20000
	highestPort = 32000
	blockSize   = 500
)

// portRange is a run of free ports. Until it is closed it listens on the port before them, which keeps
// other demos away.
type portRange struct {
	io.Closer
	first, last int
}

func reservePorts() (*portRange, error) {
	for block := lowestPort; block < highestPort; block += blockSize {
		lock, err := net.Listen("tcp", loopback(block))
		if err != nil {
			continue
		}
		ports := &portRange{lock, block + 1, block + blockSize - 1}
		if ports.isFree() {
			return ports, nil
		}
		lock.Close()
	}
	return nil, fmt.Errorf("found no run of %d free ports between %d and %d", blockSize, lowestPort, highestPort)
}

// allocator is the address of the allocator, which has the first of the ports.
func (r *portRange) allocator() string { return loopback(r.first) }

// metrics is the address of the manager's metrics, which have the second.
func (r *portRange) metrics() string { return loopback(r.first + 1) }

func (r *portRange) isFree() bool {
	for port := r.first; port <= r.last; port++ {
		tcp, err := net.Listen("tcp", loopback(port))
		if err != nil {
			return false
		}
		tcp.Close()
		udp, err := net.ListenPacket("udp", loopback(port))
		if err != nil {
			return false
		}
		udp.Close()
	}
	return true
}

func loopback(port int) string { return net.JoinHostPort(localcluster.Loopback, strconv.Itoa(port)) }
