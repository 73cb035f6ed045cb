package faults_test

import (
	"net/http"
	"regexp"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/wiretap"
)

// expectBreach waits for these words among the breaches, none of which then fails the spec.
func expectBreach(words string) {
	GinkgoHelper()
	breachesAreMeant = true
	Eventually(observer.soFar).Should(ContainElement(ContainSubstring(words)))
}

// These take a safeguard away on the wire, to show that the referee would notice its loss.
var _ = Describe("The referee", func() {
	It("catches a delete that has no precondition", func() {
		f := startArena(1)
		leader, _ := managers.roles()
		onKind(leader, "DELETE gameservers", func(request *http.Request, next wiretap.Send) (*http.Response, error) {
			response, _, err := overtake(nil, withBody(request, []byte("{}")), next)
			return response, err
		})
		// On a slow machine the allocation may not come in time, and then nobody is wronged.
		Eventually(func() []string {
			f.scale(1)
			awaitSettled(f)
			f.scale(0)
			Eventually(observer.namesOf).WithArguments(f.owns).Should(BeEmpty())
			return observer.soFar()
		}).ShouldNot(BeEmpty())
		expectBreach("in mid-match: it was deleted")
	})

	It("catches an allocation that is not conditional on the version that was free", func() {
		f := startArena(1)
		leader, standby := managers.roles()
		onKind(standby, "PUT gameservers/status", func(request *http.Request, next wiretap.Send) (*http.Response, error) {
			f.play(leader)
			latest := metadataOf(f.tables()[0].server)
			if err := cluster.Client.Get(ctx, client.ObjectKeyFromObject(latest), latest); err != nil {
				return nil, err
			}
			body := regexp.MustCompile(`"resourceVersion":"\d+"`).ReplaceAll(bodyOf(request), []byte(`"resourceVersion":"`+latest.ResourceVersion+`"`))
			return next(withBody(request, body))
		})
		f.play(standby)
		expectBreach("was given twice")
	})

	DescribeTable("catches a rollout that goes past its bounds", func(limits, words string) {
		f := startArena(4)
		f.strategy, f.build = "{type: RollingUpdate, rollingUpdate: {"+limits+"}}", 1
		host.SetImage(f.image(), localcluster.Behavior{NotReady: true})
		DeferCleanup(host.SetImage, f.image(), localcluster.Behavior{})
		f.apply("")
		expectBreach(words)
	},
		Entry("upward", "maxSurge: 4, maxUnavailable: 0", "live servers, and the bound is 5"),
		Entry("downward", "maxSurge: 0, maxUnavailable: 4", "servers serving, and the bound is 3"),
	)
})
