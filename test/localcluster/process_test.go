package localcluster_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("The process runtime", func() {
	var (
		dir string
		pod *corev1.Pod
	)
	start := func(image, script string) localcluster.Task {
		runtime := &localcluster.Processes{Game: filepath.Join(dir, "game"), LogDir: dir}
		Expect(os.WriteFile(runtime.Game, []byte("#!/bin/sh\n"+script), 0o700)).To(Succeed())
		pod.Spec.Containers[0].Image = image
		task, err := runtime.Start(pod, &pod.Spec.Containers[0], func() {})
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(task.Kill)
		return task
	}
	exited := func(code int32) OmegaMatcher { return Equal(localcluster.TaskState{Exited: true, ExitCode: code}) }
	BeforeEach(func() { dir, pod = GinkgoT().TempDir(), newPod("game") })

	DescribeTable("tells the game its build, and where it can listen", func(hostNetwork bool, env, want string) {
		pod.Spec.HostNetwork = hostNetwork
		container := &pod.Spec.Containers[0]
		container.Ports = []corev1.ContainerPort{{ContainerPort: 7777, HostPort: 20000, Protocol: corev1.ProtocolUDP}}
		for pair := range strings.FieldsSeq(env) {
			name, value, _ := strings.Cut(pair, "=")
			container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: value})
		}
		task := start("localhost:5000/squadron-example-game:v2", "echo $GAME_BUILD $GAME_HOST $SQUADRON_PORT_GAME $SQUADRON_PORT_HOOKS; exit 3")
		Eventually(task.State).Should(exited(3))
		Expect(os.ReadFile(filepath.Join(dir, namespace+"_game.log"))).To(BeEquivalentTo("v2 127.0.0.1 " + want + "\n"))
	},
		Entry("host ports", false, "SQUADRON_PORT_GAME=7777 SQUADRON_HOST_PORT_GAME=20001 SQUADRON_PORT_HOOKS=8080", "20001 0"),
		Entry("the host's network", true, "SQUADRON_PORT_GAME=7777 SQUADRON_PORT_HOOKS=8080", "7777 8080"),
		Entry("a port of another name", false, "GAME_HOST=0.0.0.0", "20000 0"),
	)

	It("reports the signal that ended a process", func() {
		task := start(localcluster.GameImage, "exec sleep 600")
		Expect(task.State()).To(BeZero())
		task.Terminate()
		Eventually(task.State).Should(exited(143))
	})

	It("starts no process for another image", func() {
		task := start("nginx", "exit 3")
		Consistently(task.State).Should(BeZero())
	})
})
