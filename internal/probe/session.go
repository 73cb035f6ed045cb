package probe

import (
	"context"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/ports"
)

// process identifies one run of a game. What a hook said about one says nothing about the next.
type process struct {
	server       types.UID
	containerID  string
	address      string
	templateHash string
}

func processOf(server *v1alpha1.GameServer) process {
	return process{server.UID, server.Status.ContainerID, server.Status.Address, server.Status.TemplateHash}
}

// CanProbe reports whether the server has a running game that hooks can speak for.
func CanProbe(server *v1alpha1.GameServer) bool {
	return server.IsLive() && server.Status.State == v1alpha1.GameServerRunning &&
		server.Status.ContainerID != "" && !server.IsUpdating()
}

// Session probes one server. It has a goroutine only while a call is in flight, and is not safe for
// concurrent use.
type Session struct {
	caller *Caller
	wake   func()

	process            process
	constraints        []v1alpha1.Constraint
	constraintsChanged bool
	results            map[hookID]result
	lines              map[hookID]*line
}

// line is a session's hold on a hook's endpoint, and the latest call on it.
type line struct {
	endpoint *endpoint
	cancel   context.CancelFunc
	ended    chan outcome
}

// NewSession returns a session that calls wake, from another goroutine, when it wants to be advanced.
func (c *Caller) NewSession(wake func()) *Session {
	return &Session{caller: c, wake: wake, results: map[hookID]result{}, lines: map[hookID]*line{}}
}

// Advance takes in the calls that have ended, and starts those that are due; ctx bounds them. The
// server must be one that CanProbe, and is only read. Once its status is as planned, call Recorded.
func (s *Session) Advance(ctx context.Context, server *v1alpha1.GameServer, config Config, now time.Time) Plan {
	s.follow(server, config)
	s.collect(config)
	s.recall(server, config)
	next := plan(observation{config, server, s.results, s.constraintsChanged, now})
	for _, hook := range next.calls {
		s.start(ctx, server, hook)
	}
	return next
}

// Recorded tells the session that the server's status holds the last plan's conditions.
func (s *Session) Recorded() {
	for id, r := range s.results {
		r.fresh = false
		s.results[id] = r
	}
}

// Close abandons the calls in flight and lets go of the connections.
func (s *Session) Close() {
	s.forget(func(hookID) bool { return true })
}

// follow drops the results and the calls that a change of process, constraints or hooks has overtaken.
func (s *Session) follow(server *v1alpha1.GameServer, config Config) {
	if current := processOf(server); current != s.process {
		s.Close()
		s.process, s.constraintsChanged = current, false
	} else if !equality.Semantic.DeepEqual(s.constraints, server.Spec.Constraints) {
		s.forget(func(id hookID) bool { return id.Value().kind != v1alpha1.ReadinessWebhook })
		s.constraintsChanged = true
	}
	s.constraints = server.Spec.Constraints
	s.forget(func(id hookID) bool { return !config.has(id) })
}

func (s *Session) forget(matches func(hookID) bool) {
	maps.DeleteFunc(s.results, func(id hookID, _ result) bool { return matches(id) })
	for id := range s.lines {
		if matches(id) {
			s.hangUp(id)
		}
	}
}

func (s *Session) hangUp(id hookID) {
	s.lines[id].cancel()
	s.caller.release(s.lines[id].endpoint)
	delete(s.lines, id)
}

func (s *Session) collect(config Config) {
	for _, hook := range config.hooks {
		l := s.lines[hook.id]
		if l == nil || len(l.ended) == 0 {
			continue
		}
		r := s.results[hook.id].after(<-l.ended)
		s.results[hook.id] = r
		if r.isFinal(hook) {
			s.hangUp(hook.id)
		}
	}
}

// recall takes a Once readiness hook's yes from the status, where an earlier session left it. Asked
// again in mid-match, the game might say no.
func (s *Session) recall(server *v1alpha1.GameServer, config Config) {
	for _, hook := range config.hooks {
		if _, known := s.results[hook.id]; known || !hook.once || hook.kind != v1alpha1.ReadinessWebhook {
			continue
		}
		if c := server.Status.Condition(hook.condition()); c != nil && c.Status == v1alpha1.ConditionTrue && c.Source == v1alpha1.SourceProbe {
			s.results[hook.id] = result{answered: true, answer: answer{Allowed: true, Reason: c.Message}}
		}
	}
}

func (s *Session) start(ctx context.Context, server *v1alpha1.GameServer, hook *Hook) {
	l := s.lineTo(server, hook)
	r := s.results[hook.id]
	r.calling = true
	s.results[hook.id] = r

	question := requestFor(hook.kind, server, uuid.NewUUID())
	ctx, cancel := context.WithCancel(ctx)
	isFirst := l.cancel == nil
	l.cancel = cancel
	call := func() {
		defer cancel()
		reply, err := l.endpoint.ask(ctx, hook.kind, question)
		if ctx.Err() != nil {
			return
		}
		if s.caller.Called != nil {
			s.caller.Called(hook.kind, err)
		}
		ended := outcome{answer: reply, at: time.Now()}
		if err != nil {
			ended.cause = causeOf(err)
		}
		l.ended <- ended
		s.wake()
	}
	if isFirst {
		s.caller.firstCalls.start(hook.period, call)
	} else {
		go call()
	}
}

func (s *Session) lineTo(server *v1alpha1.GameServer, hook *Hook) *line {
	key := endpointKey{destination: hook.destination, namespace: server.Namespace}
	if hook.podPort != 0 {
		key.process, key.podPort = s.process, ports.Listening(server, hook.podPort)
	}
	// The assigned port may reach the status after the first call.
	if l := s.lines[hook.id]; l != nil && l.endpoint.key != key {
		s.hangUp(hook.id)
	}
	if s.lines[hook.id] == nil {
		s.lines[hook.id] = &line{endpoint: s.caller.acquire(hook, key), ended: make(chan outcome, 1)}
	}
	return s.lines[hook.id]
}
