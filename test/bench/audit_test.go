package bench

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	managerUser = "system:serviceaccount:" + home + ":squadron-manager"
	sidecarUser = "system:serviceaccount:" + namespace + ":" + v1alpha1.SDKAccount
)

// A watch is logged when it starts, and any other request when it ends.
const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - {level: Metadata, users: &users ["` + managerUser + `", "` + sidecarUser + `"], verbs: [watch], omitStages: [ResponseComplete]}
  - {level: Metadata, users: *users}
`

// An audit counts requests from the API server's audit log. Its metrics do not say who asked.
type audit struct {
	path   string
	read   int64
	counts requests
}

type request struct {
	user, verb, resource string
	code                 int
}

type requests map[request]int

// newAudit also returns the flags with which the API server keeps the log.
func newAudit(dir string) (*audit, map[string]string, error) {
	a, policy := &audit{path: filepath.Join(dir, "audit.log"), counts: requests{}}, filepath.Join(dir, "audit.yaml")
	flags := map[string]string{"audit-policy-file": policy, "audit-log-path": a.path, "audit-log-maxsize": "1000000"}
	return a, flags, os.WriteFile(policy, []byte(auditPolicy), 0o600)
}

// requests are all those so far.
func (r *rig) requests() requests {
	r.must(r.audit.catchUp())
	return maps.Clone(r.audit.counts)
}

func (a *audit) catchUp() error {
	file, err := os.Open(a.path)
	if err != nil {
		return err
	}
	defer file.Close()
	if _, err := file.Seek(a.read, io.SeekStart); err != nil {
		return err
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		var event struct {
			Verb           string
			User           struct{ Username string }
			ObjectRef      struct{ Resource, Subresource string }
			ResponseStatus struct{ Code int }
		}
		if err := errors.Join(err, json.Unmarshal(line, &event)); err != nil {
			return fmt.Errorf("reading the audit log: %w", err)
		}
		a.read += int64(len(line))
		a.counts[request{event.User.Username, event.Verb, path.Join(event.ObjectRef.Resource, event.ObjectRef.Subresource), event.ResponseStatus.Code}]++
	}
}

func (all requests) since(earlier requests) requests {
	later := requests{}
	for each, n := range all {
		if n > earlier[each] {
			later[each] = n - earlier[each]
		}
	}
	return later
}

// total counts a user's requests with these verbs, or with any. It leaves out the leader's lease.
func (all requests) total(user string, verbs ...string) (sum int) {
	for each, n := range all {
		if each.user == user && each.resource != "leases" && (len(verbs) == 0 || slices.Contains(verbs, each.verb)) {
			sum += n
		}
	}
	return sum
}

// writes counts those that failed too.
func (all requests) writes(user string) int {
	return all.total(user, "create", "update", "patch", "delete", "deletecollection")
}

func (all requests) String() string {
	var lines []string
	for each, n := range all {
		account := each.user[strings.LastIndex(each.user, ":")+1:]
		lines = append(lines, fmt.Sprintf("%-16s %-26s %-6s %d %7d", account, each.resource, each.verb, each.code, n))
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
