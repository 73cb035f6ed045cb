package manager

import (
	"context"
	"encoding/json"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	. "github.com/onsi/gomega"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// storedLease is the Lease in the API server.
type storedLease struct {
	mu     sync.Mutex
	record resourcelock.LeaderElectionRecord
	writes int
}

// A candidate is one manager's election, over the stored lease.
type candidate struct {
	resourcelock.Interface
	stored *storedLease
	name   string
	// cutOff is closed once its requests go unanswered.
	cutOff, leads, ended chan struct{}
	stop                 context.CancelFunc
}

func (c *candidate) Identity() string   { return c.name }
func (c *candidate) Describe() string   { return "lease" }
func (c *candidate) RecordEvent(string) {}

func (c *candidate) reach(ctx context.Context, do func()) error {
	select {
	case <-c.cutOff:
		ctx, cancel := context.WithTimeout(ctx, renewDeadline/2) // the client's own
		defer cancel()
		<-ctx.Done()
		return ctx.Err()
	default:
		c.stored.mu.Lock()
		defer c.stored.mu.Unlock()
		do()
		return nil
	}
}

func (c *candidate) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	var record resourcelock.LeaderElectionRecord
	err := c.reach(ctx, func() { record = c.stored.record })
	raw, _ := json.Marshal(record) // a record always encodes
	return &record, raw, err
}

func (c *candidate) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return c.reach(ctx, func() { c.stored.record, c.stored.writes = record, c.stored.writes+1 })
}

func stand(t *testing.T, name string, stored *storedLease) *candidate {
	c := &candidate{stored: stored, name: name, cutOff: make(chan struct{}), leads: make(chan struct{}), ended: make(chan struct{})}
	ctx, stop := context.WithCancel(logr.NewContext(t.Context(), logr.Discard()))
	go leaderelection.RunOrDie(ctx, leaderelection.LeaderElectionConfig{
		Lock: &lease{Interface: c}, LeaseDuration: leaseDuration, RenewDeadline: renewDeadline, RetryPeriod: lookEvery, ReleaseOnCancel: true,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) { close(c.leads) },
			OnStoppedLeading: func() { close(c.ended) },
		},
	})
	c.stop = stop
	return c
}

// TestLease is a plain test, since only that can have a fake clock.
func TestLease(t *testing.T) {
	for name, spec := range map[string]func(g Gomega, leader, standby *candidate){
		"costs one write in two seconds": func(g Gomega, leader, standby *candidate) {
			var before, after int
			g.Expect(leader.reach(context.Background(), func() { before = leader.stored.writes })).To(Succeed())
			time.Sleep(time.Minute)
			g.Expect(leader.reach(context.Background(), func() { after = leader.stored.writes })).To(Succeed())
			g.Expect(after - before).To(BeNumerically("~", 30, 1))
			g.Expect(standby.leads).NotTo(BeClosed())
		},
		"passes on at the standby's next look when the leader stops": func(g Gomega, leader, standby *candidate) {
			leader.stop()
			time.Sleep(1200 * time.Millisecond)
			g.Expect(standby.leads).To(BeClosed())
		},
		"passes on when the leader is cut off, but only after that has ended": func(g Gomega, leader, standby *candidate) {
			close(leader.cutOff)
			cut := time.Now()
			<-leader.ended
			time.Sleep(2 * time.Second)
			g.Expect(standby.leads).NotTo(BeClosed())
			<-standby.leads
			g.Expect(time.Since(cut)).To(BeNumerically("<", 18*time.Second))
		},
	} {
		t.Run(name, func(t *testing.T) {
			// The fault may come at any point between two renewals.
			for phase := time.Millisecond; phase < renewEvery; phase += 130 * time.Millisecond {
				synctest.Test(t, func(t *testing.T) {
					stored := &storedLease{}
					leader := stand(t, "leader", stored)
					<-leader.leads
					standby := stand(t, "standby", stored)
					time.Sleep(time.Minute + phase)
					spec(NewWithT(t), leader, standby)
				})
			}
		})
	}
}
