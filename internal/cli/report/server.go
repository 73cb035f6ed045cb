package report

import (
	"cmp"
	"fmt"
	"net"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/agones"
	"github.com/squadron-dev/squadron/internal/cli/screen"
)

// A State is what a server is doing, in one word.
type State string

// The states.
const (
	Failed    State = "Failed"
	CrashLoop State = "CrashLoop"
	NotReady  State = "NotReady"
	Draining  State = "Draining"
	Updating  State = "Updating"
	Starting  State = "Starting"
	Leaving   State = "Leaving"
	Allocated State = "Allocated"
	Reserved  State = "Reserved"
	Available State = "Available"
)

// byConcern has first the states that a rollout is likeliest to be waiting for.
var byConcern = []State{Failed, CrashLoop, NotReady, Draining, Updating, Starting, Leaving, Allocated, Reserved, Available}

// A Server is a row of the tree.
type Server struct {
	Name    string      `json:"name"`
	State   State       `json:"state"`
	Address string      `json:"address,omitempty"`
	Node    string      `json:"node,omitempty"`
	Created metav1.Time `json:"created"`
}

// Servers describes servers, those of most concern first.
func Servers(servers []v1alpha1.GameServer) []Server {
	rows := make([]Server, len(servers))
	for i := range servers {
		rows[i] = serverOf(&servers[i])
	}
	slices.SortFunc(rows, func(a, b Server) int {
		return cmp.Or(cmp.Compare(slices.Index(byConcern, a.State), slices.Index(byConcern, b.State)), cmp.Compare(a.Name, b.Name))
	})
	return rows
}

func serverOf(server *v1alpha1.GameServer) Server {
	address := agones.Address(server)
	if ports := agones.Ports(server); len(ports) > 0 {
		address = net.JoinHostPort(address, fmt.Sprint(ports[0].Port))
	}
	return Server{server.Name, stateOf(server), address, server.Status.NodeName, server.CreationTimestamp}
}

func stateOf(server *v1alpha1.GameServer) State {
	switch {
	case server.Status.State == v1alpha1.GameServerFailed:
		return Failed
	case !server.IsLive() || server.IsEnding() || server.IsFinished():
		return Leaving
	case server.IsUpdating():
		return Updating
	case !server.InService():
		return Draining
	case server.PodReason() == v1alpha1.ReasonCrashLoop:
		return CrashLoop
	case !server.IsReady() && (server.HasBeenReady() || server.PodReason() == v1alpha1.ReasonPodRefused):
		return NotReady
	case server.IsAllocated():
		return Allocated
	case server.IsReserved():
		return Reserved
	case server.IsAvailable():
		return Available
	default:
		return Starting
	}
}

func (s State) span() screen.Span {
	switch s {
	case Failed, CrashLoop, NotReady:
		return screen.Red.In(string(s))
	case Allocated, Reserved:
		return screen.Cyan.In(string(s))
	case Available:
		return screen.Green.In(string(s))
	default:
		return screen.Yellow.In(string(s))
	}
}
