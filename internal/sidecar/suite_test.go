package sidecar

import (
	"context"
	"errors"
	"strconv"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestSidecar(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Sidecar core")
}

// memory is a Store with the API server's rule on versions.
type memory struct {
	server *v1alpha1.GameServer
	// before and after run around each write, and may fail it.
	before, after func() error
}

func newCore() (*Core, *memory) {
	succeed := func() error { return nil }
	m := &memory{before: succeed, after: succeed, server: &v1alpha1.GameServer{
		ObjectMeta: metav1.ObjectMeta{ResourceVersion: "1"},
		Spec: v1alpha1.GameServerSpec{
			ReadinessGates: []string{v1alpha1.SDKReadyGate},
			Counters:       map[string]v1alpha1.Counter{"rooms": {Count: 500, Capacity: 1000}},
			Lists:          map[string]v1alpha1.List{"players": {Capacity: 1000}},
		},
		Status: v1alpha1.GameServerStatus{State: v1alpha1.GameServerRunning, ContainerID: "first"},
	}}
	c := New()
	c.Observe(m.server)
	return c, m
}

func (m *memory) edit(change func(*v1alpha1.GameServer)) *v1alpha1.GameServer {
	version, _ := strconv.Atoi(m.server.ResourceVersion)
	m.server = m.server.DeepCopy()
	m.server.ResourceVersion = strconv.Itoa(version + 1)
	change(m.server)
	return m.server
}

func (m *memory) allocate(id string) *v1alpha1.GameServer {
	return m.edit(func(s *v1alpha1.GameServer) {
		s.Status.Allocation = &v1alpha1.Allocation{State: v1alpha1.Allocated, ID: id, Time: metav1.NewMicroTime(time.Now())}
	})
}

func (m *memory) Get(context.Context) (*v1alpha1.GameServer, error) { return m.server, nil }

func (m *memory) WriteStatus(_ context.Context, next *v1alpha1.GameServer) (*v1alpha1.GameServer, error) {
	if err := m.before(); err != nil {
		return nil, err
	}
	if next.ResourceVersion != m.server.ResourceVersion {
		return nil, apierrors.NewConflict(v1alpha1.Resource("gameservers"), "", errors.New("stale"))
	}
	written := m.edit(func(s *v1alpha1.GameServer) { s.Status = *next.Status.DeepCopy() })
	return written, m.after()
}

func (m *memory) PatchMetadata(_ context.Context, patch Metadata) (*v1alpha1.GameServer, error) {
	if err := m.before(); err != nil {
		return nil, err
	}
	written := m.edit(func(s *v1alpha1.GameServer) {
		for key, value := range patch.Labels {
			s.Labels = with(s.Labels, key, value)
		}
	})
	return written, m.after()
}

// settle writes until nothing is left, and returns what is then stored.
func settle(c *Core, m *memory) *v1alpha1.GameServer {
	GinkgoHelper()
	for range 5 {
		if need, _ := c.need(); need == nothing {
			return m.server
		}
		_ = c.write(context.Background(), m)
	}
	Fail("the writer does not come to rest")
	return nil
}
