package main

import (
	"context"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	pingPeriod   = 50 * time.Millisecond
	replyTimeout = 5 * time.Second
)

// player is a UDP client of one server.
type player struct {
	net.Conn
	server string
}

// connect finds the server's address as a matchmaker would, in its status.
func connect(server *v1alpha1.GameServer) (*player, error) {
	address := addressOf(server)
	if address == "" {
		return nil, fmt.Errorf("the status of %s has no port named game", server.Name)
	}
	conn, err := net.Dial("udp", address)
	return &player{conn, server.Name}, err
}

func addressOf(server *v1alpha1.GameServer) string {
	if server.Status.LoadBalancerStatus == nil {
		return ""
	}
	for _, ingress := range server.Status.LoadBalancerStatus.Ingress {
		for _, port := range ingress.Ports {
			if port.Name == "game" && port.ExternalPort != nil {
				return net.JoinHostPort(ingress.IP, strconv.Itoa(int(*port.ExternalPort)))
			}
		}
	}
	return ""
}

// ask sends a command, and fails unless this server, on this build, answers with this word.
func (p *player) ask(command, word, build string) (string, error) {
	if err := p.SetDeadline(time.Now().Add(replyTimeout)); err != nil {
		return "", err
	}
	if _, err := p.Write([]byte(command)); err != nil {
		return "", fmt.Errorf("sending %s to %s: %w", command, p.server, err)
	}
	buffer := make([]byte, 512)
	n, err := p.Read(buffer)
	if err != nil {
		return "", fmt.Errorf("%s did not answer %s: %w", p.server, command, err)
	}
	reply, want := strings.TrimSpace(string(buffer[:n])), fmt.Sprintf("%s server=%s build=%s ", word, p.server, build)
	if !strings.HasPrefix(reply, want) {
		return "", fmt.Errorf("the answer to %s was %q, which does not start with %q", command, reply, want)
	}
	return reply, nil
}

// narrate is ask, in view of the audience.
func (p *player) narrate(command, word, build string) error {
	reply, err := p.ask(command, word, build)
	if err == nil {
		fmt.Printf("  udp %s  %s -> %s\n", p.RemoteAddr(), command, reply)
	}
	return err
}

// playDuring pings from before the work starts until after it ends. The first ping that is not
// answered with pong ends both: a restarted process would not know the player.
func (p *player) playDuring(ctx context.Context, build string, work func(context.Context) error) (pings int, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()
	for finished := false; !finished; pings++ {
		select {
		case err = <-done:
			finished = true
		case <-time.After(pingPeriod):
		}
		if _, err := p.ask("ping", "pong", build); err != nil {
			return pings, fmt.Errorf("the match was interrupted: %w", err)
		}
	}
	return pings, err
}

// tryOnce sends one command as a new player.
func tryOnce(server *v1alpha1.GameServer, command, word, build string) error {
	p, err := connect(server)
	if err != nil {
		return err
	}
	defer p.Close()
	return p.narrate(command, word, build)
}
