package bench

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/test/localcluster"
)

// home is the manager's namespace, as in an install.
const home = "squadron-system"

// A manager is bin/manager as a process, with the account and the rights that an install gives it.
type manager struct {
	cmd *exec.Cmd
	// alive ends when the process has.
	alive                        context.Context
	metrics, allocator, profiler string
	log                          string
}

// launchManager leaves every setting at its default, but for addresses and what a Pod would know by itself.
func (r *rig) launchManager() {
	m := &manager{log: filepath.Join(r.dir, "manager.log")}
	kubeconfig, err := r.WriteKubeconfig("manager", r.kubectl("create", "token", "squadron-manager", "--namespace", home))
	r.must(err)
	for _, address := range []*string{&m.metrics, &m.allocator, &m.profiler} {
		*address, err = localcluster.FreeAddress()
		r.must(err)
	}
	output, err := os.Create(m.log)
	r.must(err)
	defer output.Close()

	m.cmd = exec.CommandContext(r.ctx, r.program("manager"), "--kubeconfig="+kubeconfig,
		"--leader-election-namespace="+home, "--allocator-namespace="+home, "--health-probe-bind-address=0",
		"--metrics-bind-address="+m.metrics, "--allocator-bind-address="+m.allocator, "--pprof-bind-address="+m.profiler)
	m.cmd.Stdout, m.cmd.Stderr = output, output
	r.must(m.cmd.Start())
	alive, ended := context.WithCancelCause(context.Background())
	go func() {
		_ = m.cmd.Wait() // ProcessState tells the outcome.
		ended(fmt.Errorf("the manager stopped (%s)", m.cmd.ProcessState))
	}()
	m.alive, r.manager = alive, m
}

// startManager returns once a new manager leads, and has looked at every server.
func (r *rig) startManager() {
	r.launchManager()
	r.await(r.scrape).Should(HaveKeyWithValue("squadron_leader", 1.0))
	r.settle()
}

// stopManager is gentle, so that the next need not wait for the lease to expire.
func (r *rig) stopManager() {
	if r.manager != nil {
		_ = r.manager.cmd.Process.Signal(syscall.SIGTERM) // It fails only if the manager has exited already.
		<-r.manager.alive.Done()
		r.manager = nil
	}
}

func (r *rig) scrape() (map[string]float64, error) {
	return localcluster.Scrape(r.ctx, r.manager.metrics)
}

// settle waits for the manager to run out of work, and returns the processor time that it has taken.
func (r *rig) settle() time.Duration {
	// The manager puts some work off for a second.
	const silence = 1200 * time.Millisecond
	var metrics map[string]float64
	r.await(func() (queued float64, err error) {
		for seen, at := -1, time.Now(); time.Since(at) < silence; r.sleep(50 * time.Millisecond) {
			if total := r.requests().total(managerUser); total != seen {
				seen, at = total, time.Now()
			}
		}
		metrics, err = r.scrape()
		for series, value := range metrics {
			// Probes are never done.
			if strings.HasPrefix(series, "workqueue_depth{") && !strings.Contains(series, `"probes"`) {
				queued += value
			}
		}
		return queued, err
	}).Should(BeZero())
	return r.processorTime(metrics)
}

func (r *rig) processorTime(metrics map[string]float64) time.Duration {
	const series = "process_cpu_seconds_total"
	r.Expect(metrics).To(HaveKey(series))
	return time.Duration(metrics[series] * float64(time.Second))
}

// residentMiB sums the memory of processes. A scrape would tell it too, at a cost that grows with the fleet.
func residentMiB(pids ...string) (sum float64, err error) {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strings.Join(pids, ",")).Output()
	if err != nil {
		return 0, fmt.Errorf("asking ps for a process's memory: %w", err)
	}
	for field := range strings.FieldsSeq(string(out)) {
		kib, err := strconv.ParseFloat(field, 64)
		if err != nil {
			return 0, err
		}
		sum += kib / 1024
	}
	return sum, nil
}

// complaints are the last lines of the log that are more than information.
func (m *manager) complaints() string {
	text, err := os.ReadFile(m.log)
	if err != nil {
		return err.Error()
	}
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool { return strings.HasPrefix(line, `{"level":"info"`) })
	return strings.Join(lines[max(0, len(lines)-8):], "")
}
