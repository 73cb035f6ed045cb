package integration_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/squadron-dev/squadron/internal/manager"
)

const managerUser = "squadron"

var (
	managerConfig *rest.Config
	// endManager is nil while no manager runs.
	endManager func() error
)

// addManagerUser makes a user who has the generated role and nothing else.
func addManagerUser() *rest.Config {
	user, err := cluster.Env.AddUser(envtest.User{Name: managerUser}, cluster.Config)
	Expect(err).NotTo(HaveOccurred())
	kubectl("apply", "--filename=config/rbac/role.yaml")
	kubectl("create", "clusterrolebinding", "squadron-manager", "--clusterrole=squadron-manager", "--user="+managerUser)
	Eventually(func() (string, error) { return tryKubectl("", "auth", "can-i", "list", "nodes", "--as="+managerUser) }).Should(HavePrefix("yes"))
	config := rest.CopyConfig(user.Config())
	config.QPS = -1
	config.Wrap(wire.Tap)
	return config
}

// startManager starts a manager, unless one runs. One with options of its own ends with the spec.
func startManager(edits ...func(*manager.Options)) {
	GinkgoHelper()
	if endManager != nil {
		return
	}
	options := manager.Options{HostPorts: manager.DefaultHostPorts}
	options.Runtime.Metrics.BindAddress = "0"
	options.Runtime.Controller.SkipNameValidation = new(true)
	options.Runtime.Controller.RecoverPanic = new(false)
	for _, edit := range edits {
		edit(&options)
		DeferCleanup(stopManager)
	}
	running, cancel := context.WithCancel(ctx)
	done := make(chan error, 1)
	mgr, err := manager.New(running, managerConfig, options)
	if err != nil {
		cancel()
		Fail(err.Error())
	}
	go func() { done <- mgr.Start(running) }()
	endManager = func() error { cancel(); return <-done }
}

func stopManager() {
	GinkgoHelper()
	if end := endManager; end != nil {
		endManager = nil
		Expect(end()).To(Succeed())
	}
}

func restartManager(edits ...func(*manager.Options)) {
	GinkgoHelper()
	stopManager()
	startManager(edits...)
}

// catchUp returns once the manager has heard of all earlier changes to Squads, sets, servers and Pods:
// watches are ordered, and it has started a later one of each. That gives weight to "nothing happens".
func catchUp() {
	GinkgoHelper()
	marker := newSquad(1)
	marker.ObjectMeta = metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "marker-"}
	Eventually(current(create(marker))).Should(beReady())
	remove(marker)
}

// stays checks that something holds, and goes on holding once the manager has had its chance.
func stays[T any](poll func() T) AsyncAssertion {
	GinkgoHelper()
	catchUp()
	return Consistently(poll)
}
