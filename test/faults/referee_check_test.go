package faults_test

import (
	"net/http"
	"regexp"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/test/wiretap"
)

// startArena starts one plain Squad, in a namespace of its own.
func startArena(size int) *fleet {
	GinkgoHelper()
	f := &fleet{name: "arena", size: size, strategy: rolling, surge: 25, unavailable: 25}
	start(newNamespace(), f)
	return f
}

// play starts a match through one manager, which lasts until the spec ends.
func (f *fleet) play(via *process) {
	GinkgoHelper()
	Eventually(matchmaker.place).WithArguments(order{namespace: f.namespace, squad: f.name, via: via, length: time.Hour}, 0).ShouldNot(BeEmpty())
}

// expectBreach waits for these words among the breaches, none of which then fails the spec.
func expectBreach(words string) {
	GinkgoHelper()
	breachesAreMeant = true
	Eventually(observer.soFar).Should(ContainElement(ContainSubstring(words)))
}

// onKind puts a function in the way of the managers' requests of one kind.
func onKind(kind string, meddle wiretap.Meddler) {
	managers.meddle(func(_ *process, request *http.Request, next wiretap.Send) (*http.Response, error) {
		if wiretap.CallOf(request).Kind() == kind {
			return meddle(request, next)
		}
		return next(request)
	})
}

// These take a safeguard away on the wire, to show that the referee would notice its loss.
var _ = Describe("The referee", func() {
	It("catches a delete that has no precondition", func() {
		f := startArena(1)
		onKind("DELETE gameservers", func(request *http.Request, next wiretap.Send) (*http.Response, error) {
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
		standby.lag("gameservers")
		f.play(leader)
		server := metadataOf(f.tables()[0].server)
		onKind("PUT gameservers/status", func(request *http.Request, next wiretap.Send) (*http.Response, error) {
			latest := server.DeepCopy()
			if err := cluster.Client.Get(ctx, client.ObjectKeyFromObject(server), latest); err != nil {
				return nil, err
			}
			body := regexp.MustCompile(`"resourceVersion":"\d+"`).ReplaceAll(bodyOf(request), []byte(`"resourceVersion":"`+latest.ResourceVersion+`"`))
			return next(withBody(request, body))
		})
		f.play(standby)
		expectBreach("was given twice")
	})

	It("catches a rollout that takes more than its strategy allows", func() {
		f := startArena(4)
		f.strategy, f.build = "{type: RollingUpdate, rollingUpdate: {maxSurge: 100%, maxUnavailable: 100%}}", 1
		f.apply("")
		expectBreach("live servers, and the bound is 5")
		expectBreach("servers serving, and the bound is 3")
	})
})
