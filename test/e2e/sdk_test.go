//go:build e2e

package e2e_test

import (
	"encoding/json"
	"fmt"
	"net"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// sdkGame is the SDK sample with one server, which takes the commands crash, exit and hang.
func sdkGame(afterMatch string) *v1alpha1.Squad {
	squad := sample("sdk")
	squad.Spec.Replicas = 1
	gameOf(squad).Env = []corev1.EnvVar{{Name: "GAME_SDK", Value: afterMatch}, {Name: "GAME_FAULTS", Value: "true"}}
	return squad
}

// alone starts one server of the Squad's template with no set, which would delete it when it ends.
func alone(squad *v1alpha1.Squad, name string) string {
	GinkgoHelper()
	create(&v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: squad.Spec.Template.Spec})
	awaitServer(name, HaveField("IsReady()", true))
	return name
}

func awaitServer(name string, matchers ...types.GomegaMatcher) {
	GinkgoHelper()
	Eventually(current(&v1alpha1.GameServer{}, name)).Should(And(matchers...))
}

func startMatch(server, build string) *player {
	GinkgoHelper()
	p := join(server, build)
	awaitServer(server, HaveField("IsAllocated()", true))
	return p
}

// provoke sends a command that gets no answer.
func provoke(server, command string) {
	GinkgoHelper()
	conn := must(net.Dial("udp", addressOf(server)))
	defer conn.Close()
	must(conn.Write([]byte(command)))
}

func endedAs(state v1alpha1.GameServerState, cause string) types.GomegaMatcher {
	return And(HaveField("Status.State", state), HaveField("Status.Conditions", ContainElement(HaveField("Message", ContainSubstring(cause)))))
}

var _ = Describe("A game on Agones' SDK", func() {
	It("is replaced after Shutdown, and keeps its match through a rollout and a new sidecar image", func() {
		squad := sdkGame("shutdown")
		squad.Spec.Replicas = 2
		fleet := launch(squad)
		p := startMatch(fleet[0].Name, "v1")

		By("upgrading to another sidecar")
		running := func() []string {
			return strings.Fields(kubectl("get", "pods,gameserversets", "--output=jsonpath={..metadata.uid} {..containerID} {..image}"))
		}
		before := running()
		DeferCleanup(func() { install() })
		install("--set", "image.sidecar="+registry+"/squadron-sidecar:absent")
		create(&v1alpha1.GameServer{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "later"}, Spec: squad.Spec.Template.Spec})
		awaitServer("later", HaveField("Status.Conditions", ContainElement(HaveField("Message", ContainSubstring("squadron-sidecar:absent")))))
		kubectl("delete", "gs", "later")
		awaitGone("later")
		Expect(running()).To(ConsistOf(before))
		install()

		By("rolling out a new build")
		rollTo(squad, "v2")
		awaitGone(fleet[1].Name)
		p.leave()
		awaitGone(p.server)
		await(squad, "Ready", counting("ReadyReplicas", 2))
	})

	It("takes match after match with Ready, beside another game on the node's network", func() {
		squad := sdkGame("ready")
		podSpecOf(squad).HostNetwork = true
		one := alone(squad, "one")
		node := must(current(&corev1.Node{}, podOf(one).Spec.NodeName)())
		podSpecOf(squad).NodeSelector = map[string]string{corev1.LabelHostname: node.Labels[corev1.LabelHostname]}
		other := alone(squad, "other")

		// Each game has reached its own sidecar if only its own server is allocated.
		for _, pair := range [][2]string{{one, other}, {other, one}, {one, other}} {
			p := startMatch(pair[0], "v1")
			Expect(current(&v1alpha1.GameServer{}, pair[1])()).To(And(
				HaveField("IsAllocated()", false), HaveField("Status.LoadBalancerStatus.Ingress", ConsistOf(HaveField("Ports", HaveLen(1))))))
			p.leave()
			awaitServer(pair[0], HaveField("IsAllocated()", false), HaveField("IsReady()", true))
		}
		AddReportEntry("a sidecar's memory", sidecarMemory(one))
	})

	It("ends its server by exiting after its match, by crashing in one, or by hanging", func() {
		squad := sdkGame("exit")
		exits, crashes, hangs := alone(squad, "exits"), alone(squad, "crashes"), alone(squad, "hangs")
		for server, fault := range map[string]string{crashes: "crash", hangs: "hang"} {
			startMatch(server, "v1").stop()
			provoke(server, fault)
		}
		startMatch(exits, "v1").leave()
		awaitServer(exits, endedAs(v1alpha1.GameServerExited, "exited with code 0"))
		awaitServer(crashes, endedAs(v1alpha1.GameServerFailed, "exited with code 1"))
		awaitServer(hangs, endedAs(v1alpha1.GameServerFailed, "no health ping"))
	})

	// The kubelet restarts a container at once only the first time, so each server crashes once.
	It("is ready again after a crash while idle, and after an update in place, having said Ready only once", func() {
		squad := sdkGame("ready")
		squad.Spec.Replicas, squad.Spec.Strategy = 4, sample("inplace").Spec.Strategy
		fleet := launch(squad)
		expectNewProcesses := func(build string) {
			GinkgoHelper()
			for i, was := range fleet {
				awaitServer(was.Name, HaveField("UID", was.UID), HaveField("IsReady()", true),
					HaveField("Status.ContainerID", Not(BeElementOf("", was.Status.ContainerID))))
				fleet[i] = *must(current(&v1alpha1.GameServer{}, was.Name)())
				restart, gate := fleet[i].Status.LastRestart, fleet[i].Status.Condition(v1alpha1.SDKReadyGate)
				Expect(gate.LastProbeTime.Time).To(BeTemporally(">=", restart.StartTime.Time), "the old process's Ready must not count")
				GinkgoWriter.Println(was.Name, "exit", restart.ExitTime, "start", restart.StartTime, "Ready", gate.LastProbeTime)
			}
			Consistently(servers, 2*time.Second).Should(HaveEach(WithTransform(func(s v1alpha1.GameServer) bool { return s.IsReady() }, BeTrue())))
			for _, server := range fleet {
				startMatch(server.Name, build).leave()
				awaitServer(server.Name, HaveField("IsAllocated()", false))
				Expect(podOf(server.Name).Status.InitContainerStatuses).To(ConsistOf(HaveField("RestartCount", BeZero())))
			}
		}

		By("crashing")
		for _, server := range fleet {
			provoke(server.Name, "crash")
		}
		expectNewProcesses("v1")

		By("updating in place")
		rollTo(squad, "v2")
		await(squad, "Ready")
		expectNewProcesses("v2")
	})
})

var _ = Describe("The sidecar's token", func() {
	It("is in no other container, and changes neither another server nor its own spec or address", func() {
		squad := sdkGame("ready")
		podSpecOf(squad).ServiceAccountName = v1alpha1.SDKAccount
		// Having no shell, the images are searched for a token by the one program that looks for it.
		const finder = "finder"
		podSpecOf(squad).Containers = append(podSpecOf(squad).Containers, corev1.Container{
			Name: finder, Image: registry + "/squadron-sidecar:" + tag,
			Args: []string{"--local", "--grpc-port=7001", "--http-port=7002", "--carrier-grpc-port=7003", "--carrier-http-port=7004"},
		})
		own, other := alone(squad, "own"), alone(squad, "other")
		Expect(podOf(own).Spec.Containers).To(HaveEach(HaveField("VolumeMounts", BeEmpty())))
		look := func(container string) error {
			_, err := run("kubectl", "exec", "--namespace", namespace, own, "--container", container, "--", "/sidecar", "--gameserver-name=own", "--pod-namespace=any")
			return err
		}
		Expect(look(finder)).To(MatchError(ContainSubstring("finding the cluster")))
		Expect(look(v1alpha1.SidecarContainer)).To(MatchError(ContainSubstring("address already in use")))

		config := rest.AnonymousClientConfig(must(ctrl.GetConfig()))
		config.BearerToken = strings.TrimSpace(kubectl("create", "token", v1alpha1.SDKAccount, "--bound-object-kind=Pod", "--bound-object-name="+own))
		sidecar := must(client.New(config, client.Options{}))
		target := func(name string) client.Object { return must(current(&v1alpha1.GameServer{}, name)()) }
		patch := func(text string) client.Patch { return client.RawPatch(client.Merge.Type(), []byte(text)) }
		label := patch(`{"metadata":{"labels":{"agones.dev/sdk-map":"dust"}}}`)
		Expect(sidecar.Patch(ctx, target(own), label)).To(Succeed())
		Expect(sidecar.Patch(ctx, target(other), label)).To(MatchError(ContainSubstring("only the GameServer of the Pod")))
		Expect(sidecar.Patch(ctx, target(own), patch(`{"spec":{"scheduling":"Default"}}`))).To(MatchError(ContainSubstring("may not change the spec")))
		Expect(sidecar.Status().Patch(ctx, target(own), patch(`{"status":{"address":"192.0.2.1"}}`))).To(MatchError(ContainSubstring("of the status")))
	})
})

// sidecarMemory is the kubelet's figure for the container, which leaves out the pages of the program
// that another sidecar on the node was the first to read.
func sidecarMemory(server string) (figures string) {
	GinkgoHelper()
	Eventually(func() string {
		var summary struct {
			Pods []struct {
				PodRef     struct{ Namespace, Name string }
				Containers []struct {
					Name   string
					Memory struct{ WorkingSetBytes, RSSBytes float64 }
				}
			}
		}
		Expect(json.Unmarshal([]byte(kubectl("get", "--raw", "/api/v1/nodes/"+podOf(server).Spec.NodeName+"/proxy/stats/summary")), &summary)).To(Succeed())
		for _, p := range summary.Pods {
			for _, c := range p.Containers {
				if p.PodRef.Namespace == namespace && p.PodRef.Name == server && c.Name == v1alpha1.SidecarContainer && c.Memory.WorkingSetBytes > 0 {
					figures = fmt.Sprintf("%.1f MiB working set, %.1f MiB anonymous", c.Memory.WorkingSetBytes/(1<<20), c.Memory.RSSBytes/(1<<20))
				}
			}
		}
		return figures
	}).ShouldNot(BeEmpty())
	return figures
}
