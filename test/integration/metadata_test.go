package integration_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("Labels and annotations", func() {
	It("pass from Squad to set to server to Pod, and each template wins a clash", func() {
		both := func(keys string) string { return "{labels: " + keys + ", annotations: " + keys + "}" }
		apply(newSquad(1, withMeta(both("{a: squad, b: squad, c: squad}")), withServerMeta(both("{b: server, c: server}")), withPodMeta(both("{c: pod}"))))
		Eventually(theSquad).Should(beReady())
		carry := func(b, c string) OmegaMatcher {
			keys := And(HaveKeyWithValue("a", "squad"), HaveKeyWithValue("b", b), HaveKeyWithValue("c", c))
			return And(HaveField("Labels", keys), HaveField("Annotations", And(keys, Not(HaveKey(corev1.LastAppliedConfigAnnotation)))))
		}
		set, server, pod := sets()[0], servers()[0], pods()[0]
		Expect(server).To(carry("server", "server"))
		Expect(pod).To(carry("server", "pod"))
		Expect(set.Labels).To(And(HaveKeyWithValue("a", "squad"), HaveKeyWithValue(v1alpha1.SquadLabel, squadName)))
		Expect(set.Annotations).To(And(HaveKeyWithValue("a", "squad"), HaveKeyWithValue(v1alpha1.RevisionAnnotation, "1"),
			HaveKeyWithValue(v1alpha1.DesiredReplicasAnnotation, "1"), HaveKeyWithValue(v1alpha1.MaxReplicasAnnotation, "2")))
		Expect(pod.Labels).To(And(
			HaveKeyWithValue(v1alpha1.SquadLabel, squadName), HaveKeyWithValue(v1alpha1.GameServerSetLabel, set.Name),
			HaveKeyWithValue(v1alpha1.GameServerLabel, server.Name), HaveKeyWithValue(v1alpha1.RoleLabel, "gameserver"),
			HaveKeyWithValue(v1alpha1.TemplateHashLabel, strings.TrimPrefix(set.Name, squadName+"-"))))
	})

	It("that a server-side apply drops are pruned, whatever statuses were written since", func() {
		for _, object := range []client.Object{newSquad(1), newServer("solo")} {
			gvk, err := cluster.Client.GroupVersionKindFor(object)
			Expect(err).NotTo(HaveOccurred())
			object.GetObjectKind().SetGroupVersionKind(gvk)
			for _, labels := range []map[string]string{{"team": "red"}, nil} {
				object.SetLabels(labels)
				manifest, err := json.Marshal(object)
				Expect(err).NotTo(HaveOccurred())
				Expect(tryKubectl(string(manifest), "apply", "--server-side", "-f", "-")).To(ContainSubstring("applied"))
				Eventually(current(object)).Should(beReady())
			}
			Expect(current(object)().GetLabels()).NotTo(HaveKey("team"))
		}
	})

	It("that are added to a Squad reach new servers, with no rollout", func() {
		startFleet(1)
		change(withMeta("labels: {team: red}"), withSpec("replicas: 2"))
		Eventually(theSquad).Should(beReady())
		Expect(servers()).To(ContainElement(HaveField("Labels", HaveKeyWithValue("team", "red"))))
		Expect(observer.soFar()).To(turnOver(1, 0))
	})
})

var _ = Describe("A name of 63 characters", func() {
	long := strings.Repeat("n", 62)

	It("works for each kind, and beside one that differs only at its end", func() {
		first, second := start(newSquad(2, named(long+"1"))), start(newSquad(2, named(long+"2")))
		start(newSet(long+"3", 1))
		start(newServer(long + "4"))
		edit(first, withImage(v2))
		Eventually(fleet).Should(Equal(builds{v1: 4, v2: 2}))
		Expect(current(second)()).To(beReady())
	})
})

var _ = Describe("A selector", func() {
	DescribeTable("is published, and selects the Squad's Pods", func(selector, published string, complaint OmegaMatcher) {
		start(newServer("bystander"))
		squad := start(newSquad(2, withServerMeta("labels: {mode: ranked}"), withSpec("selector: "+selector)))
		Expect(squad).To(And(HaveField("Status.Selector", published), complaint))
		Expect(strings.Fields(kubectl("get", "pods", "--output=name", "--selector="+published))).To(HaveLen(2))
		Expect(observer.soFar()).To(turnOver(3, 0))
	},
		Entry("by default", "null", "carrier.ocgi.dev/squad=arena", Not(report("InvalidSelector"))),
		Entry("with expressions", "{matchExpressions: [{key: mode, operator: In, values: [ranked]}]}", "mode in (ranked)", Not(report("InvalidSelector"))),
		Entry("or is passed over if it misses them", "{matchLabels: {mode: casual}}", "carrier.ocgi.dev/squad=arena", report("InvalidSelector=True", "mode=casual")),
		Entry("or is passed over if it is malformed", "{matchExpressions: [{key: mode, operator: Near}]}", "carrier.ocgi.dev/squad=arena", report("InvalidSelector=True", "Near")),
	)

	It("adopts nothing, and a server that loses its labels is still counted", func() {
		member := startFleet(1)[0]
		lookalike := newServer("lookalike")
		lookalike.Labels = member.Labels
		start(lookalike)
		edit(member, func(s *v1alpha1.GameServer) { s.Labels = nil })
		stays(serverNames).Should(ConsistOf(member.Name, "lookalike"))
		Expect(metav1.GetControllerOf(current(lookalike)())).To(BeNil())
		Eventually(theSquad).Should(And(beReady(), count("Replicas", 1)))
	})
})
