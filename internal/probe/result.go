package probe

import "time"

const (
	// failuresToReport spares a write for a game that misses one call while it boots.
	failuresToReport = 2
	// failuresToReword is how many calls in a row must fail in other ways before the reported cause
	// is replaced, so that a hook that flaps between errors causes no writes.
	failuresToReword = 5
)

// result is what the calls to one hook about one server have come to.
type result struct {
	calling  bool
	finished time.Time

	// answer is the latest one, if answered. Failed calls leave it alone.
	answer   answer
	answered bool
	// fresh holds until the answer has reached the server's status.
	fresh bool

	// cause is why the hook is failing, once that is worth a report.
	cause string
	// otherFailures counts the latest calls that failed with something other than cause.
	otherFailures int
}

// outcome is the end of one call: an answer, or the cause of there being none.
type outcome struct {
	answer answer
	cause  string
	at     time.Time
}

func (r result) after(call outcome) result {
	if call.cause == "" {
		return result{finished: call.at, answer: call.answer, answered: true, fresh: true}
	}
	r.calling, r.finished = false, call.at
	r.otherFailures++
	if call.cause == r.cause || r.otherFailures >= failuresToReword || (r.cause == "" && r.otherFailures >= failuresToReport) {
		r.cause, r.otherFailures = call.cause, 0
	}
	return r
}

// isFinal reports whether the hook has said all that it will.
func (r result) isFinal(hook *Hook) bool {
	return hook.once && r.answer.Allowed
}
