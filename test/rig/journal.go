package rig

import (
	"net/http"
	"slices"
	"strings"
	"sync"
)

// A Journal holds a client's requests, in the form "PUT /path".
type Journal struct {
	mu    sync.Mutex
	lines []string
}

// Tap is for rest.Config's Wrap.
func (j *Journal) Tap(next http.RoundTripper) http.RoundTripper { return tap{j, next} }

// Requests returns those whose path has the given part.
func (j *Journal) Requests(part string) []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(j.lines), func(line string) bool { return !strings.Contains(line, part) })
}

// Writes is Requests without the reads.
func (j *Journal) Writes(part string) []string {
	return slices.DeleteFunc(j.Requests(part), func(line string) bool { return strings.HasPrefix(line, http.MethodGet) })
}

type tap struct {
	*Journal
	next http.RoundTripper
}

func (t tap) RoundTrip(request *http.Request) (*http.Response, error) {
	t.mu.Lock()
	t.lines = append(t.lines, request.Method+" "+request.URL.Path)
	t.mu.Unlock()
	return t.next.RoundTrip(request)
}
