package install_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/internal/manager"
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
