package cli

import (
	"errors"
	"net/url"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// The exit codes.
const (
	exitFailed      = 1
	exitStalled     = 2
	exitTimedOut    = 3
	exitInterrupted = 130
)

// An exitError has an exit code of its own.
type exitError struct {
	error
	code int
}

// explain adds what to do next to the errors that any command can meet.
func (s *session) explain(err error) string {
	_, isUnreachable := errors.AsType[*url.Error](err)
	switch {
	case apierrors.IsUnauthorized(err):
		return "the cluster does not accept your credentials: " + err.Error() + "\nLog in again, and check with: " + s.kubectl("auth", "whoami")
	case apierrors.IsForbidden(err):
		return err.Error() + "\nSee your rights with: " + s.kubectl("auth", "can-i", "--list")
	case isUnreachable:
		return "cannot reach the cluster: " + err.Error() + "\nCheck the kubeconfig with: " + s.kubectl("cluster-info")
	default:
		return err.Error()
	}
}
