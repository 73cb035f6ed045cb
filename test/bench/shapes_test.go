package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
)

// manySquads starts the servers as Squads of ten, with ten Squads in each namespace.
func manySquads(r *rig) {
	small := fleet{replicas: 10}
	squads := servers / small.replicas
	key := func(i int) client.ObjectKey {
		return client.ObjectKey{Namespace: fmt.Sprint("team-", i/10), Name: fmt.Sprint("arena-", i%10)}
	}
	r.each(squads/10, func(i int) error {
		return r.apply(`{apiVersion: v1, kind: Namespace, metadata: {name: %s}}`, key(10*i).Namespace)
	})
	r.measure(servers, "server", func() {
		r.each(squads, func(i int) error { return r.applySquad(key(i), small) })
		for i := range squads {
			r.awaitSquad(key(i), small)
		}
	})
}

// largeTemplate starts a quarter as many servers, with three containers, and 100 environment variables in the game's.
func largeTemplate(r *rig) {
	variables := make([]string, 100)
	for i := range variables {
		variables[i] = fmt.Sprintf("{name: GAME_SETTING_%03d, value: value-of-setting-number-%03[1]d}", i)
	}
	template := fmt.Sprintf(`{spec: {ports: [{containerPort: 7777, portPolicy: Dynamic}], template: {spec: {containers: [
  {name: server, image: "game:1", %[1]s, env: [%[2]s]}, {name: logs, image: "logs:1", %[1]s}, {name: voice, image: "voice:1", %[1]s}]}}}}`,
		"resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 128Mi}}", strings.Join(variables, ", "))
	r.measure(servers/4, "server", func() { r.become(fleet{replicas: servers / 4, template: template}) })
}

// realGames does not grow with the fleet: these processes all share one machine.
const realGames = 100

// sidecars starts example games, each of which says through its own sidecar that it is ready, and then pings it.
func sidecars(r *rig) {
	c := r.measure(realGames, "server", func() {
		r.become(fleet{replicas: realGames, template: `{spec: {readinessGates: [carrier.ocgi.dev/ready], health: {},
  template: {spec: {containers: [{name: server, image: "` + localcluster.GameImage + `:v1", env: [{name: GAME_SDK, value: shutdown}]}]}}}}`})
	})
	out, err := exec.Command("pgrep", "-P", strconv.Itoa(os.Getpid()), "-x", "sidecar").Output()
	r.must(err)
	pids := strings.Fields(string(out))
	r.Expect(pids).To(HaveLen(realGames))
	resident, err := residentMiB(pids...)
	r.must(err)
	r.b.ReportMetric(resident/realGames, "MiB/sidecar")
	r.b.ReportMetric(float64(c.requests.writes(sidecarUser))/realGames, "writes/sidecar")
}
