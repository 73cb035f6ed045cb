package faults_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/rig"
)

// A fleet is a Squad, and the person who edits it.
type fleet struct {
	namespace, name string
	// size is about how many servers it has.
	size int
	// strategy is in YAML, with THRESHOLD for any threshold. surge and unavailable are the manual's for it, in percent.
	strategy           string
	surge, unavailable int
	// server has further fields of the servers' spec, each followed by a comma.
	server             string
	repository         string
	hooked, autoscaled bool

	replicas, build int
}

func (f *fleet) key() client.ObjectKey { return client.ObjectKey{Namespace: f.namespace, Name: f.name} }
func (f *fleet) image() string         { return fmt.Sprintf("%s:v%d", f.repository, f.build) }

func (f *fleet) bounds() bounds {
	most, fewest := f.replicas, f.replicas
	if f.autoscaled {
		most, fewest = 2*f.size, 0
	}
	unavailable := fewest * f.unavailable / 100
	if f.surge == 0 {
		unavailable = max(unavailable, 1)
	}
	return bounds{most: most + (most*f.surge+99)/100, fewest: fewest - unavailable, exclusive: f.strategy == recreate}
}

func (f *fleet) spec(threshold string) []byte {
	replicas, annotations := fmt.Sprintf("replicas: %d,", f.replicas), ""
	if f.autoscaled {
		replicas = ""
	}
	if f.hooked {
		annotations = v1alpha1.WebhookConfigAnnotation + ": hooks"
	}
	return rig.Must(yaml.YAMLToJSON(fmt.Appendf(nil, `{spec: {%s revisionHistoryLimit: 1, strategy: %s, template: {metadata: {annotations: {%s}}, spec: {%s
  ports: [{name: game, portPolicy: %s, containerPort: 7777}], template: {spec: {containers: [{name: server, image: %q}]}}}}}}`,
		replicas, strings.ReplaceAll(f.strategy, "THRESHOLD", threshold), annotations, f.server,
		map[bool]v1alpha1.PortPolicy{true: v1alpha1.LoadBalancer, false: v1alpha1.Dynamic}[strings.Contains(f.server, "service")], f.image())))
}

func (f *fleet) object() *v1alpha1.Squad {
	return &v1alpha1.Squad{ObjectMeta: metav1.ObjectMeta{Namespace: f.namespace, Name: f.name}}
}

func (f *fleet) create() {
	GinkgoHelper()
	f.replicas = f.size
	observer.allow(f.name, bounds{most: f.bounds().most, exclusive: f.bounds().exclusive})
	squad := f.object()
	Expect(yaml.Unmarshal(f.spec("100%"), squad)).To(Succeed())
	persist(func() error { return client.IgnoreAlreadyExists(cluster.Client.Create(ctx, squad)) })
}

// apply brings the Squad's spec into line with the fleet.
func (f *fleet) apply(threshold string) {
	GinkgoHelper()
	observer.allow(f.name, f.bounds())
	persist(func() error {
		return cluster.Client.Patch(ctx, f.object(), client.RawPatch(types.MergePatchType, f.spec(threshold)))
	})
}

func (f *fleet) scale(replicas int) {
	GinkgoHelper()
	f.replicas = replicas
	f.apply("100%")
}

// rollOut takes one of three builds, so that some rollouts go back to a set that exists. It stops half-way for a while.
func (f *fleet) rollOut(r *rand.Rand) {
	f.build = (f.build + 1 + r.IntN(2)) % 3
	f.apply("50%")
	time.Sleep(upTo(r, time.Second))
	f.apply("100%")
}

// delete returns once the Squad is gone, which must be after its servers.
func (f *fleet) delete(how metav1.DeletionPropagation) {
	GinkgoHelper()
	observer.allow(f.name, bounds{exclusive: f.bounds().exclusive})
	persist(func() error {
		return client.IgnoreNotFound(cluster.Client.Delete(ctx, f.object(), client.PropagationPolicy(how)))
	})
	Eventually(func() error { return cluster.Client.Get(ctx, f.key(), f.object()) }).WithPolling(200*time.Millisecond).
		Should(MatchError(apierrors.IsNotFound, "IsNotFound"), "%s should go", f.name)
	var left v1alpha1.GameServerList
	persist(func() error {
		return cluster.Client.List(ctx, &left, client.InNamespace(f.namespace), client.MatchingLabels{v1alpha1.SquadLabel: f.name})
	})
	if slices.ContainsFunc(left.Items, func(server v1alpha1.GameServer) bool { return server.DeletionTimestamp == nil }) {
		observer.report("%s went before its servers", f.name)
	}
}

// keepEditing starts with a rollout. Half of the edits come before the one before has been carried out.
func (f *fleet) keepEditing(ctx context.Context, r *rand.Rand) {
	for choice := 0; ; choice = r.IntN(10) {
		switch {
		case choice < 5:
			f.rollOut(r)
			tally.add(work, "rollouts of "+f.name)
		case choice < 9 && !f.autoscaled:
			f.scale(f.size/2 + r.IntN(f.size))
			tally.add(work, scaling)
		case choice == 9:
			f.renew(r)
		}
		for waits := r.IntN(2) == 0; waits && !f.isSettled(); {
			waits = pause(ctx, 300*time.Millisecond)
		}
		if !breathe(ctx, upTo(r, 10*time.Second)) {
			return
		}
	}
}

func (f *fleet) renew(r *rand.Rand) {
	f.delete(oneOf(r, metav1.DeletePropagationBackground, metav1.DeletePropagationForeground))
	f.create()
	tally.add(work, deletion)
}

// isSettled reports whether the Squad is as it was last asked to be. If so, only its present bounds hold from now on.
func (f *fleet) isSettled() bool {
	squad := f.object()
	if cluster.Client.Get(ctx, f.key(), squad) != nil || squad.Status.ObservedGeneration != squad.Generation {
		return false
	}
	if ready := squad.Status.Condition(v1alpha1.SquadReady); ready == nil || ready.Status != "True" {
		return false
	}
	return f.isObserved() && observer.tighten(f.name, int(squad.Spec.Replicas), f.image(), f.bounds())
}

// isObserved reports whether the referee's watch has come as far as the present: it is ordered, and has shown a new write.
func (f *fleet) isObserved() bool {
	tables := f.tables()
	if len(tables) == 0 {
		return false
	}
	marked := metadataOf(tables[0].server)
	if cluster.Client.Patch(ctx, marked, touch()) != nil {
		return false
	}
	time.Sleep(50 * time.Millisecond)
	seen := observer.about(marked.Name).server
	return seen != nil && rig.Must(resourceversion.CompareResourceVersion(seen.ResourceVersion, marked.ResourceVersion)) >= 0
}

func (f *fleet) owns(t *table) bool { return squadOf(t.server) == f.name }
func (f *fleet) tables() []table    { return observer.where(f.owns) }

// touch is a change that means nothing.
func touch() client.Patch {
	return client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"metadata":{"annotations":{"touched":"%d"}}}`, time.Now().UnixNano()))
}

func awaitSettled(fleets ...*fleet) {
	GinkgoHelper()
	Eventually(func() []string {
		fleets = slices.DeleteFunc(slices.Clone(fleets), (*fleet).isSettled)
		var names []string
		for _, f := range fleets {
			names = append(names, f.name)
		}
		return names
	}).WithPolling(200*time.Millisecond).Should(BeEmpty(), "the Squads should converge")
}
