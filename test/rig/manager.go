package rig

import (
	"context"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/localcluster"
)

const (
	// Home is the manager's own namespace.
	Home = "squadron-system"
	// ManagerUser is the name under which the API server knows the manager.
	ManagerUser = "squadron"
)

// AddManagerUser makes Home, and a user who has the manager's shipped roles and nothing else.
func AddManagerUser(cluster *localcluster.Cluster) *rest.Config {
	GinkgoHelper()
	ctx := context.Background()
	for _, args := range [][]string{
		{"create", "namespace", Home},
		{"apply", "-f", "config/rbac/role.yaml", "-f", "config/rbac/namespace_role.yaml", "-f", "config/rbac/allocator_role.yaml"},
		{"create", "clusterrolebinding", "squadron-manager", "--clusterrole=squadron-manager", "--user=" + ManagerUser},
		{"create", "rolebinding", "squadron-manager-home", "--role=squadron-manager-home", "--user=" + ManagerUser},
		{"create", "rolebinding", "squadron-allocator", "--role=squadron-allocator", "--user=" + ManagerUser},
	} {
		Must(cluster.Kubectl(ctx, append(args, "--namespace", Home)...))
	}
	for _, resource := range []string{"gameservers", "leases"} {
		Eventually(cluster.Kubectl).WithArguments(ctx, "auth", "can-i", "list", resource, "--namespace", Home, "--as", ManagerUser).Should(HavePrefix("yes"))
	}
	return Must(cluster.Env.AddUser(envtest.User{Name: ManagerUser}, &rest.Config{QPS: -1})).Config()
}

// Options are those of a manager that shares its process with others, and in which a panic is not hidden.
func Options() manager.Options {
	options := manager.Options{HostPorts: manager.DefaultHostPorts}
	options.Runtime.Metrics.BindAddress = "0"
	options.Runtime.Controller.SkipNameValidation, options.Runtime.Controller.RecoverPanic = new(true), new(false)
	return options
}

// NewManager returns a whole manager that is ready for Start.
func NewManager(config *rest.Config, options manager.Options) ctrl.Manager {
	GinkgoHelper()
	return Must(manager.New(context.Background(), config, options))
}

// Start runs a manager until stop, which fails the spec unless the manager ends well. Calling stop is left to
// the caller, since a manager may outlive the spec that started it.
func Start(mgr ctrl.Manager) (stop func()) {
	running, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- mgr.Start(running) }()
	end := sync.OnceValue(func() error { cancel(); return <-ended })
	return func() {
		GinkgoHelper()
		Expect(end()).To(Succeed())
	}
}
