package allocation_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Parts of requests.
const (
	inArena  = `"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":"arena"}}]`
	withRoom = `"gameServerSelectors":[{"gameServerState":"ALLOCATED","counters":{"rooms":{"minAvailable":1}}},{}]`
	takeRoom = withRoom + `,"counters":{"rooms":{"action":"Increment","amount":1}}`
)

type answer struct {
	Code                    int `json:"-"`
	Text                    string
	GameServerName, Message string
	NodeName                string
	Counters                map[string]struct{ Count string }
}

// call sends the fields of a request, and headers as "Name: value". An empty value removes a header.
func (r *replica) call(ctx context.Context, fields string, headers ...string) (answer, error) {
	body := fmt.Sprintf(`{"namespace":%q,%s}`, namespace, fields)
	if strings.HasPrefix(fields, "{") {
		body = fields
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, "https://"+r.address+"/gameserverallocation", strings.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		if request.Header.Set(name, value); value == "" {
			request.Header.Del(name)
		}
	}
	response, err := r.http.Do(request)
	if err != nil {
		return answer{}, err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{}, err
	}
	a := answer{Code: response.StatusCode, Text: string(text)}
	return a, json.Unmarshal(text, &a)
}

func (r *replica) ask(fields string, headers ...string) answer {
	GinkgoHelper()
	return must(r.call(ctx, fields, headers...))
}

// take returns the name of the server that a request must get.
func (r *replica) take(fields string, headers ...string) string {
	GinkgoHelper()
	a := r.ask(fields, headers...)
	Expect(a).To(beServed())
	return a.GameServerName
}

// begin asks in the background. A call that breaks off gives an empty answer.
func (r *replica) begin(ctx context.Context, fields string, headers ...string) <-chan answer {
	result := make(chan answer, 1)
	go func() {
		a, _ := r.call(ctx, fields, headers...)
		result <- a
	}()
	return result
}

func beServed() types.GomegaMatcher { return HaveField("Code", http.StatusOK) }

func beRefused(code int, words string) types.GomegaMatcher {
	return And(HaveField("Code", code), HaveField("Message", ContainSubstring(words)))
}

// together runs callers at once, and gathers what they return.
func together[T any](callers int, each func(caller int) []T) []T {
	results := make([][]T, callers)
	var group sync.WaitGroup
	for i := range callers {
		group.Go(func() {
			defer GinkgoRecover()
			results[i] = each(i)
		})
	}
	group.Wait()
	return slices.Concat(results...)
}

func newAccount(name string) (token string) {
	GinkgoHelper()
	account, request := create(&corev1.ServiceAccount{ObjectMeta: named(name)}), &authenticationv1.TokenRequest{}
	Expect(cluster.Client.SubResource("token").Create(ctx, account, request)).To(Succeed())
	return request.Status.Token
}

func newMatchmaker(name string) (token string) {
	GinkgoHelper()
	allow("system:serviceaccount:" + namespace + ":" + name)
	return newAccount(name)
}

func allow(user string) {
	GinkgoHelper()
	create(&rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, GenerateName: "matchmaker-"},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: "squadron-matchmaker"}, Subjects: []rbacv1.Subject{{Kind: "User", Name: user}},
	})
	Eventually(func() bool {
		return create(&authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: user, ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: "allocate", Group: "carrier.ocgi.dev", Resource: "gameservers"},
		}}).Status.Allowed
	}).Should(BeTrue())
}

func named(name string) metav1.ObjectMeta { return metav1.ObjectMeta{Namespace: namespace, Name: name} }

// newSquad returns once both managers have heard that its servers are available.
func newSquad(name string, replicas int32, edits ...func(*v1alpha1.SquadSpec)) {
	GinkgoHelper()
	squad := &v1alpha1.Squad{ObjectMeta: named(name)}
	squad.Spec.Replicas, squad.Spec.Template.Spec = replicas, v1alpha1.GameServerSpec{
		Ports:    []v1alpha1.GameServerPort{{Name: "game", PortPolicy: v1alpha1.Dynamic, ContainerPort: new(int32(7777))}},
		Counters: map[string]v1alpha1.Counter{"rooms": {Capacity: 400}},
		Lists:    map[string]v1alpha1.List{"players": {Capacity: 4}},
		Template: corev1.PodTemplateSpec{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "server", Image: "game:1"}}}},
	}
	for _, edit := range edits {
		edit(&squad.Spec)
	}
	before := len(available())
	create(squad)
	Eventually(available).Should(HaveLen(before + int(replicas)))
	catchUp(leader, standby)
}

// catchUp returns once the managers have heard of every change to a server so far: watches are ordered,
// and each has heard of a later one. It shows in whether a label selects a server that lacks a counter.
func catchUp(managers ...*replica) {
	GinkgoHelper()
	all := servers()
	if len(all) == 0 {
		return
	}
	mark := "v" + all[0].ResourceVersion
	patch(&all[0], fmt.Sprintf(`{"metadata":{"labels":{"mark":%q}}}`, mark))
	probe := fmt.Sprintf(`"gameServerSelectors":[{"gameServerState":"ALLOCATED","matchLabels":{"mark":%q},"counters":{"none":{}}}]`, mark)
	for _, r := range managers {
		Eventually(func() answer { return r.ask(probe) }).Should(HaveField("Code", http.StatusBadRequest))
	}
}

func patch(object client.Object, body string) {
	GinkgoHelper()
	Expect(cluster.Client.Patch(ctx, object, client.RawPatch(client.Merge.Type(), []byte(body)))).To(Succeed())
}

func editArena(spec string) {
	GinkgoHelper()
	patch(&v1alpha1.Squad{ObjectMeta: named("arena")}, `{"spec":`+spec+`}`)
}

const newImage = `{"template":{"spec":{"template":{"spec":{"containers":[{"name":"server","image":"game:2"}]}}}}}`

func editStatus(name, status string) {
	GinkgoHelper()
	body := client.RawPatch(client.Merge.Type(), []byte(`{"status":`+status+`}`))
	Expect(cluster.Client.Status().Patch(ctx, &v1alpha1.GameServer{ObjectMeta: named(name)}, body)).To(Succeed())
}

// free ends a match, as a game's Ready does.
func free(name string) {
	GinkgoHelper()
	editStatus(name, `{"allocation":null}`)
}

func server(name string) *v1alpha1.GameServer {
	GinkgoHelper()
	found := &v1alpha1.GameServer{}
	Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, found)).To(Succeed())
	return found
}

// watchServers shows the changes to the one server from now on.
func watchServers(options ...client.ListOption) <-chan watch.Event {
	GinkgoHelper()
	from := &client.ListOptions{Namespace: namespace, Raw: &metav1.ListOptions{ResourceVersion: servers()[0].ResourceVersion}}
	events := must(cluster.Client.Watch(ctx, &v1alpha1.GameServerList{}, append(options, from)...))
	DeferCleanup(events.Stop)
	return events.ResultChan()
}

func rooms(name string) int64 {
	GinkgoHelper()
	counter, _ := server(name).Counter("rooms")
	return counter.Count
}

func servers() []v1alpha1.GameServer {
	GinkgoHelper()
	var list v1alpha1.GameServerList
	Expect(cluster.Client.List(ctx, &list, client.InNamespace(namespace))).To(Succeed())
	return list.Items
}

func namesOf(holds func(*v1alpha1.GameServer) bool) (names []string) {
	GinkgoHelper()
	for _, server := range servers() {
		if holds(&server) {
			names = append(names, server.Name)
		}
	}
	return names
}

func available() []string { return namesOf((*v1alpha1.GameServer).IsAvailable) }

func allocated() []string {
	return namesOf(func(s *v1alpha1.GameServer) bool { return s.IsAllocated() && s.IsLive() })
}
