package gameserver

import (
	"slices"
	"time"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
	"github.com/squadron-dev/squadron/internal/status"
)

// update carries an in-place update one step on, and reports whether one is under way.
//
// The status is reset first, in a write that is conditional on the version found unprotected. From then
// on the server is not ready, and only then is the Pod touched.
func (s *Steps) update(seen Observation) bool {
	server := s.Server
	update, outdated := pod.Compare(server, seen.Pod)
	begun := server.PodReason() == v1alpha1.ReasonUpdating
	moved := server.Status.TemplateHash != server.Labels[v1alpha1.TemplateHashLabel]

	switch {
	case update != nil && server.IsProtected() && len(server.Spec.DeletableGates) == 0:
		s.noteOutdated("the Pod will be updated once the server is neither allocated nor reserved", seen.Now)
		return false
	case update != nil && server.IsProtected():
		s.noteOutdated("the Pod will be updated once the deletable gates are all True", seen.Now)
		return false
	case outdated:
		s.noteOutdated("only images, CPU and memory can change in a running Pod; recreate the server to apply the rest of its template", seen.Now)
	case update != nil && begun:
		// A refusal of this update stands while it is retried, or each retry would cost a write.
	default:
		server.Status.RemoveCondition(v1alpha1.GameServerPodOutdated)
	}
	server.Status.TemplateHash = server.Labels[v1alpha1.TemplateHashLabel]

	switch {
	case update == nil:
		return begun && pod.Applying(server, seen.Pod)
	case begun && !moved:
		s.UpdatePod = update
	default:
		// The gates have said that the match is over.
		server.Status.Allocation = nil
		// A game that is not restarted will not say again that it is ready, so those gates stay.
		server.Status.Conditions = slices.DeleteFunc(server.Status.Conditions, func(c v1alpha1.GameServerCondition) bool {
			return c.Type == v1alpha1.GameServerReady || isDeletableGate(server, c) || update.RestartsGame && speaksForGame(server, c)
		})
	}
	return true
}

func (s *Steps) noteOutdated(message string, now time.Time) {
	s.Server.Status.SetCondition(v1alpha1.GameServerCondition{
		Type: v1alpha1.GameServerPodOutdated, Status: v1alpha1.ConditionTrue, Message: message,
	}, now)
}

// RefuseUpdate records that the API server will not make the Pod's update. A set's server is then
// replaced. Any other stays as it is until its template is mended.
func (s *Steps) RefuseUpdate(cause string, now time.Time) {
	if over := updateRefused(s.Server, cause); over != nil {
		s.end(*over, now)
		return
	}
	s.noteOutdated(status.Clip(cause), now)
}
