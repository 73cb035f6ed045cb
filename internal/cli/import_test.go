package cli_test

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const fleetWithAutoscaler = `
apiVersion: agones.dev/v1
kind: Fleet
metadata: {name: arena}
spec:
  template:
    spec:
      ports: [{name: game, containerPort: 7654}]
      template: {spec: {containers: [{name: game, image: "game:1"}]}}
---
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata: {name: arena}
spec:
  fleetName: arena
  policy: {type: Buffer, buffer: {bufferSize: 2, maxReplicas: 10}}
`

var _ = Describe("import", func() {
	It("gives a Fleet and its autoscaler that run", func(ctx context.Context) {
		imported := start(fleetWithAutoscaler, "import -f - --strict --kubeconfig /no/such/file").exits(0)
		Expect(cluster.KubectlWithInput(ctx, string(imported.out.Contents()), "apply", "-f", "-")).To(say("squad.", "squadautoscaler."))
		Eventually(servers).Should(And(HaveLen(2), HaveEach(HaveField("Status.State", v1alpha1.GameServerRunning))))
		for _, server := range servers() {
			Eventually(func() string { return squad("why", server.Name) }).Should(say("is not ready", "the game has not called Ready"))
			play(server.Name, func(status *v1alpha1.GameServerStatus) {
				status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.SDKReadyGate, Status: v1alpha1.ConditionTrue}, time.Now())
			})
		}
		squad("allocate arena --wait 1m --allocator-address", allocatorAddress)
		Eventually(servers).Should(HaveLen(3))
	})

	It("prints nothing if a part cannot be imported, or under --strict has a warning", func() {
		for flags, input := range map[string]string{
			"":         strings.Replace(fleetWithAutoscaler, "type: Buffer", "type: Bufer", 1),
			"--strict": strings.Replace(fleetWithAutoscaler, "containerPort", "range: wide, containerPort", 1),
		} {
			r := start(input, "import -f - "+flags).exits(1)
			Expect(r.out.Contents()).To(BeEmpty())
			Expect(r.err).To(gbytes.Say("warning: standard input: "))
		}
	})

	DescribeTable("gives what the API server accepts", func(ctx context.Context, pattern string) {
		paths, err := filepath.Glob(filepath.Join(cluster.Root, pattern))
		Expect(err).NotTo(HaveOccurred())
		if len(paths) == 0 {
			Skip("there is nothing at " + pattern)
		}
		var args []string
		for _, path := range paths {
			args = append(args, "-f", path)
		}
		for _, format := range []string{"yaml", "json"} {
			out, err := cluster.KubectlWithInput(ctx, squad("import -o "+format, args...), "create", "--dry-run=server", "--validate=strict", "-f", "-")
			Expect(err).NotTo(HaveOccurred())
			Expect(strings.Count(out, "created")).To(BeNumerically(">=", len(paths)))
		}
	},
		Entry("for Agones' examples", "../shared/samples/agones/*.yaml"),
		Entry("for what kubectl gets from Agones", "internal/importer/testdata/*.yaml"),
	)
})
