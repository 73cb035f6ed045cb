package main

import (
	"path/filepath"

	"github.com/squadron-dev/squadron/test/localcluster"
)

// suggest tells people how to reach the cluster, and what to try there.
func suggest(cluster *localcluster.Cluster, logs string, matchmaker []string, metrics string) {
	say("\nThe cluster stays up until Ctrl-C. In another terminal:\n")
	say("  cd %s", quote(cluster.Root))
	say("  export KUBECONFIG=%s", quote(cluster.Kubeconfig))
	say("  alias kubectl=%s", quote(quote(cluster.KubectlPath)))
	for _, idea := range []struct {
		what  string
		lines []string
	}{
		{"Look around.", []string{"kubectl get sqd,gss,gs", "kubectl explain squad.spec.strategy"}},
		{"Play: type join, ping and leave. PORT is the first of a server's two ports.", []string{
			commandLine(listServers("arena")), "nc -u " + localcluster.Loopback + " PORT",
		}},
		{"Scale to nothing while you play: your server stays until you leave. Then scale back.", []string{
			"kubectl scale squad arena --replicas=0", "kubectl scale squad arena --replicas=4",
		}},
		{"Ship a build that crashes, and watch the rollout abort and the fleet recover. Then roll back.", []string{
			commandLine(setBuild("arena", "broken")), "kubectl get squad arena -o wide --watch",
			`kubectl patch squad arena --type=merge -p '{"spec":{"rollbackTo":{"revision":0}}}'`,
		}},
		{"Ask for more servers than the buffer holds, and wait for them.", []string{shellLine(matchmaker) + " --squad autoscaled --size 1 ed flo gus"}},
		{"Lose the Pods, and see their servers replaced.", []string{"kubectl delete pods -l carrier.ocgi.dev/squad=arena"}},
		{"Run every sample, or delete a fleet.", []string{"kubectl apply -k config/samples", "kubectl delete squad inplace"}},
		{"Read the metrics.", []string{"curl -s http://" + metrics + "/metrics | grep ^squadron_"}},
		{"Read the logs of the manager, the games and their sidecars.", []string{"tail " + quote(logs+string(filepath.Separator)) + "*.log"}},
	} {
		say("\n%s", idea.what)
		for _, line := range idea.lines {
			say("  %s", line)
		}
	}
}
