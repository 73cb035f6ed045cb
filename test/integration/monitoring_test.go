package integration_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// show matches metrics in which a series of the spec's Squad has a value. SQUAD stands for its labels.
func show(series string, value any) OmegaMatcher {
	if _, isMatcher := value.(OmegaMatcher); !isMatcher {
		value = BeEquivalentTo(value)
	}
	return HaveKeyWithValue("squadron_"+strings.ReplaceAll(series, "SQUAD", fmt.Sprintf("namespace=%q,squad=%q", namespace, squadName)), value)
}

var _ = It("The metrics follow a Squad through its life, and are those that the dashboard, the alerts and the manual name", func() {
	address, err := localcluster.FreeAddress()
	Expect(err).NotTo(HaveOccurred())
	restartManager(func(o *manager.Options) {
		o.Runtime.Metrics.BindAddress = address
		o.Dial = func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("no network") }
	})
	metrics := func() (map[string]float64, error) { return localcluster.Scrape(ctx, address) }

	By("starting")
	first := startFleet(3, gated, dynamicPort, canary("createFirst", "1"))
	Eventually(metrics).Should(And(
		show("leader", 1), show(`servers{SQUAD,state="available"}`, 3), show(`server_time_to_ready_seconds_count{SQUAD}`, 3),
		show(`rollout_state{SQUAD,state="complete"}`, 1), show(`squad_condition{condition="Ready",SQUAD}`, 1),
		show("host_ports_in_use", 3), show("host_ports_fullest_node", BeNumerically(">", 0))))

	By("failing")
	evict(first[0])
	Eventually(metrics).Should(And(show(`server_failures_total{SQUAD}`, 1), show(`server_time_to_ready_seconds_count{SQUAD}`, 4)))

	By("a canary that waits for a match")
	Eventually(fleet).Should(Equal(builds{v1: 3}))
	games.join(servers()...)
	change(withImage(v2))
	Eventually(metrics).Should(And(
		show(`rollout_state{SQUAD,state="waiting"}`, 1), show(`rollout_state{SQUAD,state="complete"}`, 0), show(`rollout_progress_ratio{SQUAD}`, 0.25),
		show(`servers{SQUAD,state="draining"}`, 1), show(`oldest_drain_seconds{SQUAD}`, BeNumerically(">", 0))))

	By("a hook that fails")
	applyText(manifest("WebhookConfiguration", "hooks", "webhooks: [{name: a, type: ReadinessWebhook, periodSeconds: 1, "+hookURL+"}]"))
	annotate(serversThat(isAvailable)()[0], v1alpha1.WebhookConfigAnnotation, "hooks")
	Eventually(metrics).Should(And(
		show(`probe_failing_servers{SQUAD}`, 1), show(`probe_calls_total{result="failed",type="ReadinessWebhook"}`, BeNumerically(">", 0))))

	By("autoscaling")
	autoscale := func(replicas int) {
		applyText(manifest("SquadAutoscaler", "sizer", fmt.Sprintf("spec: {squadName: arena, maxReplicas: 5, policies: [{name: fixed, replicas: %d}]}", replicas)))
	}
	autoscale(4)
	Eventually(metrics).Should(show(`autoscaler_desired_servers{autoscaler="sizer",SQUAD}`, 4))
	autoscale(9)
	Eventually(metrics).Should(And(
		show(`autoscaler_decisions_total{direction="up",SQUAD}`, BeNumerically(">", 0)), show(`autoscaler_decisions_total{direction="down",SQUAD}`, 0),
		show(`autoscaler_condition{autoscaler="sizer",condition="ScalingLimited",SQUAD}`, 1)))

	By("comparing names")
	series, err := metrics()
	Expect(err).NotTo(HaveOccurred())
	served := strings.Join(slices.Collect(maps.Keys(series)), "\n")
	exposed := metricNames(served)
	for _, file := range []string{"dashboard.json", "alerts.yaml"} {
		named := metricNames(readFile(filepath.Join(cluster.Root, "config/chart/monitoring", file)))
		Expect(named).NotTo(BeEmpty())
		Expect(named).To(HaveEach(BeElementOf(exposed)), file)
	}
	Expect(ownFamilies(readFile(filepath.Join(cluster.Root, "docs/operations.md")))).To(Equal(ownFamilies(served)))
	Expect(served).NotTo(ContainSubstring(first[1].Name))

	By("deleting")
	change(withSpec("terminationPolicy: Delete"))
	for _, server := range servers() {
		observer.excuse(server)
	}
	kubectl("delete", "squadautoscaler", "sizer")
	remove(theSquad())
	Eventually(metrics).ShouldNot(HaveKey(ContainSubstring(namespace)))
})

func metricNames(text string) []string {
	return regexp.MustCompile(`\b(squadron|controller_runtime|workqueue)_\w+`).FindAllString(text, -1)
}

// ownFamilies are Squadron's metrics in a text, each once, and with a histogram's series as one.
func ownFamilies(text string) []string {
	suffix := regexp.MustCompile(`_(bucket|count|sum)$`)
	names := slices.DeleteFunc(metricNames(text), func(name string) bool { return !strings.HasPrefix(name, "squadron_") })
	return slices.Compact(slices.Sorted(slices.Values(each(names, func(name string) string { return suffix.ReplaceAllString(name, "") }))))
}

var _ = It("Events tell of each rollout and failure once, and of no routine server", func() {
	behave(v3, localcluster.Behavior{Crashes: true})
	evict(startFleet(2)[0])
	scale(3)
	Eventually(fleet).Should(Equal(builds{v1: 3}))
	rollTo(v2)
	Eventually(eventReasons).Should(ConsistOf("RolloutStarted", "RolloutCompleted"))

	change(withImage(v3))
	Eventually(theSquad).Should(report("Stalled=True RolloutAborted"))
	Eventually(fleet).Should(Equal(builds{v2: 3}))
	all := ConsistOf("RolloutStarted", "RolloutCompleted", "RolloutStarted", "ReplicaFailure", "RolloutAborted")
	Eventually(eventReasons).Should(all)
	stays(eventReasons).Should(all)
})

var _ = It("An event tells of a failure that has no rollout to abort", func() {
	behave(v1, localcluster.Behavior{Crashes: true})
	create(newSquad(1))
	Eventually(eventReasons).Should(ConsistOf("ReplicaFailure", "Stalled"))
})
