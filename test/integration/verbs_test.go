package integration_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

func key(name string) client.ObjectKey { return client.ObjectKey{Namespace: namespace, Name: name} }

func create[T client.Object](object T) T {
	GinkgoHelper()
	Expect(cluster.Client.Create(ctx, object)).To(Succeed())
	return object
}

// start creates a Squad, a set or a server, and returns it once it is ready.
func start[T client.Object](object T) (ready T) {
	GinkgoHelper()
	latest := current(create(object))
	Eventually(func() T { ready = latest(); return ready }).Should(beReady())
	return ready
}

// startFleet starts the spec's Squad, and returns its servers. The observer's counts begin then.
func startFleet(replicas int32, options ...option) []*v1alpha1.GameServer {
	GinkgoHelper()
	create(newSquad(replicas, options...))
	Eventually(theSquad).Should(beRolledOut())
	observer.reset()
	return servers()
}

func remove(object client.Object) {
	GinkgoHelper()
	observer.excuse(object)
	Expect(cluster.Client.Delete(ctx, object)).To(Succeed())
}

// current returns a function that reads an object afresh. One that does not exist is read as empty.
func current[T client.Object](object T) func() T {
	name := client.ObjectKeyFromObject(object)
	return func() T {
		GinkgoHelper()
		fresh := reflect.New(reflect.TypeOf(object).Elem()).Interface().(T)
		Expect(client.IgnoreNotFound(cluster.Client.Get(ctx, name, fresh))).To(Succeed())
		return fresh
	}
}

func edit[T client.Object](object T, change func(T)) {
	GinkgoHelper()
	before := current(object)()
	after := before.DeepCopyObject().(T)
	change(after)
	Expect(cluster.Client.Patch(ctx, after, client.MergeFrom(before))).To(Succeed())
}

func editStatus[T client.Object](object T, change func(T)) {
	GinkgoHelper()
	Eventually(func() error {
		fresh := current(object)()
		change(fresh)
		return cluster.Client.Status().Update(ctx, fresh)
	}).Should(Succeed())
}

// change edits the spec's Squad.
func change(options ...option) {
	GinkgoHelper()
	edit(newSquad(0), all(options...))
}

func scale(replicas int) {
	GinkgoHelper()
	change(withSpec(fmt.Sprint("replicas: ", replicas)))
}

func annotate(object client.Object, name, value string) {
	GinkgoHelper()
	Expect(cluster.Client.Patch(ctx, object, mergePatch(`{"metadata":{"annotations":{%q:%q}}}`, name, value))).To(Succeed())
}

func mergePatch(format string, args ...any) client.Patch {
	return client.RawPatch(client.Merge.Type(), fmt.Appendf(nil, format, args...))
}

// constrain takes a server out of service, as a person would.
func constrain(server *v1alpha1.GameServer) {
	GinkgoHelper()
	edit(server, func(s *v1alpha1.GameServer) {
		s.Spec.Constraints = append(s.Spec.Constraints, v1alpha1.Constraint{Type: v1alpha1.NotInService, Effective: new(true)})
	})
}

// behave sets how an image's containers act, until the spec ends.
func behave(image string, behavior localcluster.Behavior) {
	cluster.Memory.SetImage(image, behavior)
	DeferCleanup(cluster.Memory.SetImage, image, localcluster.Behavior{})
}

// nextSecond waits until a new timestamp is later than all those stored, which are whole seconds.
func nextSecond() { time.Sleep(time.Until(time.Now().Truncate(time.Second).Add(time.Second))) }

func kubectl(args ...string) string {
	GinkgoHelper()
	out, err := tryKubectl("", args...)
	Expect(err).NotTo(HaveOccurred())
	return out
}

func tryKubectl(input string, args ...string) (string, error) {
	return cluster.KubectlWithInput(ctx, input, append([]string{"--namespace=" + namespace}, args...)...)
}

func applyText(manifest string) {
	GinkgoHelper()
	Expect(tryKubectl(manifest, "apply", "--filename=-")).Error().NotTo(HaveOccurred())
}

func apply(object client.Object) {
	GinkgoHelper()
	applyText(manifestOf(object))
}

func manifestOf(object client.Object) string {
	GinkgoHelper()
	kind, err := cluster.Client.GroupVersionKindFor(object)
	Expect(err).NotTo(HaveOccurred())
	object.GetObjectKind().SetGroupVersionKind(kind)
	text, err := json.Marshal(object)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func list[L client.ObjectList](into L) L {
	GinkgoHelper()
	Expect(cluster.Client.List(ctx, into, client.InNamespace(namespace))).To(Succeed())
	return into
}

func each[T, U any](items []T, of func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = of(item)
	}
	return results
}

func pointers[T any](items []T) []*T { return each(items, func(item T) *T { return &item }) }

func theSquad() *v1alpha1.Squad       { return current(newSquad(0))() }
func sets() []*v1alpha1.GameServerSet { return pointers(list(&v1alpha1.GameServerSetList{}).Items) }
func servers() []*v1alpha1.GameServer { return pointers(list(&v1alpha1.GameServerList{}).Items) }
func pods() []*corev1.Pod             { return pointers(list(&corev1.PodList{}).Items) }
func serverNames() []string           { return names(servers()...) }

func names[T client.Object](objects ...T) []string { return each(objects, T.GetName) }

// serversThat returns a function that lists the servers that fit.
func serversThat(fit func(*v1alpha1.GameServer) bool) func() []*v1alpha1.GameServer {
	return func() []*v1alpha1.GameServer {
		return slices.DeleteFunc(servers(), func(s *v1alpha1.GameServer) bool { return !fit(s) })
	}
}

func isAvailable(s *v1alpha1.GameServer) bool { return s.IsReady() && s.InService() && !s.IsFinished() }
func isDraining(s *v1alpha1.GameServer) bool  { return !s.InService() }

// imageOf is empty for a server whose template cannot be read.
func imageOf(s *v1alpha1.GameServer) string {
	if containers := s.Spec.Template.Spec.Containers; len(containers) > 0 {
		return containers[0].Image
	}
	return ""
}

// builds counts the servers by image. Those that are not available count as "unavailable".
type builds map[string]int

func fleet() builds {
	counts := builds{}
	for _, server := range servers() {
		if isAvailable(server) {
			counts[imageOf(server)]++
		} else {
			counts["unavailable"]++
		}
	}
	return counts
}

// podOf returns a function that reads a server's Pod.
func podOf(server *v1alpha1.GameServer) func() *corev1.Pod {
	return current(&corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace, Name: server.Name}})
}

// eventReasons are those of the events in the spec's namespace.
func eventReasons() []string {
	return each(list(&eventsv1.EventList{}).Items, func(e eventsv1.Event) string { return e.Reason })
}
