package bench

import (
	"cmp"
	"fmt"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	namespace      = metav1.NamespaceDefault
	roomsPerServer = 20
	// samples is how often a workload repeats something that it times on its own, and pause is the time between.
	samples, pause = 40, 150 * time.Millisecond
)

var arena = client.ObjectKey{Namespace: namespace, Name: "arena"}

// A fleet is what the Squad arena has been asked to be.
type fleet struct {
	replicas, build int
	// outdated is how many servers a rollout leaves on the build before.
	outdated int
	strategy string
	// template is the plain one if it is empty.
	template string
}

func plainTemplate(build int) string {
	return fmt.Sprintf(`{spec: {ports: [{containerPort: 7777, portPolicy: Dynamic}], counters: {rooms: {capacity: %d}}, lists: {players: {capacity: 10}},
  template: {spec: {containers: [{name: server, image: "game:%d"}]}}}}`, roomsPerServer, build)
}

func (r *rig) applySquad(key client.ObjectKey, f fleet) error {
	return r.apply(`{apiVersion: carrier.ocgi.dev/v1alpha1, kind: Squad, metadata: {namespace: %s, name: %s},
  spec: {replicas: %d, strategy: %s, template: %s}}`,
		key.Namespace, key.Name, f.replicas, cmp.Or(f.strategy, "{type: RollingUpdate}"), cmp.Or(f.template, plainTemplate(f.build)))
}

func (r *rig) squad(key client.ObjectKey) *v1alpha1.Squad {
	var squad v1alpha1.Squad
	r.must(r.Client.Get(r.ctx, key, &squad))
	return &squad
}

// awaitSquad returns once the Squad's status shows the fleet, with every server available.
func (r *rig) awaitSquad(key client.ObjectKey, f fleet) {
	type counts struct {
		Current                      bool
		Replicas, Available, Updated int
	}
	r.await(func() counts {
		squad := r.squad(key)
		s := &squad.Status
		return counts{s.ObservedGeneration == squad.Generation, int(s.Replicas), int(s.AvailableReplicas), int(s.UpdatedReplicas)}
	}).Should(Equal(counts{true, f.replicas, f.replicas, f.replicas - f.outdated}))
}

// become returns once arena is as asked.
func (r *rig) become(f fleet) {
	r.fleet = f
	r.must(r.applySquad(arena, f))
	r.awaitSquad(arena, f)
}

// needFleet starts the plain fleet, unless an earlier workload has.
func (r *rig) needFleet() {
	if r.fleet.replicas == 0 {
		r.become(fleet{replicas: servers})
		r.stopManager()
		r.startManager()
	}
}

func (r *rig) someServers(n int) v1alpha1.GameServerList {
	var list v1alpha1.GameServerList
	r.must(r.Client.List(r.ctx, &list, client.InNamespace(namespace), client.Limit(n)))
	r.Expect(list.Items).To(HaveLen(n))
	return list
}

// pods lists arena's Pods without their specs.
func (r *rig) pods(options ...client.ListOption) []metav1.PartialObjectMetadata {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PodList"))
	r.must(r.Client.List(r.ctx, list, append(options, client.InNamespace(namespace))...))
	return list.Items
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }
