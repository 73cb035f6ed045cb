package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/squadron-dev/squadron/test/localcluster"
)

const logTailLines = 30

// manager is Squadron's manager, running as a process.
type manager struct {
	cmd     *exec.Cmd
	logPath string
	done    chan struct{}
}

func startManager(program string, cluster *localcluster.Cluster, ports *portRange, logs string, exited func(error)) (*manager, error) {
	m := &manager{logPath: filepath.Join(logs, "manager.log"), done: make(chan struct{})}
	output, err := os.Create(m.logPath)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	// With the cluster's own CA, the allocator takes the kubeconfig's certificate.
	m.cmd = exec.Command(program, "--leader-elect=false", "--metrics-bind-address="+ports.metrics(), "--health-probe-bind-address=0",
		"--allocator-namespace="+home, "--allocator-client-ca-file="+cluster.ClientCAFile(),
		"--allocator-bind-address="+ports.allocator(), fmt.Sprint("--min-port=", ports.first+2), fmt.Sprint("--max-port=", ports.last))
	m.cmd.Env, m.cmd.Stdout, m.cmd.Stderr = cluster.Environ(), output, output
	// In a group of its own, the manager does not get the terminal's Ctrl-C and look like a crash.
	m.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := m.cmd.Start(); err != nil {
		return nil, fmt.Errorf("starting the manager: %w", err)
	}
	go func() {
		_ = m.cmd.Wait() // ProcessState tells the outcome.
		exited(fmt.Errorf("the manager stopped (%s)", m.cmd.ProcessState))
		close(m.done)
	}()
	return m, nil
}

// stop need not be gentle: the manager keeps nothing that is not in the API server.
func (m *manager) stop() {
	_ = m.cmd.Process.Kill() // It fails only if the manager has exited already.
	<-m.done
}

func (m *manager) logTail() string {
	text, err := os.ReadFile(m.logPath)
	if err != nil {
		return err.Error()
	}
	lines := strings.Split(strings.TrimSpace(string(text)), "\n")
	return strings.Join(lines[max(len(lines)-logTailLines, 0):], "\n")
}
