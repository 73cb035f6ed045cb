package localcluster

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"k8s.io/utils/lru"
)

// promised holds the addresses that were given out lately. Until their takers listen, the system thinks them free.
var promised = struct {
	sync.Mutex
	*lru.Cache
}{Cache: lru.New(1024)}

// FreeAddress is an address on loopback at which nothing listened a moment ago, and which no recent call has returned.
func FreeAddress() (string, error) {
	promised.Lock()
	defer promised.Unlock()
	for {
		listener, err := net.Listen("tcp", net.JoinHostPort(Loopback, "0"))
		if err != nil {
			return "", err
		}
		defer listener.Close()
		address := listener.Addr().String()
		if _, given := promised.Get(address); !given {
			promised.Add(address, nil)
			return address, nil
		}
	}
}

// Scrape reads a manager's metrics. The keys are the series as they are served, such as `name{a="b"}`.
func Scrape(ctx context.Context, address string) (map[string]float64, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/metrics", nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("scraping: %s: %s", response.Status, body)
	}
	values := map[string]float64{}
	for line := range strings.Lines(string(body)) {
		if at := strings.LastIndex(line, " "); line[0] != '#' && at > 0 {
			if values[line[:at]], err = strconv.ParseFloat(strings.TrimSpace(line[at:]), 64); err != nil {
				return nil, err
			}
		}
	}
	return values, nil
}
