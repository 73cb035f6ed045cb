package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"
)

const (
	pingPeriod  = 500 * time.Millisecond
	callTimeout = 5 * time.Second
)

// sdk is a client of Agones' SDK over REST. Of a call that fails, it only takes note: the sidecar may be
// restarting, and the players must not notice.
type sdk struct {
	url string
	// afterMatch is "shutdown", "ready" or "exit".
	afterMatch string
	// allocated is what the watch last showed.
	allocated atomic.Bool
}

func newSDK(port, afterMatch string) (*sdk, error) {
	if afterMatch != "shutdown" && afterMatch != "ready" && afterMatch != "exit" {
		return nil, fmt.Errorf("GAME_SDK is %q, and not one of shutdown, ready and exit", afterMatch)
	}
	return &sdk{url: "http://" + net.JoinHostPort("localhost", port), afterMatch: afterMatch}, nil
}

// run speaks for the game. It returns when the game should exit.
func (s *sdk) run(ctx context.Context, g *game) {
	go s.watch(ctx)
	// owed are the calls that have yet to succeed, in order.
	owed, inMatch := []string{"/ready"}, false
	for tick := time.Tick(pingPeriod); ctx.Err() == nil; {
		// This takes the game's lock, so a game that hangs stops pinging.
		playing, ended := g.match(s.afterMatch != "ready")
		switch {
		case ended && s.afterMatch == "exit":
			return
		case ended:
			owed = append(owed, "/"+s.afterMatch)
		case playing && !inMatch && (!s.allocated.Load() || len(owed) > 0):
			// No matchmaker sent this player. Allocated, the server is safe from scale-downs and rollouts.
			owed = append(owed, "/allocate")
		}
		inMatch = playing
		for len(owed) > 0 && s.call(ctx, owed[0]) {
			log.Printf("called %s", owed[0])
			s.allocated.Store(owed[0] == "/allocate")
			owed = owed[1:]
		}
		s.call(ctx, "/health")
		select {
		case <-ctx.Done():
		case <-tick:
		case <-g.stirred:
		}
	}
}

func (s *sdk) call(ctx context.Context, path string) bool {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return s.request(ctx, http.MethodPost, path, strings.NewReader("{}"), func(reply io.Reader) error {
		_, err := io.Copy(io.Discard, reply)
		return err
	})
}

// watch follows the server's state, through restarts of the sidecar.
func (s *sdk) watch(ctx context.Context) {
	for ctx.Err() == nil {
		s.request(ctx, http.MethodGet, "/watch/gameserver", nil, func(reply io.Reader) error {
			for events, was := json.NewDecoder(reply), false; ; {
				var event struct {
					Result struct {
						Meta   struct{ Labels map[string]string } `json:"object_meta"`
						Status struct{ State string }
					}
				}
				if err := events.Decode(&event); err != nil {
					return err
				}
				allocated := event.Result.Status.State == "Allocated"
				if allocated && !was {
					log.Printf("allocated, match=%q", event.Result.Meta.Labels["match"])
				}
				was = allocated
				s.allocated.Store(allocated)
			}
		})
		time.Sleep(pingPeriod)
	}
}

func (s *sdk) request(ctx context.Context, method, path string, body io.Reader, read func(io.Reader) error) bool {
	err := func() error {
		request, err := http.NewRequestWithContext(ctx, method, s.url+path, body)
		if err != nil {
			return err
		}
		reply, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusOK {
			return fmt.Errorf("the sidecar answered %s", reply.Status)
		}
		return read(reply.Body)
	}()
	if err != nil && !errors.Is(err, context.Canceled) {
		log.Printf("calling %s: %v", path, err)
	}
	return err == nil
}
