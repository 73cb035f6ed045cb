package wiretap

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"path"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// A Call is what a request asks of the API server.
type Call struct {
	Method, Path                           string
	Namespace, Resource, Name, Subresource string
	Watch                                  bool
}

// CallOf reads a request's method and URL.
func CallOf(request *http.Request) Call {
	c := Call{Method: request.Method, Path: request.URL.Path, Watch: request.URL.Query().Get("watch") == "true"}
	parts, prefix := strings.Split(c.Path, "/"), len([]string{"", "api", "version"})
	if strings.HasPrefix(c.Path, "/apis/") {
		prefix++ // the group
	}
	if parts = parts[min(prefix, len(parts)):]; len(parts) > 2 && parts[0] == "namespaces" {
		c.Namespace, parts = parts[1], parts[2:]
	}
	parts = append(parts, "", "", "")
	c.Resource, c.Name, c.Subresource = parts[0], parts[1], parts[2]
	return c
}

// Kind has the form "PUT gameservers/status".
func (c Call) Kind() string { return c.Method + " " + path.Join(c.Resource, c.Subresource) }

// IsWrite holds for all but reads and watches.
func (c Call) IsWrite() bool { return c.Method != http.MethodGet }

// Refusal is a reply as the API server would give it.
func Refusal(code int) *http.Response {
	status := apierrors.NewGenericServerResponse(code, "", schema.GroupResource{}, "", "not today", 0, false).Status()
	status.APIVersion, status.Kind = "v1", "Status"
	body, _ := json.Marshal(status) // a status always encodes
	return &http.Response{StatusCode: code, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(bytes.NewReader(body))}
}

// Buffer reads a reply's body, and leaves it to be read again.
func Buffer(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	response.Body = io.NopCloser(bytes.NewReader(body))
	return body, err
}
