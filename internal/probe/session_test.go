package probe

import (
	"net/http"
	"net/http/httptest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

var _ = Describe("A session", func() {
	ready, empty := entry(readiness, "ready", "http://hooks.test/ready"), entry(deletable, "empty", "http://hooks.test/empty")
	var caller *Caller
	BeforeEach(func() { caller = NewCaller(newMock(httptest.NewServer, replying(yesReply)).dial) })

	DescribeTable("is not for a server", func(change func(*v1alpha1.GameServer)) {
		server := runningServer()
		Expect(CanProbe(server)).To(BeTrue())
		change(server)
		Expect(CanProbe(server)).To(BeFalse())
	},
		Entry("that is starting", func(s *v1alpha1.GameServer) { s.Status.State = v1alpha1.GameServerStarting }),
		Entry("that is being deleted", func(s *v1alpha1.GameServer) { s.DeletionTimestamp = new(metav1.Now()) }),
		Entry("between two processes", func(s *v1alpha1.GameServer) { s.Status.ContainerID = "" }),
		Entry("in an in-place update", func(s *v1alpha1.GameServer) { s.Status.TemplateHash = "old" }),
	)

	DescribeTable("drops an answer, and asks again,", func(change func(*v1alpha1.GameServer)) {
		d := drive(caller, runningServer(), once(ready))
		d.step()
		d.awaitCall()
		change(d.server)
		Expect(d.step().calls).To(HaveLen(1))
		Expect(d.server.Status.Conditions).To(BeEmpty())
	},
		Entry("for a new container", func(s *v1alpha1.GameServer) { s.Status.ContainerID = "containerd://2" }),
		Entry("for a new server of the same name", func(s *v1alpha1.GameServer) { s.UID = "uid-2" }),
		Entry("for a new address", func(s *v1alpha1.GameServer) { s.Status.Address = "10.0.0.2" }),
		Entry("for a new revision", func(s *v1alpha1.GameServer) { s.Status.TemplateHash = "new" }),
	)

	It("does not repeat an earlier session's Once readiness hook, and restores its condition", func() {
		first := drive(caller, runningServer(), once(ready))
		first.poll()
		d := drive(caller, first.server, once(ready))
		Expect(d.step().calls).To(BeEmpty())
		d.server.Status.Conditions = nil
		Expect(d.step().calls).To(BeEmpty())
		Expect(d.server.Status.IsTrue("ready")).To(BeTrue())
	})

	It("starts an edited hook afresh, and leaves the others alone", func() {
		other := entry(readiness, "other", "http://hooks.test/other")
		d := drive(caller, runningServer(), ready, other)
		d.poll()
		other.ClientConfig.URL = new("http://hooks.test/moved")
		d.config = configOf(ready, other)
		Expect(called(d.step())).To(Equal([]string{"other"}))
	})

	It("starts the drain over when one constraint replaces another", func() {
		d := drive(caller, runningServer(), once(ready), once(entry(notice, "tell", "http://hooks.test/tell")), once(empty))
		d.server.Spec.Constraints = outOfService(epoch)
		d.poll()
		d.awaitCall()
		d.step()
		Expect(d.server.Status.IsTrue("empty")).To(BeTrue())
		Expect(caller.endpoints).To(BeEmpty(), "finished hooks hold no connection")

		d.server.Spec.Constraints = outOfService(epoch.Add(time.Second))
		Expect(called(d.step())).To(Equal([]string{"tell"}))
		Expect(d.server.Status.Condition("empty")).To(BeNil())
	})

	It("abandons a drain's call when the constraint is lifted", func() {
		events := make(chan string, 2)
		m := newMock(httptest.NewServer, func(_ http.ResponseWriter, r *http.Request) {
			events <- "asked"
			hang(r)
			events <- "abandoned"
		})
		patient := empty
		patient.TimeoutSeconds = new(int32(3600))
		d := drive(NewCaller(m.dial), runningServer(), patient)
		d.server.Spec.Constraints = outOfService(epoch)
		d.step()
		Eventually(events).Should(Receive(Equal("asked")))
		d.server.Spec.Constraints = nil
		d.step()
		Eventually(events).Should(Receive(Equal("abandoned")))
	})
})
