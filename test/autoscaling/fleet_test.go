package autoscaling_test

import (
	"context"
	"fmt"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var ctx = context.Background()

// A fleet is a namespace with a Squad and an autoscaler of one name, once they are applied.
type fleet struct{ client.ObjectKey }

func newFleet() fleet {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "fleet-"}}
	Expect(cluster.Client.Create(ctx, namespace)).To(Succeed())
	return fleet{client.ObjectKey{Namespace: namespace.Name, Name: "arena"}}
}

func (f fleet) apply(kind, name, spec string) error {
	object := &unstructured.Unstructured{}
	text := fmt.Sprintf("{apiVersion: carrier.ocgi.dev/v1alpha1, kind: %s, metadata: {namespace: %s, name: %s}, spec: {%s}}", kind, f.Namespace, name, spec)
	ExpectWithOffset(1, yaml.Unmarshal([]byte(text), object)).To(Succeed())
	return cluster.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("user"), client.ForceOwnership)
}

// withSquad applies a Squad whose servers have 10 rooms, and 4 places for players.
func (f fleet) withSquad(replicas int, image string) fleet {
	GinkgoHelper()
	Expect(f.apply("Squad", f.Name, fmt.Sprintf(`replicas: %d, template: {spec: {counters: {rooms: {capacity: 10}}, lists: {players: {capacity: 4}},
		template: {spec: {containers: [{name: server, image: %q}]}}}}`, replicas, image))).To(Succeed())
	return f
}

func (f fleet) withAutoscaler(spec string) fleet {
	GinkgoHelper()
	Expect(f.apply("SquadAutoscaler", f.Name, "squadName: arena, maxReplicas: 20, "+spec)).To(Succeed())
	return f
}

func autoscaled(spec string) fleet {
	GinkgoHelper()
	return newFleet().withSquad(0, "game:v1").withAutoscaler(spec)
}

func (f fleet) squad() *v1alpha1.Squad {
	GinkgoHelper()
	squad := &v1alpha1.Squad{}
	Expect(cluster.Client.Get(ctx, f.ObjectKey, squad)).To(Succeed())
	return squad
}

func (f fleet) replicas() int { return int(f.squad().Spec.Replicas) }

func (f fleet) status() v1alpha1.SquadAutoscalerStatus {
	GinkgoHelper()
	var autoscaler v1alpha1.SquadAutoscaler
	Expect(cluster.Client.Get(ctx, f.ObjectKey, &autoscaler)).To(Succeed())
	return autoscaler.Status
}

func hasCondition(name, reason, message string) types.GomegaMatcher {
	return WithTransform(func(status v1alpha1.SquadAutoscalerStatus) *metav1.Condition {
		return meta.FindStatusCondition(status.Conditions, name)
	}, And(Not(BeNil()), HaveField("Status", metav1.ConditionTrue), HaveField("Reason", reason), HaveField("Message", ContainSubstring(message))))
}

func (f fleet) servers() []v1alpha1.GameServer {
	GinkgoHelper()
	var list v1alpha1.GameServerList
	Expect(cluster.Client.List(ctx, &list, client.InNamespace(f.Namespace))).To(Succeed())
	return list.Items
}

// available names the servers that could be allocated.
func (f fleet) available() (names []string) {
	for _, server := range f.servers() {
		if server.IsAvailable() {
			names = append(names, server.Name)
		}
	}
	return names
}

// allocate takes rooms on an available server, as soon as there is one.
func (f fleet) allocate(rooms int64) (server *v1alpha1.GameServer) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		servers := f.servers()
		i := slices.IndexFunc(servers, func(s v1alpha1.GameServer) bool { return s.IsAvailable() })
		g.Expect(i).NotTo(Equal(-1), "no server is available")
		server = &servers[i]
		server.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, ID: rand.String(8), Time: metav1.NowMicro()}
		server.Status.SetCounter("rooms", v1alpha1.Counter{Count: rooms, Capacity: 10})
		g.Expect(cluster.Client.Status().Update(ctx, server)).To(Succeed())
	}).Should(Succeed())
	return server
}

// comesToRest waits for a span in which the manager writes nothing here, longer than any of its paces.
func (f fleet) comesToRest() {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		count := func() int { return len(journal.Writes("/" + f.Namespace + "/")) }
		g.Consistently(count, 2500*time.Millisecond).Should(Equal(count()))
	}).Should(Succeed())
}

func (f fleet) patchStatus(status string) error {
	autoscaler := &v1alpha1.SquadAutoscaler{ObjectMeta: metav1.ObjectMeta{Namespace: f.Namespace, Name: f.Name}}
	return cluster.Client.Status().Patch(ctx, autoscaler, client.RawPatch("application/merge-patch+json", []byte(`{"status":`+status+`}`)))
}
