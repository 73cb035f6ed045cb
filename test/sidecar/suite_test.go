// Package sidecar_test runs the sidecar's program: alone, and against an API server with a manager.
package sidecar_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/squadron-dev/squadron/test/rig"
)

var program string

func TestSidecar(t *testing.T) { rig.Run(t, "Sidecar", time.Second) }

var _ = BeforeSuite(func() {
	var err error
	program, err = gexec.Build("github.com/squadron-dev/squadron/cmd/sidecar", "-tags", "grpcnotrace")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(gexec.CleanupBuildArtifacts)
	startCluster()
})

// process is a sidecar, running or not, and its ports.
type process struct {
	*gexec.Session
	agonesGRPC, carrierGRPC int
	agones, carrier         restAPI
}

func newProcess() *process {
	var ports [4]int
	for i := range ports {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer listener.Close()
		ports[i] = listener.Addr().(*net.TCPAddr).Port
	}
	return &process{agonesGRPC: ports[0], carrierGRPC: ports[1], agones: restAPI(ports[2]), carrier: restAPI(ports[3])}
}

func (p *process) run(args ...string) *gexec.Session {
	GinkgoHelper()
	cmd := exec.Command(program, args...)
	cmd.Env = []string{
		fmt.Sprint("AGONES_SDK_GRPC_PORT=", p.agonesGRPC), fmt.Sprint("AGONES_SDK_HTTP_PORT=", p.agones),
		fmt.Sprint("CARRIER_SDK_GRPC_PORT=", p.carrierGRPC), fmt.Sprint("CARRIER_SDK_HTTP_PORT=", p.carrier),
	}
	session, err := gexec.Start(cmd, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait() })
	return session
}

func (p *process) start(args ...string) *process {
	GinkgoHelper()
	p.Session = p.run(args...)
	Eventually(p.run("wait")).Should(gexec.Exit(0))
	return p
}

func writeFile(text string) string {
	path := GinkgoT().TempDir() + "/file.yaml"
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

func dial(port int) *grpc.ClientConn {
	conn, err := grpc.NewClient(fmt.Sprint("127.0.0.1:", port), grpc.WithTransportCredentials(insecure.NewCredentials()))
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { _ = conn.Close() })
	return conn
}

// restAPI is the port of one SDK's REST form. Requests are written as "PUT /path body".
type restAPI int

func (r restAPI) open(request string) *http.Response {
	GinkgoHelper()
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	DeferCleanup(cancel)
	out, err := http.NewRequestWithContext(ctx, method, fmt.Sprint("http://localhost:", r, path), strings.NewReader(body))
	Expect(err).NotTo(HaveOccurred())
	// What curl sends unless told otherwise.
	out.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := http.DefaultClient.Do(out)
	Expect(err).NotTo(HaveOccurred())
	return response
}

func (r restAPI) try(request string) (int, string) {
	GinkgoHelper()
	response := r.open(request)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	Expect(err).NotTo(HaveOccurred())
	return response.StatusCode, string(body)
}

// call makes requests that must succeed, and returns the last reply.
func (r restAPI) call(requests ...string) (body string) {
	GinkgoHelper()
	for _, request := range requests {
		var code int
		code, body = r.try(request)
		Expect(code).To(Equal(http.StatusOK), "%.200s: %s", request, body)
	}
	return body
}

func (r restAPI) state() any { return at(r.call("GET /gameserver"), "status", "state") }

// at finds a value in JSON text.
func at(text string, path ...string) (value any) {
	GinkgoHelper()
	Expect(json.Unmarshal([]byte(text), &value)).To(Succeed())
	for _, key := range path {
		Expect(value).To(HaveKey(key))
		value = value.(map[string]any)[key]
	}
	return value
}
