package probe

import (
	"context"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func serverNumber(i int) *v1alpha1.GameServer {
	server := runningServer()
	server.UID = types.UID(fmt.Sprint("uid-", i))
	return server
}

var _ = Describe("A call", func() {
	ready := entry(readiness, "ready", "http://user:secret@hooks.test/ready?token=secret")
	inPod := entry(readiness, "ready", "http://localhost:7000/ready")

	It("posts JSON with a new uid each time, to the Pod's address under the URL's host", func() {
		requests, bodies := make(chan *http.Request, 2), make(chan string, 2)
		m := newMock(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			requests <- r
			bodies <- string(body)
			replying(yesReply)(w, r)
		})
		Expect(drive(NewCaller(m.dial), runningServer(), inPod).cause()).To(BeEmpty())

		r := <-requests
		Expect([]string{r.Method, r.Host, r.RequestURI}).To(Equal([]string{"POST", "localhost:7000", "/ready"}))
		Expect(r.Header).To(And(HaveKeyWithValue("Content-Type", []string{"application/json"}), Not(HaveKey("Idempotency-Key"))))
		Expect(<-bodies).To(And(MatchRegexp(`^{"request":{"uid":"[0-9a-f-]{36}",.*}$`), Not(Equal(<-bodies))))
		Expect(m.dials()).To(Equal([]string{"10.0.0.1:7000"}), "one connection serves both calls")
	})

	It("follows the port that a game under hostNetwork is assigned", func() {
		m, server := newMock(httptest.NewServer, replying(yesReply)), runningServer()
		server.Spec.Template.Spec.HostNetwork = true
		server.Spec.Ports = []v1alpha1.GameServerPort{{ContainerPort: new(int32(7000)), PortPolicy: v1alpha1.Dynamic, Protocol: "TCP"}}
		d := drive(NewCaller(m.dial), server, inPod)
		d.poll()
		d.server.Status.LoadBalancerStatus = &v1alpha1.LoadBalancerStatus{Ingress: []v1alpha1.LoadBalancerIngress{{
			Ports: []v1alpha1.LoadBalancerPort{{ContainerPort: new(int32(10042)), ExternalPort: new(int32(10042)), Protocol: "TCP"}},
		}}}
		d.poll()
		Expect(m.dials()).To(HaveExactElements(Not(BeEmpty()), "10.0.0.1:10042"))
	})

	DescribeTable("fails, without giving the URL away,", func(handler http.HandlerFunc, cause string) {
		m := newMock(httptest.NewServer, handler)
		d := drive(NewCaller(m.dial), runningServer(), ready)
		Expect(d.cause()).To(And(HavePrefix(`ReadinessWebhook "ready": `), ContainSubstring(cause), Not(ContainSubstring("secret"))))
		Expect(d.server.Status.Condition("ready")).To(BeNil())
		Expect(m.dials()).To(HaveEach("hooks.test:80"))
	},
		Entry("on a status other than 200", func(w http.ResponseWriter, r *http.Request) {
			w.WriteHeader(http.StatusCreated)
			replying(yesReply)(w, r)
		}, "status is 201"),
		Entry("on a redirect", http.RedirectHandler("http://elsewhere.test/", http.StatusTemporaryRedirect).ServeHTTP, "status is 307"),
		Entry("on a reply without end", func(w http.ResponseWriter, _ *http.Request) {
			for err := error(nil); err == nil; {
				_, err = io.WriteString(w, strings.Repeat(" ", 4096))
			}
		}, "larger than 64 KiB"),
		Entry("on oversized headers", func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Padding", strings.Repeat("x", 2*maxHeaderBytes))
			replying(yesReply)(w, r)
		}, "within the limits"),
		Entry("on a dropped connection", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "was closed"),
	)

	It("fails when the body does not come in time", func() {
		m := newMock(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.Copy(io.Discard, r.Body)
			w.(http.Flusher).Flush()
			hang(r)
		})
		hasty := ready
		hasty.TimeoutSeconds = new(int32(1))
		Expect(drive(NewCaller(m.dial), runningServer(), hasty).cause()).To(HaveSuffix("no answer within timeoutSeconds"))
	})

	It("is repeated if the peer drops a connection as it is reused", func() {
		var calls atomic.Int32
		m := newMock(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
			if calls.Add(1) == 2 {
				panic(http.ErrAbortHandler)
			}
			replying(fmt.Sprintf(`{"response":{"reason":"call %d"}}`, calls.Load()))(w, r)
		})
		d := drive(NewCaller(m.dial), runningServer(), ready)
		d.poll()
		d.poll()
		Expect(d.server.Status.Condition("ready").Message).To(Equal("call 3"))
	})

	Describe("over TLS", func() {
		var m *mock
		var caller *Caller
		trusting := func(e v1alpha1.Configurations) v1alpha1.Configurations {
			e.ClientConfig.CABundle = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: m.Certificate().Raw})
			return e
		}
		BeforeEach(func() {
			m = newMock(httptest.NewTLSServer, replying(yesReply))
			caller = NewCaller(m.dial)
		})

		It("trusts the caBundle, and lends that trust to no other hook", func() {
			secure := entry(readiness, "ready", "https://example.com/")
			Expect(drive(caller, runningServer(), trusting(secure)).cause()).To(BeEmpty())
			Expect(drive(caller, runningServer(), secure).cause()).To(ContainSubstring("not trusted"))
		})

		It("checks a Pod's certificate against the URL's host", func() {
			Expect(drive(caller, runningServer(), trusting(entry(readiness, "ready", "https://127.0.0.1/"))).cause()).To(BeEmpty())
			Expect(m.dials()).To(Equal([]string{"10.0.0.1:443"}))
		})

		It("is how a Service with a caBundle is called, under its own name", func() {
			service := ready
			service.ClientConfig = admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Name: "hooks", Namespace: "games"}}
			Expect(drive(caller, runningServer(), trusting(service)).cause()).To(ContainSubstring("another host name"))
			Expect(m.dials()).To(HaveEach("hooks.games.svc:8000"))
		})
	})

	It("shares a connection between servers, unless it is to a Pod", func() {
		m := newMock(httptest.NewServer, replying(yesReply))
		caller := NewCaller(m.dial)
		for i := range 3 {
			drive(caller, serverNumber(i), ready).poll()
			drive(caller, serverNumber(i), inPod).poll()
		}
		Expect(m.dials()).To(ConsistOf("hooks.test:80", "10.0.0.1:7000", "10.0.0.1:7000", "10.0.0.1:7000"))
	})

	It("keeps a bounded number of connections to Pods, and none once their sessions end", func() {
		var open atomic.Int32
		m := newMock(func(h http.Handler) *httptest.Server {
			s := httptest.NewUnstartedServer(h)
			s.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				open.Add(map[http.ConnState]int32{http.StateNew: 1, http.StateClosed: -1}[state])
			}
			s.Start()
			return s
		}, replying(yesReply))
		caller := NewCaller(m.dial)
		caller.podConnections = maxPodConnections - 3

		var drivers []*driver
		for i := range 10 {
			drivers = append(drivers, drive(caller, serverNumber(i), inPod))
			Expect(drivers[i].cause()).To(BeEmpty())
		}
		Eventually(open.Load).Should(BeEquivalentTo(3))
		for _, d := range drivers {
			d.Close()
		}
		Eventually(open.Load).Should(BeZero())
		Expect(caller.endpoints).To(BeEmpty())
		Expect(caller.podConnections).To(Equal(maxPodConnections - 3))
	})

	It("waits for a slot at a full endpoint, which delays no other path of its host, and no other namespace", func() {
		var stuck atomic.Int32
		m := newMock(httptest.NewServer, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/slow" {
				stuck.Add(1)
				hang(r)
			}
			replying(yesReply)(w, r)
		})
		caller, slow := NewCaller(m.dial), entry(readiness, "slow", "http://hooks.test/slow")
		slow.TimeoutSeconds = new(int32(3600))
		for i := range callsPerEndpoint + 20 {
			drive(caller, serverNumber(i), slow).step()
		}
		Eventually(stuck.Load).Should(BeEquivalentTo(callsPerEndpoint))

		fast := slow
		fast.ClientConfig.URL = new("http://hooks.test/fast")
		Expect(drive(caller, runningServer(), fast).cause()).To(BeEmpty())
		Consistently(stuck.Load).Should(BeEquivalentTo(callsPerEndpoint))

		neighbour := runningServer()
		neighbour.Namespace = "neighbour"
		drive(caller, neighbour, slow).step()
		Eventually(stuck.Load).Should(BeEquivalentTo(callsPerEndpoint + 1))
	})

	It("does not spend its timeout waiting for a slot", func(ctx context.Context) {
		hasty := ready
		hasty.TimeoutSeconds = new(int32(2))
		hook := configOf(hasty).hooks[0]
		e := NewCaller(newMock(httptest.NewServer, replying(yesReply)).dial).acquire(hook, endpointKey{destination: hook.destination})
		for range callsPerEndpoint {
			e.slots <- struct{}{}
		}
		time.AfterFunc(hook.timeout+100*time.Millisecond, func() { <-e.slots })
		Expect(e.ask(ctx, readiness, request{})).To(Equal(answer{Allowed: true}))
	})
})
