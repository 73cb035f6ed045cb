package allocation_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/certs"
)

var _ = Describe("A request", func() {
	It("gets a server in Agones' JSON, for one write", func() {
		newSquad("arena", 1)
		leader.wire.reset()
		a := leader.ask(inArena + `,"counters":{"rooms":{"action":"Increment","amount":"2"}},"lists":{"players":{"addValues":["ann"]}},"novelty":1`)
		s := server(a.GameServerName)
		ingress := s.Status.LoadBalancerStatus.Ingress[0]
		Expect(a.Text).To(MatchJSON(fmt.Sprintf(`{
			"gameServerName":%q, "nodeName":%q, "source":"local", "address":%q, "ports":[{"name":"game","port":%d}],
			"addresses":[{"type":"ExternalIP","address":%[3]q},{"type":"PodIP","address":%[5]q}],
			"counters":{"rooms":{"count":"2","capacity":"400"}}, "lists":{"players":{"values":["ann"],"capacity":"4"}},
			"metadata":{"annotations":{"agones.dev/last-allocated":%q}, "labels":{
				"agones.dev/fleet":"arena", "carrier.ocgi.dev/squad":"arena", "agones.dev/gameserverset":%q,
				"carrier.ocgi.dev/gameserverset":%[7]q, "carrier.ocgi.dev/gameserver-template-hash":%q, "mark":%q}}}`,
			s.Name, s.Status.NodeName, ingress.IP, *ingress.Ports[0].ExternalPort, s.Status.Address, s.Status.Allocation.Time.UTC().Format(time.RFC3339Nano),
			s.Labels[v1alpha1.GameServerSetLabel], s.Labels[v1alpha1.TemplateHashLabel], s.Labels["mark"])))
		Consistently(leader.wire.written).WithArguments("/gameservers/").Should(ConsistOf(HaveSuffix("/status")))
		Expect(standby.ask(inArena)).To(beRefused(http.StatusTooManyRequests, "no available server"))
	})

	It("is served over gRPC on the same port, as is health", func() {
		newSquad("arena", 1)
		conn := must(grpc.NewClient(standby.address, grpc.WithTransportCredentials(credentials.NewTLS(trust()))))
		defer conn.Close()
		Expect(must(grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})).GetStatus()).To(Equal(grpc_health_v1.HealthCheckResponse_SERVING))

		allocate := func(in *pb.AllocationRequest, headers ...string) (string, codes.Code) {
			out, err := pb.NewAllocationServiceClient(conn).Allocate(metadata.AppendToOutgoingContext(ctx, headers...), in)
			return out.GetGameServerName(), status.Code(err)
		}
		codeOf := func(_ string, code codes.Code) codes.Code { return code }
		in, bearer := &pb.AllocationRequest{Namespace: namespace}, "Bearer "+token
		Expect(codeOf(allocate(in))).To(Equal(codes.Unauthenticated))
		name, code := allocate(in, "authorization", bearer, "idempotency-key", "m1")
		Expect(code).To(Equal(codes.OK))
		Expect(leader.take(inArena, "Idempotency-Key: m1")).To(Equal(name))
		Expect(codeOf(allocate(in, "authorization", bearer))).To(Equal(codes.ResourceExhausted))
		in.Metadata = &pb.MetaPatch{Annotations: map[string]string{"map": strings.Repeat("x", 200<<10)}}
		Expect(codeOf(allocate(in, "authorization", bearer))).To(Equal(codes.InvalidArgument))
	})

	It("changes nothing if it is bad, and says why", func() {
		newSquad("arena", 1)
		leader.wire.reset()
		for _, bad := range [][]string{
			{`{"namespace":`, "unexpected end"},
			{`{"namespace":"a"} more`, "after top-level value"},
			{`{}`, "namespace"},
			{`"gameServerSelectors":7`, "unexpected token 7"},
			{`"metadata":{"annotations":{"map":"` + strings.Repeat("x", 200<<10) + `"}}`, "may have 131072"},
			{`"metadata":{"annotations":{"map":"` + strings.Repeat("x", 520<<10) + `"}}`, "too large"},
			{`"metadata":{"labels":{"carrier.ocgi.dev/squad":"other"}}`, "Squadron's own"},
			{`"multiClusterSetting":{"enabled":true}`, "multiClusterSetting is not supported"},
			{inArena + `,"counters":{"roms":{"action":"Increment","amount":1}}`, `no counter named "roms"`},
			{`"gameServerSelectors":[{"lists":{"payers":{}}}]`, `no list named "payers"`, "Squadron-Wait-Seconds: 600"},
			{inArena, "Squadron-Wait-Seconds must be", "Squadron-Wait-Seconds: soon"},
			{inArena, "printable ASCII", "Idempotency-Key: clé"},
		} {
			Expect(leader.ask(bad[0], bad[2:]...)).To(beRefused(http.StatusBadRequest, bad[1]))
		}
		Expect(leader.wire.written("/gameservers/")).To(BeEmpty())
		Expect(available()).To(HaveLen(1))
	})

	It("shows its metadata in the event that says Allocated, and leaves it on the server", func() {
		newSquad("arena", 1)
		events := watchServers(client.MatchingFields{"status.allocation.state": "Allocated"})
		name := standby.take(`"metadata":{"labels":{"match":"m1"},"annotations":{"map":"dust"}}`)
		seen := (<-events).Object.(*v1alpha1.GameServer)
		Expect(agones.Labels(seen)).To(HaveKeyWithValue("match", "m1"))
		Expect(agones.Annotations(seen)).To(HaveKeyWithValue("map", "dust"))
		Expect(standby.take(`"gameServerSelectors":[{"gameServerState":"ALLOCATED","matchLabels":{"match":"m1"}}]`)).To(Equal(name))

		Eventually(func(g Gomega) { g.Expect(server(name).UncopiedMetadata()).To(BeEmpty()) }).Should(Succeed())
		patch(server(name), `{"metadata":{"labels":{"match":"edited"}}}`)
		Consistently(func() map[string]string { return agones.Labels(server(name)) }).Should(HaveKeyWithValue("match", "edited"))
		free(name)
		Expect(server(name).Annotations).To(HaveKeyWithValue("map", "dust"))
	})

	It("is what the example matchmaker sends", func() {
		newSquad("arena", 2)
		program, dir := must(gexec.Build("github.com/squadron-dev/squadron/hack/example-matchmaker")), GinkgoT().TempDir()
		DeferCleanup(gexec.CleanupBuildArtifacts)
		Expect(os.WriteFile(filepath.Join(dir, "token"), []byte(token+"\n"), 0o600)).To(Succeed())
		Expect(os.WriteFile(filepath.Join(dir, "ca.crt"), secret().Data[certs.CACertKey], 0o600)).To(Succeed())
		cmd := exec.Command(program, "--allocator=https://"+standby.address, "--token-file=token", "--ca-file=ca.crt",
			"--namespace="+namespace, "--wait=0.1s", "ann", "bob", "cy", "di", "ed")
		cmd.Dir = dir
		out, err := cmd.CombinedOutput()
		Expect(err).To(HaveOccurred())
		Expect(string(out)).To(MatchRegexp(`^\["ann" "bob"\] play on arena-\S+ at \S+:\d+ \(game\)\n\["cy" "di"\] play on .*\n.*\["ed"\]: status 429`))
		Expect(allocated()).To(HaveLen(2))
	})
})
