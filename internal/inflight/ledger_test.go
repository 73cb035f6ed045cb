package inflight_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/inflight"
)

var (
	pods     = corev1.Resource("pods")
	errLost  = errors.New("connection reset")
	conflict = apierrors.NewConflict(pods, "a", errLost)
	denied   = apierrors.NewForbidden(pods, "a", errLost)
)

// store shows one Pod at a version, or none if that is empty.
type store struct {
	client.Reader
	version string
	err     error
}

func (s *store) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if s.err == nil && s.version == "" {
		return apierrors.NewNotFound(pods, key.Name)
	}
	into.SetResourceVersion(s.version)
	return s.err
}

// bench is a ledger whose clock moves only when a spec sleeps.
type bench struct {
	*WithT
	cache, live store
	ledger      inflight.Ledger
}

var owner = client.ObjectKey{Name: "owner"}

func (b *bench) write(against string, outcome error) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "a", ResourceVersion: against}}
	err := b.ledger.Write(owner, pod, func() error { pod.ResourceVersion = "reply"; return outcome })
	b.Expect(errors.Is(err, outcome)).To(BeTrue())
}

func (b *bench) settled() (bool, error) { return b.ledger.Settled(context.Background(), owner) }

// TestLedger stands outside the suite, since only a plain test can have a fake clock.
func TestLedger(t *testing.T) {
	for name, spec := range map[string]func(*bench){
		"holds its owner, and no other, until the cache shows a create": func(b *bench) {
			b.write("", nil)
			b.Expect(b.settled()).To(BeFalse())
			b.Expect(b.ledger.Settled(context.Background(), client.ObjectKey{Name: "other"})).To(BeTrue())
			b.cache.version = "1"
			b.Expect(b.settled()).To(BeTrue())
		},
		"takes any other version as the end of a write, even of one that conflicted": func(b *bench) {
			b.cache.version = "1"
			b.write("1", conflict)
			b.Expect(b.settled()).To(BeFalse())
			b.cache.version = ""
			b.Expect(b.settled()).To(BeTrue())
		},
		"waits for every write": func(b *bench) {
			b.write("", nil)
			b.write("1", nil)
			b.cache.version = "1"
			b.Expect(b.settled()).To(BeFalse())
		},
		"does not wait for a write that was refused": func(b *bench) {
			b.write("", denied)
			b.Expect(b.settled()).To(BeTrue())
		},
		"waits as long as the cache lacks a write whose reply was lost": func(b *bench) {
			b.write("", errLost)
			b.live.version = "1"
			for range 3 {
				time.Sleep(time.Hour)
				b.Expect(b.settled()).To(BeFalse())
			}
			b.cache.version = "1"
			b.Expect(b.settled()).To(BeTrue())
		},
		"gives up, in time, a write that left no trace": func(b *bench) {
			b.write("", errLost)
			b.Expect(b.settled()).To(BeFalse())
			time.Sleep(inflight.Patience)
			b.Expect(b.settled()).To(BeTrue())
		},
		"keeps a doubt that the API server cannot settle, and does not ask again at once": func(b *bench) {
			b.write("", errLost)
			b.live.err = errLost
			time.Sleep(inflight.Patience)
			b.Expect(b.settled()).Error().To(MatchError(errLost))
			b.Expect(b.settled()).To(BeFalse())
		},
		"forgets a doubtful write if it has no live reader": func(b *bench) {
			b.ledger.Live, b.live.version = nil, "1"
			b.write("", nil)
			time.Sleep(inflight.Patience)
			b.Expect(b.settled()).To(BeTrue())
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				b := &bench{WithT: NewWithT(t)}
				b.ledger.Cache, b.ledger.Live = &b.cache, &b.live
				spec(b)
			})
		})
	}
}

var _ = DescribeTable("A failed write", func(err error, stale, refused bool) {
	Expect([]bool{inflight.Stale(err), inflight.Refused(err)}).To(Equal([]bool{stale, refused}))
},
	Entry("is stale after a conflict", conflict, true, false),
	Entry("is stale if the name is taken", apierrors.NewAlreadyExists(pods, "a"), true, false),
	Entry("is stale if the object is gone", apierrors.NewNotFound(pods, "a"), true, false),
	Entry("is refused if the namespace is gone", apierrors.NewNotFound(corev1.Resource("namespaces"), "a"), false, true),
	Entry("is refused if the subresource is unknown", apierrors.NewNotFound(pods, ""), false, true),
	Entry("is refused by admission, however wrapped", errors.Join(errLost, denied), false, true),
	Entry("may have landed after a timeout", apierrors.NewTimeoutError("slow", 1), false, false),
	Entry("may have landed if the reply was lost", errLost, false, false),
)
