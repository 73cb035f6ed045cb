package probes_test

import (
	"context"
	"fmt"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/rig"
)

const (
	yes    = `{"response":{"allowed":true}}`
	no     = `{"response":{"allowed":false,"reason":"3 players"}}`
	broken = `<html>`
)

func hook(kind, name string, policy v1alpha1.RequestPolicy) v1alpha1.Configurations {
	return v1alpha1.Configurations{
		Type: &kind, Name: &name, RequestPolicy: policy, PeriodSeconds: new(int32(1)), TimeoutSeconds: new(int32(3600)),
		ClientConfig: admissionv1.WebhookClientConfig{URL: new("http://hooks.test/" + name)},
	}
}

var _ = Describe("The probes reconciler", func() {
	var (
		ready     = hook(v1alpha1.ReadinessWebhook, "ready", v1alpha1.RequestPolicyAlways)
		readyOnce = hook(v1alpha1.ReadinessWebhook, "ready", v1alpha1.RequestPolicyOnce)
		tell      = hook(v1alpha1.ConstraintWebhook, "tell", v1alpha1.RequestPolicyOnce)
		empty     = hook(v1alpha1.DeletableWebhook, "empty", v1alpha1.RequestPolicyAlways)
		// clock is called every second, which lets a spec wait for periods to pass.
		clock = hook(v1alpha1.ReadinessWebhook, "clock", v1alpha1.RequestPolicyAlways)

		ctx       = context.Background()
		namespace string
		hooks     *hookServer
		journal   *rig.Journal
		stop      func()
	)

	BeforeEach(func() {
		namespace, hooks, journal = rig.NewNamespace(cluster), newHookServer(), &rig.Journal{}
		hooks.reply("/clock", yes)
		stop = startManager(namespace, hooks, journal)
	})

	configure := func(entries ...v1alpha1.Configurations) *v1alpha1.WebhookConfiguration {
		GinkgoHelper()
		config := &v1alpha1.WebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "hooks"}}
		Expect(controllerutil.CreateOrUpdate(ctx, cluster.Client, config, func() error {
			config.Webhooks = entries
			return nil
		})).Error().NotTo(HaveOccurred())
		return config
	}
	get := func(name string) *v1alpha1.GameServer {
		GinkgoHelper()
		server := &v1alpha1.GameServer{}
		Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, server)).To(Succeed())
		return server
	}
	edit := func(change func(*v1alpha1.GameServer)) {
		GinkgoHelper()
		server := get("arena")
		patch := client.MergeFrom(server.DeepCopy())
		change(server)
		Expect(cluster.Client.Patch(ctx, server, patch)).To(Succeed())
	}
	editStatus := func(change func(*v1alpha1.GameServerStatus)) {
		GinkgoHelper()
		Expect(retry.RetryOnConflict(retry.DefaultRetry, func() error {
			server := get("arena")
			change(&server.Status)
			return cluster.Client.Status().Update(ctx, server)
		})).To(Succeed())
	}
	run := func(name string) {
		GinkgoHelper()
		server := &v1alpha1.GameServer{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: namespace, Name: name, Annotations: map[string]string{v1alpha1.WebhookConfigAnnotation: "hooks"},
			},
			Spec: v1alpha1.GameServerSpec{
				ReadinessGates: []string{"ready"}, DeletableGates: []string{"empty"},
				Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "server", Image: "game"}}}},
			},
		}
		Expect(cluster.Client.Create(ctx, server)).To(Succeed())
		server.Status = v1alpha1.GameServerStatus{State: v1alpha1.GameServerRunning, ContainerID: "first", Address: "10.0.0.1"}
		server.Status.SetCondition(v1alpha1.GameServerCondition{Type: v1alpha1.GameServerPodReady, Status: v1alpha1.ConditionTrue}, time.Now())
		Expect(cluster.Client.Status().Update(ctx, server)).To(Succeed())
	}
	conditionsOf := func(name string) map[string]string {
		shown := map[string]string{}
		for _, c := range get(name).Status.Conditions {
			shown[string(c.Type)] = string(c.Status)
		}
		return shown
	}
	conditions := func() map[string]string { return conditionsOf("arena") }
	// configured waits until the manager knows the hooks, so that a spec can count writes from zero.
	configured := func(entries ...v1alpha1.Configurations) {
		GinkgoHelper()
		stop()
		configure(entries...)
		stop = startManager(namespace, hooks, journal)
	}
	drain := func(s *v1alpha1.GameServer) {
		s.Spec.Constraints = []v1alpha1.Constraint{{Type: v1alpha1.NotInService, Effective: new(true)}}
	}

	It("writes once for each change of answer, and not at rest or after a restart", func() {
		hooks.reply("/ready", yes)
		configured(ready, tell, empty)
		run("arena")
		Eventually(conditions).Should(Equal(map[string]string{"PodReady": "True", "ready": "True", "Ready": "True"}))
		hooks.awaitCalls("arena/ready", 2)
		Expect(journal.Writes(namespace)).To(HaveLen(1))

		hooks.reply("/ready", no)
		Eventually(conditions).Should(HaveKeyWithValue("Ready", "False"))
		Expect(get("arena").Status.Condition("ready").Message).To(Equal("3 players"))
		configured(ready, tell, empty)
		hooks.awaitCalls("arena/ready", 3)
		Expect(journal.Writes(namespace)).To(HaveLen(2))
		Expect(hooks.count("arena/tell") + hooks.count("arena/empty")).To(BeZero())
	})

	It("reports a failing hook once, keeps its condition, and recovers in one write", func() {
		hooks.reply("/ready", yes)
		configured(ready)
		run("arena")
		Eventually(conditions).Should(HaveKey("ready"))

		hooks.reply("/ready", broken)
		Eventually(conditions).Should(And(HaveKeyWithValue("ProbeFailure", "True"), HaveKeyWithValue("Ready", "True")))
		configured(ready)
		hooks.awaitCalls("arena/ready", 3)
		hooks.reply("/ready", no)
		Eventually(conditions).Should(And(Not(HaveKey("ProbeFailure")), HaveKeyWithValue("ready", "False")))
		Expect(journal.Writes(namespace)).To(HaveLen(3))
	})

	It("follows a configuration that appears, changes and goes", func() {
		run("arena")
		Eventually(conditions).Should(HaveKey("ProbeFailure"))
		Expect(get("arena").Status.Condition("ProbeFailure").Message).To(Equal(`WebhookConfiguration "hooks" does not exist`))

		rare := ready
		rare.PeriodSeconds = new(int32(3600))
		hooks.reply("/ready", no)
		configure(rare)
		Eventually(conditions).Should(Equal(map[string]string{"PodReady": "True", "ready": "False"}))

		hooks.reply("/moved", yes)
		rare.ClientConfig = admissionv1.WebhookClientConfig{Service: &admissionv1.ServiceReference{Name: "hooks", Namespace: "ops", Path: new("moved")}}
		config := configure(rare, clock)
		Eventually(conditions).Should(And(HaveKeyWithValue("Ready", "True"), HaveKey("clock")))
		Expect(hooks.addresses()).To(ContainElement("hooks.ops.svc:8000"))

		Expect(cluster.Client.Delete(ctx, config)).To(Succeed())
		Eventually(conditions).Should(Equal(map[string]string{"PodReady": "True", "ready": "True", "Ready": "True", "ProbeFailure": "True"}))
		edit(func(s *v1alpha1.GameServer) { s.Annotations = nil })
		Eventually(conditions).ShouldNot(HaveKey("ProbeFailure"))
	})

	It("drains in order, across a restart, and withdraws the answer with the constraint", func() {
		hooks.reply("/ready", yes)
		hooks.reply("/tell", broken)
		hooks.reply("/empty", no)
		configure(readyOnce, tell, empty, clock)
		run("arena")
		Eventually(conditions).Should(HaveKeyWithValue("Ready", "True"))

		edit(drain)
		hooks.awaitCalls("arena/tell", 2)
		Expect(hooks.count("arena/empty")).To(BeZero())
		hooks.reply("/tell", `{}`)
		Eventually(conditions).Should(HaveKeyWithValue("empty", "False"))

		stop()
		hooks.reply("/empty", yes)
		startManager(namespace, hooks, journal)
		Eventually(get).WithArguments("arena").Should(Satisfy((*v1alpha1.GameServer).IsFinished))
		Expect(hooks.count("arena/ready")).To(Equal(1))

		edit(func(s *v1alpha1.GameServer) { s.Spec.Constraints = nil })
		Eventually(conditions).ShouldNot(HaveKey("empty"))
		hooks.awaitCalls("arena/clock", 1)
		asked := hooks.count("arena/empty")
		hooks.awaitCalls("arena/clock", 2)
		Expect(hooks.count("arena/empty")).To(Equal(asked))
	})

	It("restores a Once hook's condition, and asks again only for a new process", func() {
		hooks.reply("/ready", yes)
		configure(readyOnce)
		run("arena")
		Eventually(conditions).Should(HaveKey("ready"))
		hooks.reply("/ready", no)

		editStatus(func(s *v1alpha1.GameServerStatus) { s.Condition("ready").Source = "" })
		Eventually(func() v1alpha1.ConditionSource { return get("arena").Status.Condition("ready").Source }).Should(Equal(v1alpha1.SourceProbe))
		editStatus(func(s *v1alpha1.GameServerStatus) { s.RemoveCondition("ready") })
		Eventually(conditions).Should(HaveKeyWithValue("ready", "True"))

		editStatus(func(s *v1alpha1.GameServerStatus) {
			s.ContainerID = "second"
			s.RemoveCondition("ready")
		})
		Eventually(conditions).Should(HaveKeyWithValue("ready", "False"))
	})

	It("touches nothing during an in-place update", func() {
		hooks.reply("/empty", yes)
		configure(empty, clock)
		run("arena")
		run("bystander")
		edit(drain)
		Eventually(conditions).Should(And(HaveKey("empty"), HaveKey("clock")))

		editStatus(func(s *v1alpha1.GameServerStatus) { s.TemplateHash = "old" })
		edit(func(s *v1alpha1.GameServer) { s.Spec.Constraints = nil })
		hooks.awaitCalls("bystander/clock", 2)
		asked := hooks.count("arena/clock")
		hooks.awaitCalls("bystander/clock", 2)
		Expect(hooks.count("arena/clock")).To(Equal(asked))
		Expect(conditions()).To(HaveKeyWithValue("empty", "True"))
	})

	It("readies more servers than it has workers while another hook never answers", func() {
		hooks.reply("/ready", yes)
		configure(hook(v1alpha1.ReadinessWebhook, "slow", v1alpha1.RequestPolicyAlways), readyOnce)
		for i := range 40 {
			run(fmt.Sprint("arena-", i))
		}
		for i := range 40 {
			Eventually(conditionsOf).WithArguments(fmt.Sprint("arena-", i)).Should(HaveKeyWithValue("Ready", "True"))
			Eventually(hooks.count).WithArguments(fmt.Sprint("arena-", i, "/slow")).Should(Equal(1))
		}
	})
})
