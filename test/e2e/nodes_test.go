//go:build e2e

package e2e_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
)

// workers names the nodes that take Pods.
func workers() (names []string) {
	GinkgoHelper()
	var list corev1.NodeList
	Expect(api.List(ctx, &list)).To(Succeed())
	for _, node := range list.Items {
		if len(node.Spec.Taints) == 0 {
			names = append(names, node.Name)
		}
	}
	if len(names) < 2 {
		Skip("this needs two nodes without taints")
	}
	return names
}

// cordon lasts until it is undone, or the spec ends.
func cordon(nodes ...string) (undo func()) {
	GinkgoHelper()
	undo = func() {
		kubectl(append([]string{"uncordon"}, nodes...)...)
		Eventually(kubectl).WithArguments("get", "nodes", "--output=jsonpath={..taints}").ShouldNot(ContainSubstring(corev1.TaintNodeUnschedulable))
	}
	DeferCleanup(undo)
	kubectl(append([]string{"cordon"}, nodes...)...)
	return undo
}

// launchOn starts all of a Squad's first servers on one node, and leaves later ones free to go anywhere.
func launchOn(node string, squad *v1alpha1.Squad) []v1alpha1.GameServer {
	GinkgoHelper()
	defer cordon(slices.DeleteFunc(workers(), func(name string) bool { return name == node })...)()
	return launch(squad)
}

// begin runs kubectl in the background.
func begin(args ...string) <-chan error {
	done, args := make(chan error, 1), append(args, "--namespace="+namespace)
	go func() { _, err := run("kubectl", args...); done <- err }()
	return done
}

// nodesOfAvailable has the node of each server that could be allocated.
func nodesOfAvailable() (nodes []string) {
	GinkgoHelper()
	for _, server := range must(servers()) {
		if server.IsAvailable() {
			nodes = append(nodes, server.Status.NodeName)
		}
	}
	return nodes
}

func podsOn(node string) []string {
	GinkgoHelper()
	return strings.Fields(kubectl("get", "pods", "--field-selector=spec.nodeName="+node, "--output=jsonpath={.items[*].metadata.name}"))
}

func sdkFleet(replicas int32) *v1alpha1.Squad {
	squad := sample("sdk")
	squad.Spec.Replicas = replicas
	return squad
}

var _ = Describe("A fleet", func() {
	It("stays three quarters allocatable with every node cordoned, and loses no match to a drain", func() {
		all, squad, matches := workers(), sdkFleet(4), newMatchmaker()
		node := all[0]
		launchOn(node, squad)

		By("cordoning every node")
		uncordon := cordon(all...)
		Eventually(servers).Should(ContainElement(HaveField("Status.Conditions", ContainElement(HaveField("Reason", corev1.PodReasonUnschedulable)))))
		Consistently(nodesOfAvailable, 2*time.Second).Should(HaveLen(3))
		players := []*player{join(matches.allocate(squad, "first"), "v1")}
		uncordon()
		Eventually(servers).Should(HaveLen(4))
		await(squad, "Ready")

		By("draining the node, with allocations racing the drain")
		DeferCleanup(func() { kubectl("uncordon", node); awaitManagers() })
		Expect(len(podsOn(node))).To(BeNumerically(">=", 3))
		drain := begin("drain", node, "--ignore-daemonsets", "--delete-emptydir-data")
		Eventually(current(&corev1.Node{}, node), patience, 10*time.Millisecond).Should(HaveField("Spec.Unschedulable", true))
		for i := range 2 {
			players = append(players, join(matches.allocate(squad, fmt.Sprint("racing-", i)), "v1"))
		}
		var held []string
		for _, p := range players {
			if podOf(p.server).Spec.NodeName == node {
				held = append(held, p.server)
			}
		}
		Expect(held).To(ContainElement(players[0].server))
		Eventually(podsOn).WithArguments(node).Should(ConsistOf(held))
		Eventually(nodesOfAvailable).Should(And(Not(BeEmpty()), Not(ContainElement(node))))
		// kubectl tries each eviction again every five seconds.
		Consistently(drain, 6*time.Second).ShouldNot(Receive())

		By("ending the matches")
		for _, p := range players {
			p.leave()
		}
		Eventually(drain).Should(Receive(Succeed()))
		Expect(podsOn(node)).To(BeEmpty())
		Eventually(nodesOfAvailable).Should(And(HaveLen(4), Not(ContainElement(node))))
	})
})

// Kubernetes takes a minute to notice a stopped node. The specs between the first and the last use that time.
var _ = Describe("While a node is stopped", Ordered, ContinueOnFailure, func() {
	var stopped, survivor, stranded string
	var match *player
	onSurvivor := func(squad *v1alpha1.Squad) *v1alpha1.Squad {
		podSpecOf(squad).NodeSelector = map[string]string{corev1.LabelHostname: must(current(&corev1.Node{}, survivor)()).Labels[corev1.LabelHostname]}
		return squad
	}

	BeforeAll(func() {
		leader, _, _ := strings.Cut(kubectl("get", "lease", manager.LeaseName, "--namespace", home, "--output=jsonpath={.spec.holderIdentity}"), "_")
		survivor = kubectl("get", "pod", leader, "--namespace", home, "--output=jsonpath={.spec.nodeName}")
		others := slices.DeleteFunc(workers(), func(name string) bool { return name == survivor })
		// Only a cluster of the tests' own has a node stopped.
		script := os.Getenv("CLUSTER")
		if script == "" {
			return
		}
		own := namespace
		enterNamespace()
		stopped = others[0]
		match = startMatch(launchOn(stopped, sdkFleet(2))[0].Name, "v1")
		match.stop()
		stranded, namespace = namespace, own
		number := strings.TrimPrefix(stopped, "node-")
		must(run(script, "stop-node", number))
		DeferCleanup(func() {
			must(run(script, "start-node", number))
			Eventually(kubectl).WithArguments("get", "node", stopped, "--output=jsonpath={.spec.taints}").Should(BeEmpty())
			awaitManagers()
		})
	})

	DescribeTable("deleting a Squad keeps its match to the end, and leaves nothing", func(cascade string) {
		squad := onSurvivor(sdkFleet(2))
		fleet := launch(squad)
		p := startMatch(fleet[0].Name, "v1")
		deletion := begin("delete", "squad", squad.Name, "--cascade="+cascade)
		awaitGone(fleet[1].Name)
		Consistently(deletion, 3*time.Second).ShouldNot(Receive())
		p.leave()
		Eventually(deletion).Should(Receive(Succeed()))
		Eventually(kubectl).WithArguments("get", "squads,gameserversets,gameservers,pods,poddisruptionbudgets", "--output=name").Should(BeEmpty())
	}, Entry("in the background", "background"), Entry("in the foreground", "foreground"))

	It("a player connects through a NodePort Service, and deleting the namespace in mid-match does not hang", func() {
		squad := onSurvivor(sdkFleet(1))
		squad.Spec.TerminationPolicy = v1alpha1.DoNotTerminate
		squad.Spec.Template.Spec.Service = &v1alpha1.GameServerService{Type: corev1.ServiceTypeNodePort}
		squad.Spec.Template.Spec.Ports[0].PortPolicy = v1alpha1.LoadBalancer
		server := launch(squad)[0].Name
		Expect(addressOf(server)).To(HaveSuffix(":" + kubectl("get", "services", "--output=jsonpath={..nodePort}")))
		p := startMatch(server, "v1")
		Expect(run("kubectl", "delete", "squad", squad.Name, "--namespace", namespace)).Error().To(MatchError(ContainSubstring("is DoNotTerminate")))
		p.leave()

		awaitGone(server)
		await(squad, "Ready")
		startMatch(must(servers())[0].Name, "v1").stop()
		kubectl("delete", "namespace", namespace)
	})

	It("its servers stop being allocated and are replaced, and its match is not deleted", func() {
		if stopped == "" {
			Skip("there is no script with which to stop a node")
		}
		namespace = stranded
		Eventually(nodesOfAvailable).Should(And(HaveLen(2), Not(ContainElement(stopped))))
		Expect(servers()).To(And(HaveLen(3), ContainElement(HaveField("Name", match.server))))
		awaitServer(match.server, HaveField("IsProtected()", true), HaveField("IsReady()", false))
		join(newMatchmaker().allocate(sample("sdk"), "later"), "v1").leave()
	})
})
