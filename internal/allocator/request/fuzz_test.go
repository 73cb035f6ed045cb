package request_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"google.golang.org/grpc/metadata"
	"google.golang.org/protobuf/encoding/protojson"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/sets"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

func FuzzRequest(f *testing.F) {
	for _, seed := range []string{
		`{"gameServerSelectors":[{"matchLabels":{"agones.dev/fleet":"arena"},"counters":{"rooms":{"minAvailable":1}}}],"priorities":[{"key":"rooms"}]}`,
		`{"counters":{"rooms":{"action":"Increment","amount":"9223372036854775807","capacity":"9223372036854775807"}}}`,
		`{"counters":{"rooms":{"action":"Decrement","amount":9,"capacity":1}},"lists":{"players":{"capacity":2,"addValues":["a","a"],"deleteValues":["bob"]}}}`,
		`{"metadata":{"labels":{"a/b":"c"},"annotations":{"D":"e"}},"requiredGameServerSelector":{"players":{"minAvailable":0}}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		in := &pb.AllocationRequest{}
		if protojson.Unmarshal([]byte(text), in) != nil {
			return
		}
		r, err := request.Parse(in)
		server := newServer()
		if err != nil || r.Match(server) == nil {
			return
		}
		g, taken := NewWithT(t), r.Apply(server, stamp)
		g.Expect(server).To(Equal(newServer()), "the cache's server must not change")
		g.Expect(taken.IsAllocated()).To(BeTrue())
		g.Expect(metavalidation.ValidateLabels(taken.EffectiveLabels(), nil)).To(BeEmpty())
		g.Expect(apivalidation.ValidateAnnotations(taken.EffectiveAnnotations(), nil)).To(BeEmpty())
		for key, value := range server.Labels {
			g.Expect(taken.EffectiveLabels()).To(HaveKeyWithValue(key, value), "Squadron's own labels must stand")
		}
		for _, counter := range taken.Counters() {
			g.Expect(counter.Count).To(And(BeNumerically(">=", 0), BeNumerically("<=", counter.Capacity)))
		}
		for _, list := range taken.Lists() {
			g.Expect(len(list.Values)).To(And(Equal(sets.New(list.Values...).Len()), BeNumerically("<=", list.Capacity)))
		}
	})
}

func FuzzWait(f *testing.F) {
	for _, seed := range []string{"0.5", "600", "NaN", "-0", "1e400", "0x1p-2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seconds string) {
		if r := new(request.Request); r.ReadHeaders(metadata.Pairs(request.WaitHeader, seconds), "mia") == nil {
			NewWithT(t).Expect(r.Wait).To(And(BeNumerically(">=", 0), BeNumerically("<=", 10*time.Minute)))
		}
	})
}
