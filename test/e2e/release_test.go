//go:build e2e

package e2e_test

import (
	"os"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const (
	home     = "squadron-system"
	managers = "app.kubernetes.io/name=squadron,app.kubernetes.io/component=manager"
)

func helm(args ...string) {
	GinkgoHelper()
	must(run("helm", append(args, "--namespace", home)...))
}

// install installs or upgrades the release, and returns once only its managers run.
func install(flags ...string) {
	GinkgoHelper()
	helm(append([]string{"upgrade", "--install", "squadron", "config/chart", "--reset-values",
		"--set-string", "image.registry=" + registry, "--set-string", "image.tag=" + tag}, flags...)...)
	awaitManagers()
}

func awaitManagers() {
	GinkgoHelper()
	kubectl("rollout", "status", "deployment/squadron-manager", "--namespace", home)
	Eventually(managerPods).WithArguments(`.status.conditions[?(@.type=="Ready")].status`).Should(Equal([]string{"True", "True"}))
}

// managerPods returns one field of each manager's Pod.
func managerPods(field string) []string {
	GinkgoHelper()
	return strings.Fields(kubectl("get", "pods", "--namespace", home, "--selector", managers, "--output=jsonpath={.items[*]"+field+"}"))
}

// removeFully follows the manual to the letter.
func removeFully() {
	GinkgoHelper()
	steps := regexp.MustCompile("(?s)\n## Full removal\n.*?```sh\n(.*?)```").FindSubmatch(must(os.ReadFile("docs/install.md")))
	Expect(steps).NotTo(BeNil(), "the manual has no steps for full removal")
	GinkgoWriter.Print(must(run("sh", "-ec", string(steps[1]))))
}
