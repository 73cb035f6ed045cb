//go:build e2e

package e2e_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func run(program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	bounded, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(bounded, program, args...)
	cmd.Stderr, cmd.WaitDelay = &stderr, time.Second
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return string(out), err
}

// kubectl works in the spec's namespace, unless the arguments name another.
func kubectl(args ...string) string {
	GinkgoHelper()
	return must(run("kubectl", append([]string{"--namespace=" + namespace}, args...)...))
}

func create[T client.Object](object T) T {
	GinkgoHelper()
	Expect(api.Create(ctx, object)).To(Succeed())
	return object
}

// current returns a function that reads the named object afresh, as Eventually wants.
func current[T client.Object](empty T, name string) func() (T, error) {
	return func() (T, error) {
		object := empty.DeepCopyObject().(T)
		return object, api.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object)
	}
}

func podOf(server string) *corev1.Pod {
	GinkgoHelper()
	return must(current(&corev1.Pod{}, server)())
}

func pods() ([]corev1.Pod, error) {
	var list corev1.PodList
	err := api.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

func servers() ([]v1alpha1.GameServer, error) {
	var list v1alpha1.GameServerList
	err := api.List(ctx, &list, client.InNamespace(namespace))
	return list.Items, err
}

func gameImage(build string) string { return registry + "/squadron-example-game:" + build }

// sample reads a Squad of config/samples, on build v1, for the caller to change and launch.
func sample(name string) *v1alpha1.Squad {
	GinkgoHelper()
	squad := &v1alpha1.Squad{}
	Expect(yaml.UnmarshalStrict(must(os.ReadFile("config/samples/"+name+".yaml")), squad)).To(Succeed())
	squad.Namespace, gameOf(squad).Image = namespace, gameImage("v1")
	return squad
}

func podSpecOf(squad *v1alpha1.Squad) *corev1.PodSpec { return &squad.Spec.Template.Spec.Template.Spec }

func gameOf(squad *v1alpha1.Squad) *corev1.Container { return &podSpecOf(squad).Containers[0] }

// launch creates a Squad, and returns its servers once they are ready.
func launch(squad *v1alpha1.Squad) []v1alpha1.GameServer {
	GinkgoHelper()
	await(create(squad), "Ready")
	return must(servers())
}

func edit(squad *v1alpha1.Squad, change func(*v1alpha1.Squad)) {
	GinkgoHelper()
	Expect(retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		latest := must(current(&v1alpha1.Squad{}, squad.Name)())
		change(latest)
		return api.Update(ctx, latest)
	})).To(Succeed())
}

func rollTo(squad *v1alpha1.Squad, build string) {
	GinkgoHelper()
	edit(squad, func(s *v1alpha1.Squad) { gameOf(s).Image = gameImage(build) })
}

// await waits until "kubectl get squads" shows this status for the Squad's present spec, and returns the Squad.
func await(squad *v1alpha1.Squad, status string, more ...types.GomegaMatcher) (latest *v1alpha1.Squad) {
	GinkgoHelper()
	Eventually(func(g Gomega) {
		var err error
		latest, err = current(&v1alpha1.Squad{}, squad.Name)()
		g.Expect(err).NotTo(HaveOccurred())
		g.Expect(latest.Status.ObservedGeneration).To(Equal(latest.Generation))
		g.Expect(latest.Status.Conditions).To(ContainElement(And(HaveField("Type", BeEquivalentTo("Ready")), HaveField("Reason", status))))
		g.Expect(latest.Status).To(And(more...))
	}).Should(Succeed())
	return latest
}

// counting matches one of the counts in a Squad's status.
func counting(field string, n int32) types.GomegaMatcher { return HaveField(field, n) }

// awaitGone waits until a server and its Pod are both gone.
func awaitGone(server string) {
	GinkgoHelper()
	Eventually(servers).ShouldNot(ContainElement(HaveField("Name", server)))
	Eventually(pods).ShouldNot(ContainElement(HaveField("Name", server)))
}
