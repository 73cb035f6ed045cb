package localcluster

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"

	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// GameImage is the name of the example game's image, without a tag.
const GameImage = "squadron-example-game"

// Processes is a Runtime that runs the example game's image as a process on this machine, with the
// tag as its build. It goes with Options.OneMachine.
type Processes struct {
	// Memory runs every other image.
	Memory
	// Game is the path of the example game's program.
	Game string
	// Sidecar is the path of the sidecar's program, which runs beside each example game.
	Sidecar string
	// LogDir receives each Pod's output, in NAMESPACE_NAME.log.
	LogDir string

	cluster *Cluster
	// sdkPorts holds, by Pod UID, the variables that give a Pod's SDK ports on this machine.
	sdkPorts sync.Map
}

// attach also serves a Runtime that embeds Processes.
func (p *Processes) attach(c *Cluster) { p.cluster = c }

// SDKAddress is where the sidecar of a Pod that has started serves the SDK whose port is in this variable.
func (p *Processes) SDKAddress(pod *corev1.Pod, variable string) string {
	environ, _ := p.sdkEnviron(pod) // it has been worked out already
	for _, entry := range environ {
		if port, found := strings.CutPrefix(entry, variable+"="); found {
			return Loopback + ":" + port
		}
	}
	return ""
}

// Start implements Runtime.
func (p *Processes) Start(pod *corev1.Pod, spec *corev1.Container, changed func()) (Task, error) {
	if spec.Name == v1alpha1.SidecarContainer && slices.ContainsFunc(pod.Spec.Containers, func(c corev1.Container) bool { return buildOf(&c) != "" }) {
		return p.startSidecar(pod, spec, changed)
	}
	build := buildOf(spec)
	if build == "" {
		return p.Memory.Start(pod, spec, changed)
	}
	cmd := exec.Command(p.Game)
	cmd.Env = append(gameEnviron(pod, spec), "GAME_BUILD="+build, "GAME_HOST="+Loopback)
	if moved, ok := p.sdkPorts.Load(pod.UID); ok {
		cmd.Env = append(cmd.Env, moved.([]string)...)
	}
	return p.launch(pod, cmd, changed)
}

// buildOf is the example game's build that a container runs. It is empty for any other image.
func buildOf(spec *corev1.Container) string {
	reference, _, _ := strings.Cut(spec.Image, "@")
	name, tag, _ := strings.Cut(path.Base(reference), ":")
	if name != GameImage {
		return ""
	}
	return cmp.Or(tag, "latest")
}

func (p *Processes) launch(pod *corev1.Pod, cmd *exec.Cmd, changed func()) (Task, error) {
	output, err := os.OpenFile(filepath.Join(p.LogDir, pod.Namespace+"_"+pod.Name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	cmd.Stdout, cmd.Stderr = output, output
	// In a group of its own, the process does not get the terminal's Ctrl-C and look like a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	t := &processTask{cmd: cmd, done: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The exit code tells the outcome.
		close(t.done)
		changed()
	}()
	return t, nil
}

// gameEnviron is the container's environment, changed for a machine without network namespaces: the
// game listens on its host ports, and on any free port where it has none.
func gameEnviron(pod *corev1.Pod, spec *corev1.Container) (environ []string) {
	values := map[string]string{}
	for _, v := range spec.Env {
		values[v.Name] = v.Value
		environ = append(environ, v.Name+"="+v.Value)
	}
	// A manifest that was not written for this game gives its port another name.
	firstUDP := ""
	for _, port := range spec.Ports {
		if port.HostPort != 0 && port.Protocol == corev1.ProtocolUDP {
			firstUDP = cmp.Or(firstUDP, strconv.Itoa(int(port.HostPort)))
		}
	}
	listen := func(name, otherwise string) string {
		if pod.Spec.HostNetwork {
			otherwise = cmp.Or(values["SQUADRON_PORT_"+name], otherwise)
		}
		return "SQUADRON_PORT_" + name + "=" + cmp.Or(values["SQUADRON_HOST_PORT_"+name], otherwise, "0")
	}
	return append(environ, listen("GAME", firstUDP), listen("HOOKS", ""))
}

type processTask struct {
	cmd  *exec.Cmd
	done chan struct{}
}

func (t *processTask) State() TaskState {
	select {
	case <-t.done:
	default:
		return TaskState{}
	}
	status := t.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		return TaskState{Exited: true, ExitCode: 128 + int32(status.Signal())}
	}
	return TaskState{Exited: true, ExitCode: int32(status.ExitStatus())}
}

// A signal fails only if the process has exited already.
func (t *processTask) Terminate() { _ = t.cmd.Process.Signal(syscall.SIGTERM) }

func (t *processTask) Kill() {
	_ = t.cmd.Process.Kill()
	<-t.done
}

func (t *processTask) Resize(corev1.ResourceRequirements) error { return nil }
