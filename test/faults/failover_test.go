package faults_test

import (
	"net/http"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/test/wiretap"
)

var _ = DescribeTable("Allocation goes on through the loss of a manager, and a retried key takes one server", func(leads bool, lastWrite string) {
	f := startArena(3)
	victim, survivor := managers.roles()
	if !leads {
		victim, survivor = survivor, victim
	}
	managers.frozen.Store(true)
	onKind(victim, lastWrite, func(request *http.Request, next wiretap.Send) (*http.Response, error) {
		response, _, err := killAfterWrite.spring(victim, request, next)
		return response, err
	})

	o := order{namespace: f.namespace, squad: f.name, keyed: true, repeat: true, wait: time.Minute, length: time.Hour}
	seat := map[bool]int{true: 0, false: 1}[managers.seats[0].Load() == victim]
	Expect(matchmaker.place(o, seat)).NotTo(BeEmpty())
	Expect(victim.alive.Err()).To(HaveOccurred(), "the victim should have died in mid-request")

	Expect(matchmaker.place(o, seat)).NotTo(BeEmpty())
	f.play(survivor)
	Eventually(observer.namesOf).WithArguments(func(t *table) bool { return t.match != nil && allocationOf(t.server) != "" }).Should(HaveLen(3))
},
	Entry("the leader, once it has recorded the key", true, "POST leases"),
	Entry("the leader, once it has taken the server", true, "PUT gameservers/status"),
	Entry("the standby, once it has recorded the key", false, "POST leases"),
	Entry("the standby, once it has taken the server", false, "PUT gameservers/status"),
)
