package integration_test

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// These write manifests as text, in which anything can be wrong. Each takes the inside of a YAML flow mapping.

func manifest(kind, name, fields string) string {
	return fmt.Sprintf("apiVersion: carrier.ocgi.dev/v1alpha1\nkind: %s\nmetadata: {name: %s}\n%s\n---\n", kind, name, fields)
}

const (
	podTemplate    = "template: {spec: {containers: [{name: server, image: game}]}}"
	serverTemplate = "template: {spec: {" + podTemplate + "}}"
)

func squadWith(fields string) string {
	return manifest("Squad", "flawed", "spec: {"+serverTemplate+", "+fields+"}")
}

func serverWith(fields string) string {
	return manifest("GameServer", "flawed", "spec: {"+podTemplate+", "+fields+"}")
}

func portWith(fields string) string { return serverWith("ports: [{" + fields + "}]") }

func podWith(fields string) string {
	return manifest("Squad", "flawed", "spec: {template: {spec: {template: {spec: {"+fields+"}}}}}")
}

func gameWith(fields string) string {
	return podWith("containers: [{name: server, image: game, " + fields + "}]")
}

func hooksWith(hooks ...string) string {
	return manifest("WebhookConfiguration", "flawed", "webhooks: [{"+strings.Join(hooks, "}, {")+"}]")
}

const hookURL = `clientConfig: {url: "http://hooks.invalid/"}`

func hookAt(config string) string {
	return hooksWith("name: a, type: ReadinessWebhook, clientConfig: {" + config + "}")
}

// flaws pairs manifests with words that their refusal must have.
type flaws map[string]string

var _ = DescribeTable("kubectl apply refuses, and names,", func(cases flaws) {
	// One kubectl serves for all, since each must first load the schema. It starts each complaint afresh.
	var manifests strings.Builder
	var complaints []OmegaMatcher
	for text, words := range cases {
		manifests.WriteString(text)
		complaints = append(complaints, ContainSubstring(words))
	}
	accepted, err := tryKubectl(manifests.String(), "apply", "--dry-run=server", "--filename=-")
	Expect(accepted).To(BeEmpty())
	Expect(err).To(HaveOccurred())
	Expect(strings.Split(err.Error(), "Error from server")[1:]).To(ConsistOf(complaints))
},
	Entry("a misspelt field", flaws{
		squadWith("replica: 1"): `unknown field "spec.replica"`,
		squadWith("strategy: {canaryUpdate: {tpye: deleteFirst}}"): `unknown field "spec.strategy.canaryUpdate.tpye"`,
		portWith("containerPort: 1, policy: Dynamic"):              `unknown field "spec.ports[0].policy"`,
		gameWith("imagePulPolicy: Always"):                         `containers[0].imagePulPolicy"`,
		gameWith("resources: {request: {cpu: 1}}"):                 `resources.request"`,
		hookAt(`uri: "http://hooks.invalid/"`):                     `clientConfig.uri"`,
	}),
	Entry("a wrong type", flaws{
		squadWith("replicas: many"):               "spec.replicas",
		squadWith(`paused: "yes"`):                "spec.paused",
		serverWith("readinessGates: loaded"):      "spec.readinessGates",
		portWith(`containerPort: "7777"`):         "ports[0].containerPort",
		gameWith("env: [{name: N, value: 4}]"):    "env[0].value",
		gameWith("ports: [{containerPort: web}]"): "containers[0].ports[0].containerPort",
	}),
	Entry("a missing field", flaws{
		manifest("Squad", "flawed", "spec: {replicas: 1}"):                   "spec.template: Required",
		manifest("GameServerSet", "flawed", "spec: {"+serverTemplate+"}"):    "spec.replicas: Required",
		manifest("GameServer", "flawed", "spec: {template: {}}"):             "spec.template.spec: Required",
		serverWith("constraints: [{effective: true}]"):                       "constraints[0].type: Required",
		portWith("containerPortRange: {minPort: 1}"):                         "maxPort: Required",
		podWith("containers: [{name: server}]"):                              "image: Required",
		squadWith("strategy: {inplaceUpdate: {steps: [{pauseSeconds: 1}]}}"): "steps[0].threshold: Required",
		hooksWith("name: a, " + hookURL):                                     "webhooks[0].type: Required",
	}),
	Entry("an impossible value in a Squad", flaws{
		squadWith("allocationOverflow: {labels: {build: too old}}"):         "allocationOverflow.labels.build",
		squadWith("allocationOverflow: {annotations: {too old: x}}"):        "an annotation's key must be a qualified name",
		squadWith("replicas: -1"):                                           "spec.replicas in body should be greater",
		squadWith("replicas: 100001"):                                       "spec.replicas in body should be less",
		squadWith("scheduling: Packed"):                                     `spec.scheduling: Unsupported value: "Packed"`,
		squadWith("updatePolicy: Keep"):                                     "spec.updatePolicy",
		squadWith("revisionHistoryLimit: -1"):                               "spec.revisionHistoryLimit",
		squadWith("progressDeadlineSeconds: 0"):                             "spec.progressDeadlineSeconds",
		squadWith("rollbackTo: {revision: -1}"):                             "spec.rollbackTo.revision",
		squadWith("strategy: {type: BlueGreen}"):                            "spec.strategy.type",
		squadWith("strategy: {canaryUpdate: {type: inPlace}}"):              "canaryUpdate.type",
		squadWith("strategy: {rollingUpdate: {maxSurge: -1}}"):              "maxSurge",
		squadWith("strategy: {rollingUpdate: {maxSurge: half}}"):            "maxSurge",
		squadWith("strategy: {rollingUpdate: {maxSurge: 4294967297}}"):      "maxSurge",
		squadWith("strategy: {rollingUpdate: {maxUnavailable: 101%}}"):      "maxUnavailable",
		squadWith(`strategy: {canaryUpdate: {threshold: "3"}}`):             "canaryUpdate.threshold",
		squadWith("strategy: {inplaceUpdate: {threshold: -1}}"):             "inplaceUpdate.threshold",
		squadWith("strategy: {canaryUpdate: {steps: [{threshold: 150%}]}}"): "steps[0].threshold",
	}),
	Entry("an impossible value in a server", flaws{
		serverWith("container: client"):                                                      "container must name one of",
		serverWith("readinessGates: [Ready]"):                                                "spec.readinessGates",
		serverWith("deletableGates: [Ready]"):                                                "spec.deletableGates",
		serverWith("deletableGates: [PodReady]"):                                             "spec.deletableGates",
		serverWith("constraints: [{type: Busy}]"):                                            "constraints[0].type",
		serverWith(`constraints: [{type: NotInService, timeAdded: "2026-01-01t00:00:00z"}]`): "constraints[0].timeAdded",
		serverWith("sdkServer: {grpcPort: 70000}"):                                           "sdkServer.grpcPort",
	}),
	Entry("an impossible port", flaws{
		portWith("containerPort: 0"):                                                                      "ports[0].containerPort",
		portWith("containerPort: 1, hostPort: 65536"):                                                     "ports[0].hostPort",
		portWith("containerPort: 1, protocol: QUIC"):                                                      "ports[0].protocol",
		portWith("containerPort: 1, portPolicy: Passthrough"):                                             "ports[0].portPolicy",
		portWith("name: game"):                                                                            "containerPort or containerPortRange is required",
		portWith("containerPort: 1, containerPortRange: {minPort: 1, maxPort: 2}"):                        "containerPort or containerPortRange, not both",
		portWith("hostPort: 1, hostPortRange: {minPort: 1, maxPort: 2}"):                                  "hostPort or hostPortRange, not both",
		portWith("containerPort: 1, hostPort: 1, portPolicy: Dynamic"):                                    "Dynamic chooses the host ports",
		portWith("containerPortRange: {minPort: 2, maxPort: 1}"):                                          "containerPortRange: Invalid value",
		portWith("hostPortRange: {minPort: 2, maxPort: 1}"):                                               "hostPortRange: Invalid value",
		portWith("containerPortRange: {minPort: 1, maxPort: 2}, hostPort: 1"):                             "needs hostPortRange, not hostPort",
		portWith("containerPort: 1, hostPortRange: {minPort: 1, maxPort: 2}"):                             "of the same length",
		portWith("containerPortRange: {minPort: 1, maxPort: 3}, hostPortRange: {minPort: 1, maxPort: 2}"): "of the same length",
	}),
	Entry("an impossible value in a Pod template", flaws{
		podWith("containers: []"):                                                 "spec.containers",
		podWith(`containers: [{name: server, image: ""}]`):                        "containers[0].image",
		podWith("restartPolicy: Sometimes, containers: [{name: a, image: game}]"): "spec.restartPolicy",
		gameWith(`resources: {requests: {cpu: "1e-999999999"}}`):                  "requests.cpu",
		gameWith("ports: [{containerPort: 70000}]"):                               "ports[0].containerPort",
		gameWith("imagePullPolicy: Rarely"):                                       "containers[0].imagePullPolicy",
		gameWith("resources: {limits: {memory: 1GB}}"):                            "limits.memory",
		manifest("GameServer", "flawed", "spec: {template: {metadata: {labels: {mode: a b}}, spec: {containers: [{name: a, image: game}]}}}"): "labels.mode",
	}),
	Entry("an impossible hook", flaws{
		manifest("WebhookConfiguration", "flawed", "webhooks: []"):                                          "at least 1 items",
		hooksWith("name: a, type: HealthWebhook, " + hookURL):                                               "webhooks[0].type",
		hooksWith("name: Ready, type: ReadinessWebhook, " + hookURL):                                        "Squadron's own conditions",
		hooksWith("name: a, type: ReadinessWebhook, periodSeconds: -1, " + hookURL):                         "periodSeconds",
		hooksWith("name: a, type: ReadinessWebhook, "+hookURL, "name: a, type: DeletableWebhook, "+hookURL): "two hooks may not",
		hookAt(""): "exactly one of url and service",
		hookAt(`url: "http://hooks.invalid/", service: {namespace: a, name: b}`): "exactly one of url and service",
		hookAt(`url: "ftp://hooks.invalid/"`):                                    "url must start with",
		hookAt("service: {namespace: a, name: b, port: 0}"):                      "service.port",
		hookAt(`url: "https://hooks.invalid/", caBundle: "-"`):                   "caBundle",
	}),
	Entry("a name of 64 characters", flaws{
		manifest("Squad", strings.Repeat("n", 64), "spec: {"+serverTemplate+"}"):                      "at most 63 characters",
		manifest("GameServerSet", strings.Repeat("n", 64), "spec: {replicas: 1, "+serverTemplate+"}"): "at most 63 characters",
		manifest("GameServer", strings.Repeat("n", 64), "spec: {"+podTemplate+"}"):                    "at most 63 characters",
	}),
)

var _ = Describe("The schema", func() {
	// stored is what the API server makes of a manifest, without its kind and metadata.
	stored := func(text string) string {
		GinkgoHelper()
		out, err := tryKubectl(text, "create", "--dry-run=server", "--output=yaml", "--filename=-")
		Expect(err).NotTo(HaveOccurred())
		var fields map[string]any
		Expect(yaml.Unmarshal([]byte(out), &fields)).To(Succeed())
		for _, name := range []string{"apiVersion", "kind", "metadata", "status"} {
			delete(fields, name)
		}
		rest, err := yaml.Marshal(fields)
		Expect(err).NotTo(HaveOccurred())
		return string(rest)
	}
	const defaultedTemplate = "template: {spec: {scheduling: MostAllocated, " + podTemplate + "}}"
	const defaultedSquad = "spec: {replicas: 0, scheduling: MostAllocated, revisionHistoryLimit: 10, progressDeadlineSeconds: 600, updatePolicy: Destroy, terminationPolicy: Drain, " +
		defaultedTemplate + ", strategy: {type: RollingUpdate, abortOnFailure: true, rollingUpdate: {maxSurge: 25%%, maxUnavailable: 25%%}, %s}}"

	DescribeTable("fills in the defaults", func(text, defaulted string) {
		Expect(stored(text)).To(MatchYAML(defaulted))
	},
		Entry("of a Squad", squadWith(""), fmt.Sprintf(defaultedSquad, "")),
		Entry("for the nulls that Go clients send",
			squadWith("strategy: {rollingUpdate: {maxSurge: null, maxUnavailable: null}, canaryUpdate: {threshold: null}, inplaceUpdate: {threshold: null}}"),
			fmt.Sprintf(defaultedSquad, "canaryUpdate: {type: createFirst}, inplaceUpdate: {}")),
		Entry("of a set", manifest("GameServerSet", "a", "spec: {replicas: 1, "+serverTemplate+"}"),
			"spec: {replicas: 1, scheduling: MostAllocated, terminationPolicy: Drain, "+defaultedTemplate+"}"),
		Entry("of a server", portWith("containerPort: 7777"),
			"spec: {scheduling: MostAllocated, ports: [{containerPort: 7777, protocol: UDP}], "+podTemplate+"}"),
		Entry("of a hook", hooksWith("name: a, type: ReadinessWebhook, "+hookURL),
			"webhooks: [{name: a, type: ReadinessWebhook, timeoutSeconds: 15, periodSeconds: 5, requestPolicy: Always, "+hookURL+"}]"),
	)

	It("takes a Go client's empty canary type for createFirst, and its null times", func() {
		unset := withStrategy("{type: CanaryUpdate, canaryUpdate: {threshold: 1}}")
		apply(newSquad(2, unset))
		Eventually(theSquad).Should(beRolledOut())
		editStatus(servers()[0], func(s *v1alpha1.GameServer) {
			s.Status.Conditions = append(s.Status.Conditions, v1alpha1.GameServerCondition{Type: "timeless", Status: v1alpha1.ConditionTrue})
		})
		observer.reset()
		apply(newSquad(2, unset, withImage(v2)))
		Eventually(fleet).Should(Equal(builds{v1: 1, v2: 1}))
		Expect(observer.soFar()).To(keepWithin(2, 3))
	})

	It("keeps a server's ports, gates and container as they were", func() {
		create(newServer("plain"))
		create(newServer("full", dynamicPort, withReadinessGates("a"), withDeletableGates("b"), func(s *v1alpha1.Squad) { s.Spec.Template.Spec.Container = "server" }))
		for field, value := range map[string]string{"ports": `[{"containerPort":1}]`, "readinessGates": `["c"]`, "deletableGates": `["c"]`, "container": `"server"`} {
			for name, next := range map[string]string{"plain": value, "full": "null"} {
				Expect(tryKubectl("", "patch", "gs", name, "--type=merge", fmt.Sprintf(`--patch={"spec":{%q:%s}}`, field, next))).
					Error().To(MatchError(ContainSubstring(field + " cannot be changed")))
			}
		}
		kubectl("patch", "gs", "plain", "--type=merge", `--patch={"spec":{"ports":[],"readinessGates":[],"deletableGates":[]}}`)
	})
})

var _ = Describe("A template that the schema admits and Go cannot decode", func() {
	const unreadable = `template: {spec: {containers: [{name: server, image: game, resources: {limits: {cpu: "1e1.5"}}}]}}`

	It("stalls its own object and no other, also after a restart of the manager", func() {
		applyText(manifest("Squad", "bad", "spec: {replicas: 1, template: {spec: {"+unreadable+"}}}") +
			manifest("GameServerSet", "bad", "spec: {replicas: 1, template: {spec: {"+unreadable+"}}}") +
			manifest("GameServer", "bad", "spec: {"+unreadable+"}"))
		Eventually(current(newSquad(0, named("bad")))).Should(report("Stalled=True", "cannot be read", "quantit"))
		Eventually(current(newSet("bad", 0))).Should(report("Stalled=True", "cannot be read"))
		Eventually(current(newServer("bad"))).Should(report("PodReady=False", "cannot be read"))
		start(newSquad(1))
		restartManager()
		scale(2)
		Eventually(theSquad).Should(beReady())
		Expect(pods()).To(HaveLen(2))

		applyText(manifest("Squad", "bad", "spec: {replicas: 1, "+serverTemplate+"}") +
			manifest("GameServerSet", "bad", "spec: {replicas: 1, "+serverTemplate+"}") +
			manifest("GameServer", "bad", "spec: {"+podTemplate+"}"))
		kubectl("wait", "--for=condition=Ready", "--timeout=90s", "sqd/bad", "gss/bad", "gs/bad")
	})

	It("leaves a running fleet as it is, and able to scale", func() {
		startFleet(2)
		applyText(manifest("Squad", squadName, "spec: {replicas: 3, template: {spec: {"+unreadable+"}}}"))
		Eventually(theSquad).Should(report("Stalled=True", "cannot be read"))
		Eventually(fleet).Should(Equal(builds{v1: 3}))
		Expect(kubectl("get", "squad", squadName, "--output=yaml")).To(ContainSubstring("cpu: 1e1.5"))
	})
})
