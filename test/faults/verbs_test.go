package faults_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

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

// onKind puts a function in the way of one manager's requests of one kind.
func onKind(of *process, kind string, meddle wiretap.Meddler) {
	managers.meddle(func(m *process, request *http.Request, next wiretap.Send) (*http.Response, error) {
		defer GinkgoRecover()
		if m == of && wiretap.CallOf(request).Kind() == kind {
			return meddle(request, next)
		}
		return next(request)
	})
}

// lag freezes a manager's cache of a resource, until it is released or the spec ends.
func (m *process) lag(resource string) (release func() bool) {
	release = m.Hold(resource)
	DeferCleanup(func() { release() })
	return release
}
