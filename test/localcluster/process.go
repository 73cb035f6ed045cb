package localcluster

import (
	"cmp"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	corev1 "k8s.io/api/core/v1"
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
	// LogDir receives each Pod's output, in NAMESPACE_NAME.log.
	LogDir string
}

// Start implements Runtime.
func (p *Processes) Start(pod *corev1.Pod, spec *corev1.Container, changed func()) (Task, error) {
	reference, _, _ := strings.Cut(spec.Image, "@")
	name, tag, _ := strings.Cut(path.Base(reference), ":")
	if name != GameImage {
		return p.Memory.Start(pod, spec, changed)
	}
	output, err := os.OpenFile(filepath.Join(p.LogDir, pod.Namespace+"_"+pod.Name+".log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer output.Close()

	cmd := exec.Command(p.Game)
	cmd.Env = append(gameEnviron(pod, spec), "GAME_BUILD="+cmp.Or(tag, "latest"), "GAME_HOST="+Loopback)
	cmd.Stdout, cmd.Stderr = output, output
	// In a group of its own, the game does not get the terminal's Ctrl-C and look like a crash.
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
