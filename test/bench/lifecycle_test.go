package bench

import (
	"fmt"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func start(r *rig) {
	r.measure(servers, "server", func() { r.become(fleet{replicas: servers}) })
}

// rest lasts two minutes at 10,000 servers, and so takes in the garbage collection that Go forces that often.
func rest(r *rig) {
	r.needFleet()
	c := r.measure(servers, "server", func() { r.sleep(min(time.Duration(servers)*12*time.Millisecond, 2*time.Minute)) })
	r.reportLoad(c)
	r.Expect(c.requests.writes(managerUser)).To(BeZero(), "the manager wrote at rest:\n%s", c.requests)
}

// replace times the way from the deletion of one server until its successor is ready.
func replace(r *rig) {
	r.needFleet()
	doomed := r.someServers(samples)
	changes, err := r.Client.Watch(r.ctx, &v1alpha1.GameServerList{}, client.InNamespace(namespace),
		&client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: doomed.ResourceVersion}})
	r.must(err)
	defer changes.Stop()

	var took []time.Duration
	seen := map[string]bool{}
	isSuccessor := func(change watch.Event) bool {
		server, ok := change.Object.(*v1alpha1.GameServer)
		if !ok || change.Type == watch.Deleted || !server.IsReady() || seen[server.Name] {
			return false
		}
		seen[server.Name] = true
		return true
	}
	r.measure(samples, "server", func() {
		for _, server := range doomed.Items {
			began := time.Now()
			r.must(r.Client.Delete(r.ctx, &server))
			r.Eventually(changes.ResultChan()).WithPolling(time.Millisecond).WithTimeout(time.Minute).Should(Receive(Satisfy(isSuccessor)))
			took = append(took, time.Since(began))
			r.sleep(pause)
		}
	})
	r.reportLatency(took, 50, 95)
}

// coldStart times a new manager, among as many foreign Pods as servers, until it has added one server to the fleet.
func coldStart(r *rig) {
	const foreign = "foreign"
	r.needFleet()
	r.stopManager()
	r.LeaveAlone(foreign)
	r.kubectl("create", "namespace", foreign)
	r.each(servers, func(i int) error {
		return r.Client.Create(r.ctx, &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: foreign, Name: fmt.Sprint("web-", i), Labels: map[string]string{"app": "web"}},
			Spec:       corev1.PodSpec{Containers: []corev1.Container{{Name: "web", Image: "web:1"}}},
		})
	})
	was, grown := r.fleet, r.fleet
	if grown.replicas++; grown.outdated > 0 {
		grown.outdated++
	}
	r.must(r.applySquad(arena, grown))

	before := r.requests()
	r.launchManager()
	r.measureFrom(reading{at: time.Now(), requests: before}, servers, "server", func() { r.awaitSquad(arena, grown) })
	r.become(was)
}

// scaleToZero lasts until the Pods are gone too.
func scaleToZero(r *rig) {
	r.needFleet()
	r.measure(servers, "server", func() {
		r.become(fleet{build: r.fleet.build})
		r.await(func() int { return len(r.pods(client.Limit(1))) }).Should(BeZero())
	})
}
