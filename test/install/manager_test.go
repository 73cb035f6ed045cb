package install_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/internal/pod"
)

var _ = DescribeTable("The manager refuses to start", func(ctx SpecContext, version string, namespaces []string, cause string) {
	mux := http.NewServeMux()
	mux.HandleFunc("/version", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, `{"gitVersion": %q}`, version) })
	server := httptest.NewServer(mux)
	DeferCleanup(server.Close)
	_, err := manager.New(ctx, &rest.Config{Host: server.URL}, manager.Options{HostPorts: manager.DefaultHostPorts, Namespaces: namespaces})
	Expect(err).To(MatchError(ContainSubstring(cause)))
},
	Entry("on an old Kubernetes", "v1.32.9-gke.100", nil, "runs Kubernetes 1.32.9, and Squadron needs 1.33.0"),
	Entry("on the oldest Kubernetes, only for want of CRDs", "v1.33.0-eks-4096722", nil, "are the CRDs installed?"),
	Entry("with an empty namespace, which would mean all", "v1.34.0", []string{"games", ""}, `"" cannot name a namespace`),
	Entry("with an impossible namespace", "v1.34.0", []string{"Games"}, `"Games" cannot name a namespace`),
)

var _ = DescribeTable("The manager refuses a sidecar", func(ctx SpecContext, sidecar pod.Sidecar, cause string) {
	server := httptest.NewServer(http.NotFoundHandler())
	DeferCleanup(server.Close)
	_, err := manager.New(ctx, &rest.Config{Host: server.URL}, manager.Options{HostPorts: manager.DefaultHostPorts, Sidecar: sidecar})
	Expect(err).To(MatchError(ContainSubstring(cause)))
},
	Entry("with an impossible image", pod.Sidecar{Image: "side car"}, `"side car" cannot name an image`),
	Entry("with an image that lacks its registry", pod.Sidecar{Image: "/squadron-sidecar:1"}, "cannot name an image"),
	Entry("with an unknown pull policy", pod.Sidecar{PullPolicy: "always"}, `"always" is not one of`),
	Entry("with an empty pull secret", pod.Sidecar{PullSecrets: []string{"a", ""}}, `"" cannot name a pull secret`),
)

var _ = It("The manager refuses an impossible namespace for its lease", func(ctx SpecContext) {
	options := manager.Options{HostPorts: manager.DefaultHostPorts}
	options.Runtime.LeaderElectionNamespace = "Games"
	Expect(manager.New(ctx, nil, options)).Error().To(MatchError(`"Games" cannot name the lease's namespace`))
})
