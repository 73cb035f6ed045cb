package integration_test

import (
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// squadName is the name of the spec's Squad, for the many that need only one.
const squadName = "arena"

// Builds of the game. They are all healthy until a spec makes one behave otherwise.
const v1, v2, v3 = "game:v1", "game:v2", "game:v3"

// An option shapes a Squad, or the set or server that is cut from one.
type option func(*v1alpha1.Squad)

func newSquad(replicas int32, options ...option) *v1alpha1.Squad {
	squad := &v1alpha1.Squad{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: squadName}}
	squad.Spec.Replicas = replicas
	podSpec(squad).Containers = []corev1.Container{{Name: "server", Image: v1}}
	all(options...)(squad)
	return squad
}

func newSet(name string, replicas int32, options ...option) *v1alpha1.GameServerSet {
	squad := newSquad(replicas, all(options...), named(name))
	return &v1alpha1.GameServerSet{ObjectMeta: squad.ObjectMeta, Spec: v1alpha1.GameServerSetSpec{
		Replicas: replicas, Template: squad.Spec.Template, Scheduling: squad.Spec.Scheduling, Selector: squad.Spec.Selector,
	}}
}

func newServer(name string, options ...option) *v1alpha1.GameServer {
	squad := newSquad(0, all(options...), named(name))
	return &v1alpha1.GameServer{ObjectMeta: squad.ObjectMeta, Spec: squad.Spec.Template.Spec}
}

func all(options ...option) option {
	return func(s *v1alpha1.Squad) {
		for _, apply := range options {
			apply(s)
		}
	}
}

func podSpec(s *v1alpha1.Squad) *corev1.PodSpec { return &s.Spec.Template.Spec.Template.Spec }

// overlay writes the fields that a piece of YAML names, and leaves the rest.
func overlay[T any](target *T, fields string) {
	Expect(yaml.UnmarshalStrict([]byte(fields), target)).To(Succeed())
}

func named(name string) option { return func(s *v1alpha1.Squad) { s.Name = name } }

func withMeta(fields string) option {
	return func(s *v1alpha1.Squad) { overlay(&s.ObjectMeta, fields) }
}

func withSpec(fields string) option { return func(s *v1alpha1.Squad) { overlay(&s.Spec, fields) } }

func withStrategy(fields string) option {
	return func(s *v1alpha1.Squad) {
		s.Spec.Strategy = v1alpha1.SquadStrategy{}
		overlay(&s.Spec.Strategy, fields)
	}
}

func withServerMeta(fields string) option {
	return func(s *v1alpha1.Squad) { overlay(&s.Spec.Template.ObjectMeta, fields) }
}

func withServer(fields string) option {
	return func(s *v1alpha1.Squad) {
		// Decoding a server's spec replaces the whole of it.
		pod := s.Spec.Template.Spec.Template
		overlay(&s.Spec.Template.Spec, fields)
		s.Spec.Template.Spec.Template = pod
	}
}

func withPorts(entries string) option {
	return func(s *v1alpha1.Squad) { overlay(&s.Spec.Template.Spec.Ports, entries) }
}

func withPodMeta(fields string) option {
	return func(s *v1alpha1.Squad) { overlay(&s.Spec.Template.Spec.Template.ObjectMeta, fields) }
}

func withPod(fields string) option { return func(s *v1alpha1.Squad) { overlay(podSpec(s), fields) } }

// withGame shapes the game's container.
func withGame(fields string) option {
	return func(s *v1alpha1.Squad) { overlay(&podSpec(s).Containers[0], fields) }
}

func withImage(image string) option { return withGame("image: " + image) }

func withHelper(image string) option {
	return func(s *v1alpha1.Squad) {
		podSpec(s).Containers = append(podSpec(s).Containers[:1], corev1.Container{Name: "helper", Image: image})
	}
}

func withReadinessGates(gates ...string) option {
	return func(s *v1alpha1.Squad) { s.Spec.Template.Spec.ReadinessGates = gates }
}

func withDeletableGates(gates ...string) option {
	return func(s *v1alpha1.Squad) { s.Spec.Template.Spec.DeletableGates = gates }
}

var (
	gated       = all(withReadinessGates(readyGate), withDeletableGates(emptyGate))
	ungated     = all()
	dynamicPort = withPorts("[{name: game, portPolicy: Dynamic, containerPort: 7777}]")
	noRestarts  = withPod("restartPolicy: Never")
)

// A container that lingers forever, in a patient Pod, stays until the spec lets it go.
const forever = time.Hour

var patientPod = withPod("terminationGracePeriodSeconds: 3600")

// plainPod is a Pod that Squadron did not make.
func plainPod(name string, labels map[string]string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: labels}, Spec: *podSpec(newSquad(0))}
}
