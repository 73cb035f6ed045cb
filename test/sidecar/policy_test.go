package sidecar_test

import (
	"context"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A sidecar's token", Ordered, func() {
	var (
		ctx        = context.Background()
		own, other *game
		token      client.Client
	)
	clientOf := func(config *rest.Config) client.Client {
		c, err := client.New(config, client.Options{Scheme: cluster.Client.Scheme()})
		Expect(err).NotTo(HaveOccurred())
		return c
	}
	// try sends a JSON patch if the text is a list, and else a merge patch. Nothing is stored.
	try := func(c client.Client, g *game, subresource, text string) error {
		patch := client.RawPatch(types.MergePatchType, []byte(text))
		if text[0] == '[' {
			patch = client.RawPatch(types.JSONPatchType, []byte(text))
		}
		if subresource == "" {
			return c.Patch(ctx, g.stored(), patch, client.DryRunAll)
		}
		return c.SubResource(subresource).Patch(ctx, g.stored(), patch, client.DryRunAll)
	}
	refusal := func(cause string) OmegaMatcher {
		return And(MatchError(apierrors.IsForbidden, "IsForbidden"), MatchError(ContainSubstring(cause)))
	}
	const (
		label      = `{"metadata":{"labels":{"agones.dev/sdk-map":"dust"}}}`
		counter    = `{"status":{"counters":{"rooms":{"count":1,"capacity":2}}}}`
		notItsOwn  = "only the GameServer of the Pod"
		sdkKeys    = "that start with"
		statusOnly = "of the status"
	)

	BeforeAll(func() {
		own = startGame("labels: {team: red, agones.dev/sdk-old: a}, annotations: {note: a}", arena)
		other = startGame("", arena)
		own.allocate("match", map[string]string{"mode": "duel"})
		token = clientOf(tokenOf(own.key))
		Eventually(try).WithArguments(token, other, "", label).Should(refusal(notItsOwn))
	})

	DescribeTable("may change, on its own server and no other,", func(subresource, patch string) {
		Expect(try(token, own, subresource, patch)).To(Succeed())
		Expect(try(token, other, subresource, patch)).To(refusal(notItsOwn))
	},
		Entry("a label", "", label),
		Entry("a label that it removes", "", `{"metadata":{"labels":{"agones.dev/sdk-old":null}}}`),
		Entry("an annotation", "", `{"metadata":{"annotations":{"carrier.ocgi.dev/sdk-motd":"hi"}}}`),
		Entry("a gate", "status", `[{"op":"add","path":"/status/conditions/-","value":{"type":"full","status":"True"}}]`),
		Entry("Ready", "status", `[{"op":"add","path":"/status/conditions/-","value":{"type":"Ready","status":"True"}}]`),
		Entry("a counter", "status", counter),
		Entry("a list", "status", `{"status":{"lists":{"players":{"capacity":2,"values":["ann"]}}}}`),
		Entry("the allocation", "status", `{"status":{"allocation":null}}`),
	)

	DescribeTable("may not change, on its own server,", func(subresource, patch, cause string) {
		Expect(try(token, own, subresource, patch)).To(refusal(cause))
		Expect(try(cluster.Client, own, subresource, patch)).To(Succeed(), "others may")
	},
		Entry("the image", "", `[{"op":"replace","path":"/spec/template/spec/containers/0/image","value":"mine"}]`, "the spec"),
		Entry("the constraints", "", `{"metadata":{"generation":0},"spec":{"constraints":[{"type":"NotInService"}]}}`, "the spec"),
		Entry("another label", "", `{"metadata":{"labels":{"team":"blue"}}}`, sdkKeys),
		Entry("a label that it removes", "", `{"metadata":{"labels":{"team":null}}}`, sdkKeys),
		Entry("all labels", "", `{"metadata":{"labels":null}}`, sdkKeys),
		Entry("an annotation of a similar name", "", `{"metadata":{"annotations":{"carrier.ocgi.dev/sdkserver-cpu":"8"}}}`, sdkKeys),
		Entry("the finalizers", "", `{"metadata":{"finalizers":["example.com/stay"]}}`, "of the metadata"),
		Entry("the owners", "", `{"metadata":{"ownerReferences":[{"apiVersion":"v1","kind":"Pod","name":"a","uid":"b"}]}}`, "of the metadata"),
		Entry("the address", "status", `{"status":{"address":"192.0.2.1"}}`, statusOnly),
		Entry("where players connect", "status", `{"status":{"loadBalancerStatus":null}}`, statusOnly),
		Entry("the state", "status", `{"status":{"state":"Exited"}}`, statusOnly),
		Entry("the last restart", "status", `{"status":{"lastRestart":{"exitTime":"2020-01-01T00:00:00Z"}}}`, statusOnly),
		Entry("PodReady", "status", `[{"op":"replace","path":"/status/conditions/0/status","value":"False"}]`, "PodReady"),
		Entry("all conditions", "status", `{"status":{"conditions":null}}`, "PodReady"),
		Entry("a label of the allocation", "status", `{"status":{"allocation":{"labels":{"mode":"ranked"}}}}`, "in an allocation"),
		Entry("an annotation by way of the allocation", "status", `{"status":{"allocation":{"annotations":{"note":"b"}}}}`, "in an allocation"),
	)

	It("may not add a condition that the manager keeps", func() {
		for _, name := range []v1alpha1.GameServerConditionType{
			v1alpha1.GameServerPodOutdated, v1alpha1.GameServerSidecarForbidden,
			v1alpha1.GameServerNodeLeaving, v1alpha1.GameServerEvictable, v1alpha1.GameServerServiceReady,
		} {
			patch := `[{"op":"add","path":"/status/conditions/-","value":{"type":"` + string(name) + `","status":"True"}}]`
			Expect(try(token, own, "status", patch)).To(refusal("that the manager keeps"), string(name))
		}
	})

	It("may neither create nor delete a server", func() {
		server := own.stored()
		Expect(token.Delete(ctx, server, client.DryRunAll)).To(refusal("cannot delete"))
		server.Name, server.ResourceVersion = "another", ""
		Expect(token.Create(ctx, server, client.DryRunAll)).To(refusal("cannot create"))
	})

	It("may change nothing unless it is bound to a Pod", func() {
		unbound, err := cluster.Kubectl(ctx, "create", "token", v1alpha1.SDKAccount)
		Expect(err).NotTo(HaveOccurred())
		config := rest.AnonymousClientConfig(cluster.Config)
		config.BearerToken = strings.TrimSpace(unbound)
		Expect(try(clientOf(config), own, "", label)).To(refusal(notItsOwn))
		Expect(try(clientOf(config), own, "status", counter)).To(refusal(notItsOwn))
	})

	It("may not change a server of the same name in another namespace, even with a binding there", func() {
		for _, command := range []string{"create namespace abroad", "create rolebinding wide --clusterrole=carrier-sdk --serviceaccount=abroad:carrier-sdk"} {
			Expect(cluster.Kubectl(ctx, strings.Fields(command)...)).Error().NotTo(HaveOccurred())
		}
		Expect(apply(manifest(own.key.Name, "namespace: abroad", arena))).Error().NotTo(HaveOccurred())
		twin := client.ObjectKey{Namespace: "abroad", Name: own.key.Name}
		Eventually(func() error { return cluster.Client.Get(ctx, twin, &corev1.Pod{}) }).Should(Succeed())
		Eventually(try).WithArguments(clientOf(tokenOf(twin)), own, "", label).Should(refusal(notItsOwn))
	})
})

var _ = It("A sidecar writes beside a status that its own types would not give back as it is", func(ctx context.Context) {
	g := startGame("", "readinessGates: [carrier.ocgi.dev/ready]")
	theirs := client.RawPatch(types.MergePatchType, []byte(`{"status":{"loadBalancerStatus":{"domain":"","ingress":[]}}}`))
	Expect(cluster.Client.Status().Patch(ctx, g.stored(), theirs)).To(Succeed())
	g.agones.call("POST /ready")
	Eventually(g.condition).WithArguments("Ready").Should(Equal("True"))
})
