package faults_test

import (
	"context"
	"math/rand/v2"
	"time"

	. "github.com/onsi/gomega"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// A fault reports whether it hit anything. One that is a trap counts itself.
type fault struct {
	name   string
	inject func(context.Context, *rand.Rand) (hit bool)
}

// A saboteur injects its faults one after the other, with up to so much time between them.
type saboteur struct {
	gap    time.Duration
	faults []fault
}

func saboteurs(t *traps) []saboteur {
	laying := func(traps ...*trap) (faults []fault) {
		for _, each := range traps {
			faults = append(faults, fault{each.name, func(ctx context.Context, _ *rand.Rand) bool { t.lay(ctx, each); return false }})
		}
		return faults
	}
	return []saboteur{
		{200 * time.Millisecond, laying(requestTraps...)},
		{200 * time.Millisecond, laying(requestTraps...)},
		{8 * time.Second, append(laying(killAfterWrite, killAfterWrite), fault{"change of leader", changeLeader})},
		{2 * time.Second, []fault{{"watch delayed", delayWatch}, {"watch broken", breakWatch}, {"watch expired, events missed", expireWatch}}},
		{2 * time.Second, []fault{
			{"webhook slow", onHook(func(r *rand.Rand) hookFault { return slowHook(500*time.Millisecond + upTo(r, time.Second)) })},
			{"webhook dead", onHook(func(*rand.Rand) hookFault { return deadHook })},
			{"webhook lying", onHook(func(r *rand.Rand) hookFault { return oneOf(r, lies...) })},
		}},
		{10 * time.Second, []fault{{"sidecar killed", killSidecar}}},
	}
}

func (s saboteur) run(ctx context.Context, r *rand.Rand) {
	for {
		for _, i := range r.Perm(len(s.faults)) {
			if !breathe(ctx, upTo(r, s.gap)) {
				return
			}
			if f := s.faults[i]; f.inject(ctx, r) {
				tally.add(faults, f.name)
			}
		}
	}
}

// changeLeader stops the leader gracefully, and has the standby take over with a cache that is behind.
func changeLeader(ctx context.Context, r *rand.Rand) bool {
	all := managers.running()
	if len(all) < 2 || !all[0].leads() {
		return false
	}
	defer all[1].Hold(oneOf(r, "gameservers", "gameservers", "gameserversets", "squads", "pods"))()
	pause(ctx, time.Second)
	all[0].stop()
	pause(ctx, 2*time.Second)
	return true
}

// aWatch is mostly the leader's, and mostly one that is busy.
func aWatch(r *rand.Rand) (m *process, resource string) {
	resource = oneOf(r, "gameservers", "gameservers", "gameserversets", "squads", "pods", "pods", "nodes", "services", "poddisruptionbudgets", "squadautoscalers")
	standby := r.IntN(3) == 0
	switch all := managers.running(); {
	case len(all) == 0:
		return &process{}, resource
	case standby:
		return all[len(all)-1], resource
	default:
		return all[0], resource
	}
}

func delayWatch(ctx context.Context, r *rand.Rand) bool {
	m, resource := aWatch(r)
	release := m.Hold(resource)
	pause(ctx, upTo(r, 2*time.Second))
	return release()
}

func breakWatch(_ context.Context, r *rand.Rand) bool {
	m, resource := aWatch(r)
	return m.Break(resource)
}

// expireWatch drops some events for good: the manager has to list again.
func expireWatch(ctx context.Context, r *rand.Rand) bool {
	m, resource := aWatch(r)
	release := m.Hold(resource)
	pause(ctx, 500*time.Millisecond)
	m.expired.Store(resource, true)
	broken := m.Break(resource)
	return release() && broken
}

func onHook(choose func(*rand.Rand) hookFault) func(context.Context, *rand.Rand) bool {
	return func(ctx context.Context, r *rand.Rand) bool {
		select {
		case hooks.next <- choose(r):
			return true
		case <-ctx.Done():
			return false
		}
	}
}

// killSidecar waits for one whose game is in a match. It takes each only once, since a crash loop would abort a rollout.
func killSidecar(ctx context.Context, r *rand.Rand) bool {
	for pause(ctx, 50*time.Millisecond) {
		playing := observer.where(func(t *table) bool {
			_, first := host.sidecars.Load(t.server.Name)
			return t.match != nil && first && says(t.server, v1alpha1.SDKReadyGate)
		})
		if len(playing) == 0 {
			continue
		}
		stored, _ := host.sidecars.LoadAndDelete(oneOf(r, playing...).server.Name)
		if sidecar := stored.(localcluster.Task); !sidecar.State().Exited {
			sidecar.Kill()
			return true
		}
	}
	return false
}

const apiRestart = "API server restarted"

func restartAPIServer() {
	Expect(cluster.RestartAPIServer()).To(Succeed())
	tally.add(faults, apiRestart)
}
