package faults_test

import (
	"fmt"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/rig"
	"github.com/squadron-dev/squadron/test/wiretap"
)

// stillness is how long no write must be made. It is longer than every period and pace in the workload.
const stillness = 2500 * time.Millisecond

// expectRest holds once the faults, the callers and the edits have stopped.
func expectRest(fleets []*fleet) {
	GinkgoHelper()
	Eventually(observer.namesOf).WithArguments(func(t *table) bool { return t.match != nil || allocationOf(t.server) != "" }).
		Should(BeEmpty(), "every match should have had an allocation, and ended it")
	awaitSettled(fleets...)
	Eventually(func() []string {
		takeWrites()
		time.Sleep(stillness)
		return takeWrites()
	}).Should(BeEmpty(), "writes should stop")

	Eventually(func(g Gomega) {
		var servers, withService []string
		for _, f := range fleets {
			wanted := f.replicas
			if f.autoscaled {
				wanted = forecast
			}
			g.Expect(observer.namesOf(f.owns)).To(HaveLen(wanted))
			for _, t := range f.tables() {
				g.Expect(serves(t.server) && t.game.image == f.image() && !t.game.stopped).To(BeTrue(), "%s should serve %s", t.server.Name, f.image())
				if servers = append(servers, t.server.Name); t.server.Spec.Service != nil {
					withService = append(withService, t.server.Name)
				}
			}
		}
		g.Expect(names(&corev1.PodList{})).To(ConsistOf(servers))
		g.Expect(names(&corev1.PodList{}, client.HasLabels{v1alpha1.BudgetLabel})).To(
			ContainElements(observer.namesOf(func(t *table) bool { return !says(t.server, "Evictable") })))
		g.Expect(names(&corev1.ServiceList{}, client.HasLabels{v1alpha1.RoleLabel})).To(HaveLen(len(withService)))
		g.Expect(names(&policyv1.PodDisruptionBudgetList{})).To(HaveLen(2))
		g.Expect(len(names(&v1alpha1.GameServerSetList{}))).To(BeNumerically("<=", 2*len(fleets)), "each Squad keeps one old set")
	}).WithPolling(500 * time.Millisecond).Should(Succeed())
}

// takeWrites leaves out the leader's lease, and the sweep of the idempotency keys, which comes once a minute.
func takeWrites() (writes []string) {
	for _, m := range managers.running() {
		for _, call := range slices.DeleteFunc(m.TakeWrites(), func(call wiretap.Call) bool {
			return call.Name == manager.LeaseName || call.Kind() == "DELETE leases"
		}) {
			writes = append(writes, call.Kind()+" "+call.Name)
		}
	}
	return writes
}

// expectNothingLeft holds once the Squads have gone. It ends the managers.
func expectNothingLeft(namespace string) {
	GinkgoHelper()
	Expect(cluster.Client.DeleteAllOf(ctx, &v1alpha1.SquadAutoscaler{}, client.InNamespace(namespace))).To(Succeed())
	for _, kind := range []client.ObjectList{&v1alpha1.GameServerSetList{}, &v1alpha1.GameServerList{}, &corev1.PodList{}, &policyv1.PodDisruptionBudgetList{}} {
		Eventually(names).WithArguments(kind).Should(BeEmpty(), "%T", kind)
	}
	Eventually(names).WithArguments(&corev1.ServiceList{}, client.HasLabels{v1alpha1.RoleLabel}).Should(BeEmpty())
	Eventually(goroutinesIn).WithArguments("/controller/", "/probe.", "/allocator/desk.").Should(BeEmpty(), "with no servers, a manager has nothing to do")
	expectFreePorts(namespace)

	// A new leader sweeps at once.
	leader, _ := managers.roles()
	leader.stop()
	Eventually(names).WithArguments(&coordinationv1.LeaseList{}, client.InNamespace(rig.Home)).WithPolling(300 * time.Millisecond).Should(ConsistOf(manager.LeaseName))
	managers.stop()
	Eventually(goroutinesIn).WithArguments("/").Should(BeEmpty(), "a manager that has ended leaves no goroutine")
}

// expectFreePorts has one server take the whole range. The pool goes round it in order, but passes over a
// port that it thinks is in use.
func expectFreePorts(namespace string) {
	GinkgoHelper()
	server := &v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "all-ports"}}
	server.Spec.Template.Spec.Containers = []corev1.Container{{Name: "server", Image: "game"}}
	for i := range hostPorts.Len() {
		server.Spec.Ports = append(server.Spec.Ports, v1alpha1.GameServerPort{Name: fmt.Sprint("p", i), PortPolicy: v1alpha1.Dynamic, ContainerPort: new(1000 + i)})
	}
	Expect(cluster.Client.Create(ctx, server)).To(Succeed())
	var pod corev1.Pod
	persist(func() error { return cluster.Client.Get(ctx, client.ObjectKeyFromObject(server), &pod) })
	ports := pod.Spec.Containers[0].Ports
	Expect(ports).To(HaveLen(len(server.Spec.Ports)))
	for i, port := range ports {
		Expect(port.HostPort-hostPorts.MinPort).To(Equal((ports[0].HostPort-hostPorts.MinPort+int32(i))%hostPorts.Len()), "a host port has leaked")
	}
}

func names(list client.ObjectList, options ...client.ListOption) (names []string) {
	GinkgoHelper()
	Expect(cluster.Client.List(ctx, list, options...)).To(Succeed())
	Expect(meta.EachListItem(list, func(item runtime.Object) error {
		names = append(names, item.(client.Object).GetName())
		return nil
	})).To(Succeed())
	return names
}

// goroutinesIn returns the stacks that pass through, or were started from, these parts of internal.
func goroutinesIn(parts ...string) []string {
	var dump strings.Builder
	Expect(pprof.Lookup("goroutine").WriteTo(&dump, 2)).To(Succeed())
	return slices.DeleteFunc(strings.Split(dump.String(), "\n\n"), func(stack string) bool {
		return !slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(stack, "squadron-dev/squadron/internal"+part) })
	})
}
