package integration_test

import (
	"fmt"
	"net/http"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/rig"
	"github.com/squadron-dev/squadron/test/wiretap"
)

// hang restarts the manager so that its writes to a resource in the spec's namespace get no answer, as behind a
// slow admission webhook, until they are released. It returns the number that hang.
func hang(resource string) (hanging func() int32, release func()) {
	stopManager()
	var count atomic.Int32
	released, config := make(chan struct{}), rest.CopyConfig(managerConfig)
	within := namespace
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return wiretap.Send(func(request *http.Request) (*http.Response, error) {
			if call := wiretap.CallOf(request); call.IsWrite() && call.Namespace == within && call.Resource == resource {
				count.Add(1)
				select {
				case <-released:
				case <-request.Context().Done():
				}
			}
			return next.RoundTrip(request)
		})
	})
	endManager = rig.Start(rig.NewManager(config, rig.Options()))
	DeferCleanup(stopManager)
	return count.Load, func() { close(released) }
}

var _ = DescribeTable("Another namespace's fleet starts while all of this one's workers hang on its", func(resource string, squads, replicas, workers int) {
	hanging, release := hang(resource)
	for i := range squads {
		create(newSquad(int32(replicas), named(fmt.Sprint("stuck-", i))))
	}
	Eventually(hanging).Should(BeNumerically(">=", workers))
	catchUp()
	Expect(pods()).To(BeEmpty())
	release()
	Eventually(serversThat((*v1alpha1.GameServer).IsReady)).Should(HaveLen(squads * replicas))
},
	Entry("Pods", "pods", 1, 40, 8),
	Entry("servers", "gameservers", 10, 1, 8),
	Entry("accounts", "serviceaccounts", 1, 40, 1),
)
