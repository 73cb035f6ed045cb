package bench

import (
	"crypto/x509"
	"fmt"
	"maps"
	"slices"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/types/known/wrapperspb"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/certs"
)

var (
	inArena      = map[string]string{v1alpha1.SquadLabel: arena.Name}
	withRoom     = map[string]*pb.CounterSelector{"rooms": {MinAvailable: 1}}
	fullestFirst = []*pb.Priority{{Type: pb.Priority_Counter, Key: "rooms", Order: pb.Priority_Ascending}}
)

// allocate gives half of the fleet to players. Each looks first for a match that they are in already,
// then for a server of another region, and gets one by the third selector.
func allocate(r *rig) {
	matches := r.askAllocator(servers/2, "server", func(i int) *pb.AllocationRequest {
		player := fmt.Sprint("player-", i)
		return &pb.AllocationRequest{
			GameServerSelectors: []*pb.GameServerSelector{
				{MatchLabels: inArena, GameServerState: pb.GameServerSelector_ALLOCATED, Lists: map[string]*pb.ListSelector{"players": {ContainsValue: player}}},
				{MatchLabels: map[string]string{"region": "elsewhere"}},
				{MatchLabels: inArena, Counters: withRoom},
			},
			Priorities: fullestFirst,
			Lists:      map[string]*pb.ListAction{"players": {AddValues: []string{player}}},
			Metadata:   &pb.MetaPatch{Labels: map[string]string{"match": fmt.Sprint(i)}},
		}
	})
	r.Expect(matches).To(HaveEach(1), "a server was given to two matches")
}

// fillRooms takes ten rooms for each server in the fleet, on servers that are in use if it can.
func fillRooms(r *rig) {
	rooms := r.askAllocator(10*servers, "room", func(int) *pb.AllocationRequest {
		return &pb.AllocationRequest{
			GameServerSelectors: []*pb.GameServerSelector{
				{MatchLabels: inArena, Counters: withRoom, GameServerState: pb.GameServerSelector_ALLOCATED},
				{MatchLabels: inArena, Counters: withRoom},
			},
			Priorities: fullestFirst,
			Counters:   map[string]*pb.CounterAction{"rooms": {Action: wrapperspb.String("Increment"), Amount: wrapperspb.Int64(1)}},
		}
	})
	r.Expect(rooms).To(HaveEach(BeNumerically("<=", roomsPerServer)), "a server was given more rooms than it has")
}

// askAllocator measures n requests over gRPC. It returns how many went to each server that got any.
func (r *rig) askAllocator(n int, thing string, request func(i int) *pb.AllocationRequest) []int {
	r.needFleet()
	connection, token := r.matchmaker()
	defer connection.Close()
	ctx, allocator := metadata.AppendToOutgoingContext(r.ctx, "authorization", "Bearer "+token), pb.NewAllocationServiceClient(connection)

	given, took := make([]string, n), make([]time.Duration, n)
	c := r.measure(n, thing, func() {
		r.each(n, func(i int) error {
			in, began := request(i), time.Now()
			in.Namespace = namespace
			out, err := allocator.Allocate(ctx, in)
			given[i], took[i] = out.GetGameServerName(), time.Since(began)
			return err
		})
	})
	r.b.ReportMetric(float64(n)/c.wall.Seconds(), thing+"s/s")
	r.reportLatency(took, 50, 99)

	shares := map[string]int{}
	for _, name := range given {
		shares[name]++
	}
	r.free(slices.Collect(maps.Keys(shares)))
	return slices.Collect(maps.Values(shares))
}

// matchmaker is a connection to the allocator, and the token of an account that may allocate.
func (r *rig) matchmaker() (*grpc.ClientConn, string) {
	r.must(r.apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {namespace: %s, name: matchmaker}}`, namespace))
	r.must(r.apply(`{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, metadata: {namespace: %s, name: matchmaker},
  roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: squadron-matchmaker}, subjects: [{kind: ServiceAccount, name: matchmaker}]}`, namespace))
	var secret corev1.Secret
	r.must(r.Client.Get(r.ctx, client.ObjectKey{Namespace: home, Name: certs.SecretName}, &secret))
	roots := x509.NewCertPool()
	r.Expect(roots.AppendCertsFromPEM(secret.Data[corev1.ServiceAccountRootCAKey])).To(BeTrue())
	connection, err := grpc.NewClient(r.manager.allocator, grpc.WithTransportCredentials(credentials.NewClientTLSFromCert(roots, "")))
	r.must(err)
	return connection, r.kubectl("create", "token", "matchmaker")
}

func (r *rig) patchStatus(server, status string) error {
	return r.Client.Status().Patch(r.ctx, &v1alpha1.GameServer{ObjectMeta: named(server)}, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))
}

// free ends the servers' matches, and leaves the fleet as the next workload expects it.
func (r *rig) free(names []string) {
	r.each(len(names), func(i int) error {
		return r.patchStatus(names[i], `{"allocation": null, "counters": null, "lists": null}`)
	})
	r.become(r.fleet)
}

// autoscale times the way from the write of an allocation to the Squad's new replicas.
func autoscale(r *rig) {
	r.needFleet()
	r.must(r.apply(`{apiVersion: carrier.ocgi.dev/v1alpha1, kind: SquadAutoscaler, metadata: {namespace: %[1]s, name: %[2]s},
  spec: {squadName: %[2]s, maxReplicas: %[3]d, policies: [{name: warm, buffer: {size: %[4]d}}]}}`, namespace, arena.Name, 2*servers, servers))
	idle := r.someServers(samples).Items
	r.settle()

	var taken []string
	var took []time.Duration
	r.measure(samples, "server", func() {
		for _, server := range idle {
			r.must(r.patchStatus(server.Name, fmt.Sprintf(`{"allocation": {"state": %q, "id": "match", "time": %q}}`,
				v1alpha1.Allocated, time.Now().Format(metav1.RFC3339Micro))))
			taken = append(taken, server.Name)
			began := time.Now()
			r.await(func() int { return int(r.squad(arena).Spec.Replicas) }).WithPolling(5 * time.Millisecond).Should(Equal(servers + len(taken)))
			took = append(took, time.Since(began))
			r.sleep(pause)
		}
	})
	r.reportLatency(took, 50, 95)
	r.must(r.Client.Delete(r.ctx, &v1alpha1.SquadAutoscaler{ObjectMeta: named(arena.Name)}))
	r.settle()
	r.free(taken)
}
