package v1alpha1

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// HasEnded reports whether the server has reached a final state.
func (s *GameServer) HasEnded() bool {
	return s.Status.State == GameServerExited || s.Status.State == GameServerFailed
}

// IsLive reports whether the server has neither ended nor been deleted.
func (s *GameServer) IsLive() bool {
	return s.DeletionTimestamp == nil && !s.HasEnded()
}

// IsReady reports whether the server can take players. It judges by the causes and not by the Ready
// condition, which trails them after a writer that does not refresh it.
func (s *GameServer) IsReady() bool {
	return s.DeletionTimestamp == nil && s.Status.State == GameServerRunning && !s.IsUpdating() &&
		s.Status.IsTrue(GameServerPodReady) && s.UnmetReadinessGate() == "" && !s.IsEnding()
}

// IsEnding reports whether the sidecar has declared the game over. The final state follows.
func (s *GameServer) IsEnding() bool {
	return s.Status.IsTrue(GameServerShutdown) || s.Status.IsTrue(GameServerUnhealthy)
}

// IsAllocated reports whether the server has been given to a match.
func (s *GameServer) IsAllocated() bool {
	return s.Status.Allocation != nil && s.Status.Allocation.State == Allocated
}

// IsReserved reports whether the game holds the server for a match that may come.
func (s *GameServer) IsReserved() bool {
	return s.Status.Allocation != nil && s.Status.Allocation.State == Reserved
}

// IsTaken reports whether the server is allocated or reserved.
func (s *GameServer) IsTaken() bool { return s.Status.Allocation != nil }

// IsServing reports whether the server can take players, whether or not it has some.
func (s *GameServer) IsServing() bool { return s.IsReady() && s.InService() && !s.IsFinished() }

// IsAvailable reports whether the server could be given to a new match now.
func (s *GameServer) IsAvailable() bool { return !s.IsTaken() && s.IsServing() }

// UnmetReadinessGate names the first readiness gate that is not True, if there is one.
func (s *GameServer) UnmetReadinessGate() string {
	if s.AwaitsService() {
		return string(GameServerServiceReady)
	}
	if s.Annotations[ExternalNetworkAnnotation] != "" && !s.Status.IsTrue(LoadBalancerReadyGate) {
		return LoadBalancerReadyGate
	}
	return s.firstUnmet(s.Spec.ReadinessGates)
}

// HasBeenReady reports whether the game's present process is ready, or once was.
func (s *GameServer) HasBeenReady() bool {
	return s.Status.Condition(GameServerReady) != nil || s.IsReady()
}

// IsUpdating reports whether an in-place update has the server.
func (s *GameServer) IsUpdating() bool {
	if s.Status.TemplateHash != "" && s.Status.TemplateHash != s.Labels[TemplateHashLabel] {
		return true
	}
	return s.PodReason() == ReasonUpdating
}

// PodReason is the reason on the PodReady condition.
func (s *GameServer) PodReason() string {
	if c := s.Status.Condition(GameServerPodReady); c != nil {
		return c.Reason
	}
	return ""
}

// InService reports whether the server is free of effective NotInService constraints.
func (s *GameServer) InService() bool {
	return !slices.ContainsFunc(s.Spec.Constraints, Constraint.TakesOutOfService)
}

// IsRetiring reports whether the server's set has started to drain it.
func (s *GameServer) IsRetiring() bool { return s.IsOutFor(ConstraintRetiring) }

// IsProtected reports whether players may be on the server. Squadron neither deletes nor updates
// such a server, whatever else applies.
func (s *GameServer) IsProtected() bool {
	taken := s.IsTaken()
	switch {
	case s.HasEnded():
		return false
	case len(s.Spec.DeletableGates) == 0:
		return taken
	default:
		return s.firstUnmet(s.Spec.DeletableGates) != "" && (taken || s.HasBeenReady())
	}
}

// IsFinished reports whether the server has deletable gates, and its game has passed them all.
func (s *GameServer) IsFinished() bool {
	return len(s.Spec.DeletableGates) > 0 && s.Status.State == GameServerRunning &&
		s.firstUnmet(s.Spec.DeletableGates) == "" && !s.IsUpdating()
}

// IsReleased reports whether the server's set deletes it whatever the set's size. A drain is never revoked:
// the game has been told, and may be past taking players.
func (s *GameServer) IsReleased() bool {
	return s.IsFinished() || (s.IsRetiring() || s.IsOutFor(ConstraintNodeLost)) && !s.IsProtected()
}

func (s *GameServer) firstUnmet(gates []string) string {
	for _, gate := range gates {
		if !s.Status.IsTrue(GameServerConditionType(gate)) {
			return gate
		}
	}
	return ""
}

// TakesOutOfService reports whether the constraint is an effective NotInService.
func (c Constraint) TakesOutOfService() bool {
	return c.Type == NotInService && c.Effective != nil && *c.Effective
}

// GameContainer is the name of the game's container.
func (s *GameServerSpec) GameContainer() string {
	containers := s.Template.Spec.Containers
	switch {
	case s.Container != "":
		return s.Container
	case len(containers) == 0 || slices.ContainsFunc(containers, func(c corev1.Container) bool { return c.Name == DefaultGameContainer }):
		return DefaultGameContainer
	default:
		return containers[0].Name
	}
}
