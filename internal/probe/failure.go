package probe

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"syscall"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// The reasons on ProbeFailure.
const (
	ReasonConfigMissing = "ConfigurationMissing"
	ReasonHookFailed    = "HookFailed"
)

const causeSeparator = "; "

// failure is an error whose text may be shown on a server: it is the same from call to call, and
// quotes neither the URL nor the reply.
type failure string

func (f failure) Error() string { return string(f) }

// causeOf words a call's error as a failure. Go's own texts will not do: they hold the URL's query,
// and port numbers that differ with every call.
func causeOf(err error) string {
	if known, ok := errors.AsType[failure](err); ok {
		return string(known)
	}
	switch {
	case is[*net.DNSError](err):
		return "the host name does not resolve"
	case errors.Is(err, context.DeadlineExceeded):
		return "no answer within timeoutSeconds"
	case errors.Is(err, syscall.ECONNREFUSED):
		return "the connection was refused"
	case errors.Is(err, syscall.EHOSTUNREACH), errors.Is(err, syscall.ENETUNREACH):
		return "the host is unreachable"
	case errors.Is(err, syscall.ECONNRESET), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "the connection was closed before the reply was complete"
	case is[x509.HostnameError](err):
		return "the certificate is for another host name"
	case is[x509.UnknownAuthorityError](err):
		return "the certificate's authority is not trusted: check caBundle"
	case is[*tls.CertificateVerificationError](err):
		return "the certificate is expired or otherwise invalid"
	case errors.Is(err, http.ErrSchemeMismatch), is[tls.RecordHeaderError](err):
		return "the endpoint does not speak TLS"
	default:
		return "the connection failed, or the reply is not HTTP within the limits"
	}
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

// failureCondition is the ProbeFailure that the server should have, or nil.
func failureCondition(seen observation) *v1alpha1.GameServerCondition {
	reason, message := ReasonConfigMissing, seen.config.fault
	if message == "" {
		var lines []string
		for _, hook := range seen.config.hooks {
			if cause := seen.cause(hook); cause != "" {
				lines = append(lines, hook.label()+cause)
			}
		}
		reason, message = ReasonHookFailed, strings.Join(lines, causeSeparator)
	}
	if message == "" {
		return nil
	}
	return &v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerProbeFailure, Status: v1alpha1.ConditionTrue,
		Reason: reason, Message: message, Source: v1alpha1.SourceProbe,
	}
}

// cause says what is wrong with a hook, if anything.
func (seen observation) cause(hook *Hook) string {
	if hook.fault != "" {
		return hook.fault
	}
	if !seen.applies(hook) {
		return ""
	}
	if r := seen.results[hook.id]; r.cause != "" || r.answered {
		return r.cause
	}
	// Nothing is known yet, as after a restart of the manager, so what the server shows stands.
	shown := seen.server.Status.Condition(v1alpha1.GameServerProbeFailure)
	if shown == nil {
		return ""
	}
	_, rest, _ := strings.Cut(shown.Message, hook.label())
	cause, _, _ := strings.Cut(rest, causeSeparator)
	return cause
}

func (h *Hook) label() string {
	return fmt.Sprintf("%s %q: ", h.kind, h.name)
}
