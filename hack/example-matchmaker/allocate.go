package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const maxTries = 4

type allocator struct {
	client                           *http.Client
	url, tokenFile, namespace, squad string
	wait                             time.Duration
}

type match struct {
	id      string
	players []string
}

type request struct {
	Namespace string     `json:"namespace"`
	Selectors []selector `json:"gameServerSelectors"`
	Metadata  metadata   `json:"metadata"`
}

type selector struct {
	MatchLabels map[string]string `json:"matchLabels"`
}

type metadata struct {
	Labels      map[string]string `json:"labels"`
	Annotations map[string]string `json:"annotations"`
}

// reply is a server, or else an error's message.
type reply struct {
	GameServerName, Address string
	Ports                   []struct {
		Name string
		Port int
	}
	Message string
}

func (r *reply) endpoints() (all []string) {
	for _, port := range r.Ports {
		all = append(all, fmt.Sprintf("%s (%s)", net.JoinHostPort(r.Address, strconv.Itoa(port.Port)), port.Name))
	}
	return all
}

// allocate tries again when it cannot tell what became of a request. That is safe, because the match's
// ID is the idempotency key: a request that did get a server gets the same one again.
func (a *allocator) allocate(ctx context.Context, m match) (*reply, error) {
	players, err := json.Marshal(m.players)
	if err != nil {
		return nil, err
	}
	body, err := json.Marshal(request{
		Namespace: a.namespace,
		Selectors: []selector{{MatchLabels: map[string]string{"carrier.ocgi.dev/squad": a.squad}}},
		Metadata:  metadata{Labels: map[string]string{"match": m.id}, Annotations: map[string]string{"players": string(players)}},
	})
	if err != nil {
		return nil, err
	}
	for try := 1; ; try++ {
		server, inDoubt, err := a.post(ctx, m.id, body)
		if !inDoubt || try == maxTries || ctx.Err() != nil {
			return server, err
		}
		time.Sleep(time.Duration(try) * 250 * time.Millisecond)
	}
}

func (a *allocator) post(ctx context.Context, key string, body []byte) (server *reply, inDoubt bool, err error) {
	// A Pod's token is replaced before it expires, so it is read each time.
	token, err := os.ReadFile(a.tokenFile)
	if err != nil {
		return nil, false, err
	}
	out, err := http.NewRequestWithContext(ctx, http.MethodPost, strings.TrimSuffix(a.url, "/")+"/gameserverallocation", bytes.NewReader(body))
	if err != nil {
		return nil, false, err
	}
	out.Header.Set("Authorization", "Bearer "+string(bytes.TrimSpace(token)))
	out.Header.Set("Idempotency-Key", key)
	out.Header.Set("Squadron-Wait-Seconds", fmt.Sprint(a.wait.Seconds()))
	response, err := a.client.Do(out)
	if err != nil {
		return nil, true, err
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(&server); err != nil || server == nil {
		return nil, true, fmt.Errorf("status %d, with no readable reply", response.StatusCode)
	}
	if response.StatusCode != http.StatusOK {
		return nil, response.StatusCode == http.StatusServiceUnavailable, fmt.Errorf("status %d: %q", response.StatusCode, server.Message)
	}
	return server, false, nil
}
