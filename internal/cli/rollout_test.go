package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/cli/report"
	"github.com/squadron-dev/squadron/test/localcluster"
)

var _ = Describe("A release", func() {
	It("goes through a canary's steps, and back", func() {
		arena(4, "strategy: {type: CanaryUpdate, canaryUpdate: {steps: [{threshold: 1}, {threshold: 2}, {threshold: 3}]}}")
		Expect(squad("promote arena")).To(say("unchanged: no rollout is under way"))
		Expect(refused("undo arena")).To(say("no earlier revision"))
		Expect(refused("set threshold arena 2")).To(say("has steps"))
		watch := start("", "status squad/arena --watch")
		Eventually(watch.out).Should(gbytes.Say("4/4 on revision 1"))

		By("promoting before the first step is reached")
		Expect(squad("set image arena game:2")).To(say("squad/arena image set: server=game:2"))
		Expect(squad("promote arena")).To(say("promoted past step 1 of 3"))
		awaitReason("AwaitingPromotion")
		Eventually(images).Should(ConsistOf("game:1", "game:1", "game:2", "game:2"))
		Expect(squad("status arena")).To(say("step 2 of 3", "2/4 on revision 2", "revision 2 new  game:2, logger:1", "revision 1 stable",
			"kubectl squad promote arena -n "+namespace, servers()[0].Name))
		Eventually(watch.out).Should(gbytes.Say("2/4 on revision 2"))
		watch.stop()
		Expect(string(watch.exits(0).out.Contents())).NotTo(ContainSubstring("\x1b"))
		Expect(start("", "status arena --wait --timeout 1ms").exits(3).err).To(gbytes.Say("AwaitingPromotion"))

		waiting := start("", "status arena --wait")
		Eventually(waiting.out).Should(gbytes.Say("Next: kubectl squad promote"))
		Expect(squad("promote arena --full")).To(say("all the way"))
		waiting.exits(0)
		Expect(images()).To(HaveEach("game:2"))

		Expect(refused("undo arena --to-revision 9")).To(say("no revision 9", "kubectl squad history arena"))
		Expect(squad("undo arena --to-revision 2")).To(say("unchanged"))
		Expect(squad("undo arena")).To(say("rolling back to revision 1 (game:1"))
		Expect(parsed[report.Status](squad("status arena --wait -o json")).Phase).To(Equal(report.Complete))
		Expect(images()).To(HaveEach("game:1"))
		Expect(squad("history arena")).To(MatchRegexp(`(?m)^2 +old .*game:2, logger:1\n3 +current +4 .*game:1`))
	})

	It("says that a threshold of 0 holds a new template back", func() {
		arena(2, "strategy: {type: CanaryUpdate}")
		Expect(squad("set image arena game:2")).To(say("The threshold is 0", "kubectl squad set threshold arena 25%"))
		Expect(refused("set threshold arena 101%")).To(say("from 0% to 100%"))
		Expect(squad("set threshold arena 50%")).NotTo(say("The threshold is 0"))
		Eventually(images).Should(ConsistOf("game:1", "game:2"))
		squad("promote arena")
		squad("status arena --wait")
		Expect(images()).To(HaveEach("game:2"))
		Expect(squad("restart arena")).To(say("restarted", "The threshold is 0"))
	})

	It("exits with 2 when it aborts, and can be retried", func(ctx context.Context) {
		arena(1, "")
		Expect(refused("retry arena")).To(say("no aborted rollout"))
		deadline := func(seconds string) {
			Expect(cluster.Client.Patch(ctx, current(), client.RawPatch(types.MergePatchType, []byte(`{"spec":{"progressDeadlineSeconds":`+seconds+`}}`)))).To(Succeed())
		}
		deadline("1")
		cluster.Memory.SetImage("game:flawed", localcluster.Behavior{NotReady: true})
		squad("set image arena game:flawed")
		Expect(string(start("", "status arena --wait").exits(2).err.Contents())).To(say("RolloutAborted", "kubectl squad retry arena"))
		Expect(refused("promote arena")).To(say("was aborted"))

		deadline("600")
		cluster.Memory.SetImage("game:flawed", localcluster.Behavior{})
		squad("retry arena")
		squad("status arena --wait")
		Expect(images()).To(ConsistOf("game:flawed"))
	})

	It("waits while it is paused, and a restart replaces every server", func() {
		arena(1, "")
		before := servers()[0].Name
		Expect(squad("pause arena")).To(say("paused"))
		Expect(squad("pause arena")).To(say("unchanged"))
		Expect(squad("restart arena")).To(say("Paused", "kubectl squad resume arena"))
		Expect(refused("promote arena")).To(say("Resume it first"))
		Expect(servers()).To(ConsistOf(HaveField("Name", before)))
		resumed := parsed[v1alpha1.Squad](squad("resume arena -o json"))
		Expect(resumed).To(And(HaveField("Kind", "Squad"), HaveField("Spec.Paused", false)))
		squad("status arena --wait")
		Eventually(servers).Should(ConsistOf(HaveField("Name", Not(Equal(before)))))
	})

	It("changes only the images that are named, and none in a dry run", func() {
		arena(0, "")
		Expect(squad("set image arena logger=logger:2 --dry-run")).To(say("(dry run)"))
		Expect(refused("set image arena lodger=logger:2")).To(say(`no container "lodger"`, "logger, server"))
		Expect(refused("set image arena a:1 b:1")).To(say("two images"))
		Expect(refused("set image arena", "Not an image")).To(say("is not the name of an image"))
		Expect(refused("set threshold arena 1")).To(say("RollingUpdate, which has no threshold"))
		Expect(squad("set image arena game:1")).To(say("unchanged"))
		Expect(current().Generation).To(BeEquivalentTo(1))
		squad("set image arena logger=logger:2")
		Expect(current().Spec.Template.Spec.Template.Spec.Containers).To(HaveExactElements(HaveField("Image", "logger:2"), HaveField("Image", "game:1")))
	})

	It("shows an object's text as text, in every format", func(ctx context.Context) {
		arena(0, "")
		patch := `{"metadata":{"annotations":{"kubernetes.io/change-cause":"a\u001b[2J\u009bb\r\nc"}}}`
		Expect(cluster.Client.Patch(ctx, current(), client.RawPatch(types.MergePatchType, []byte(patch)))).To(Succeed())
		Eventually(func() string { return squad("history arena") }).Should(say(`a\x1b[2J\u009bb  c`))
		Expect(parsed[[]report.Revision](squad("history arena -o json"))[0].ChangeCause).To(Equal("a\x1b[2J\u009bb\r\nc"))
		for _, line := range []string{"history arena -o json", "history arena -o yaml", "status arena -o yaml", "pause arena -o yaml"} {
			Expect(strings.ContainsAny(squad(line), "\x1b\u009b\r")).To(BeFalse(), line)
		}
	})
})

var _ = Describe("The command line", func() {
	DescribeTable("says what to do next", func(line string, parts ...string) {
		Expect(refused(line)).To(say(parts...))
	},
		Entry(nil, "status nowhere", `"nowhere" not found in namespace test-`, "kubectl get squads -n test-"),
		Entry(nil, "status", "Usage: kubectl squad status NAME"),
		Entry(nil, "status ../secrets", "cannot be the name of a Squad"),
		Entry(nil, "status a -o xml", "json or yaml"),
		Entry(nil, "status a --timeout 1s", "--timeout needs --wait"),
		Entry(nil, "status a --as nobody", "forbidden", "kubectl auth can-i --list -n test-", " --as nobody"),
		Entry(nil, "statsu a", "Did you mean", "status"),
		Entry(nil, "set imgae a b", "kubectl squad set --help"),
		Entry(nil, "import fleet.yaml", "with -f"),
	)

	It("reads only a sample of the servers, from the API server's memory, and waits through an outage", func() {
		arena(1, "")
		target, err := url.Parse(cluster.Config.Host)
		Expect(err).NotTo(HaveOccurred())
		proxy := httputil.NewSingleHostReverseProxy(target)
		proxy.Transport, err = rest.TransportFor(cluster.Config)
		Expect(err).NotTo(HaveOccurred())
		var isAway atomic.Bool
		requests := gbytes.NewBuffer()
		front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if fmt.Fprintln(requests, r.URL); isAway.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			proxy.ServeHTTP(w, r)
		}))
		DeferCleanup(front.Close)

		watch := start("", "status arena --watch --server", front.URL)
		Eventually(watch.out).Should(gbytes.Say("Available"))
		Expect(requests).To(gbytes.Say(`/gameservers\?.*limit=50&resourceVersion=1&resourceVersionMatch=NotOlderThan`))
		isAway.Store(true)
		Eventually(watch.err).Should(gbytes.Say("still trying"))
		squad("pause arena")
		isAway.Store(false)
		Eventually(watch.out).Should(gbytes.Say("paused"))
	})

	It("keeps to its timeout with a cluster that never answers", func() {
		silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		DeferCleanup(silent.Close)
		Expect(start("", "status arena --wait --timeout 1ms --server", silent.URL).exits(3).err).To(gbytes.Say("the cluster has not answered"))
	})

	It("completes names", func() {
		arena(1, "")
		Expect(squad("__complete status -n "+namespace, "ar")).To(HavePrefix("arena\n:4"))
		Expect(squad("__complete why -n "+namespace, "")).To(HavePrefix(servers()[0].Name + "\n:4"))
		Expect(squad("__complete status -n squadron-")).To(HavePrefix(home + "\n:4"))
	})
})
