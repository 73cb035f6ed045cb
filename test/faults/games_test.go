package faults_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// gameHost runs each game in memory, and tells the referee when a node stops it. Beside the example game's
// image it runs the real sidecar, as a process.
type gameHost struct {
	localcluster.Processes
	referee atomic.Pointer[referee]
	// sidecars holds the localcluster.Task of each real sidecar that has not been restarted.
	sidecars sync.Map
}

// A game is one run of a game's container.
type game struct {
	localcluster.Task
	name, squad, image string
	referee            *referee
	// sdk is the URL of Agones' SDK, if the game has a real sidecar.
	sdk string
	// stopped is guarded by the referee.
	stopped bool
}

func (h *gameHost) Start(pod *corev1.Pod, spec *corev1.Container, changed func()) (localcluster.Task, error) {
	hasSDK := strings.HasPrefix(pod.Spec.Containers[0].Image, localcluster.GameImage)
	if spec.Name == v1alpha1.SidecarContainer {
		task, err := h.Processes.Start(pod, spec, changed)
		if err == nil && hasSDK && len(pod.Status.ContainerStatuses) == 0 {
			h.sidecars.Store(pod.Name, task)
		}
		return task, err
	}
	task, err := h.Memory.Start(pod, spec, changed)
	if err != nil {
		return nil, err
	}
	g := &game{Task: task, name: pod.Name, squad: pod.Labels[v1alpha1.SquadLabel], image: spec.Image, referee: h.referee.Load()}
	if hasSDK {
		g.sdk = "http://" + h.SDKAddress(pod, "AGONES_SDK_HTTP_PORT")
		go g.insist(func() bool { _, ours := g.look(); return ours && g.sayReady() })
	}
	g.referee.started(pod.Name, g)
	return g, nil
}

func (g *game) Terminate() { g.referee.stopped(g.name, g); g.Task.Terminate() }
func (g *game) Kill()      { g.referee.stopped(g.name, g); g.Task.Kill() }

// insist tries until it is done, or the game has exited.
func (g *game) insist(try func() (done bool)) {
	for !g.State().Exited && !try() {
		time.Sleep(100 * time.Millisecond)
	}
}

// endMatches has each game free its server once its match is over.
func endMatches(ctx context.Context) {
	for pause(ctx, 20*time.Millisecond) {
		for _, t := range observer.finish() {
			go t.game.insist(func() bool {
				return allocationOf(t.game.referee.about(t.server.Name).server) != t.ended || t.game.free(t.server)
			})
		}
	}
}

// free ends the allocation that this version of the server has, and no later one.
func (g *game) free(server *v1alpha1.GameServer) (sure bool) {
	allocation := server.Status.Allocation
	if g.sdk != "" {
		// A sidecar that is killed forgets what it has yet to write, so the game goes on until it sees the effect.
		if allocated, _ := g.look(); allocated.Equal(allocation.Time.Time) {
			g.sayReady()
		}
		return false
	}
	patch := fmt.Appendf(nil, `[{"op":"test","path":"/status/allocation/id","value":%q},{"op":"remove","path":"/status/allocation"}]`, allocation.ID)
	return cluster.Client.Status().Patch(ctx, metadataOf(server), client.RawPatch(types.JSONPatchType, patch)) == nil
}

// look asks the SDK when the server was last allocated.
func (g *game) look() (allocated time.Time, ours bool) {
	var server struct {
		Meta struct {
			Name        string
			Annotations struct {
				Allocated time.Time `json:"agones.dev/last-allocated"`
			}
		} `json:"object_meta"`
	}
	response, err := http.Get(g.sdk + "/gameserver")
	if err != nil {
		return time.Time{}, false
	}
	defer response.Body.Close()
	ours = json.NewDecoder(response.Body).Decode(&server) == nil && server.Meta.Name == g.name
	return server.Meta.Annotations.Allocated, ours
}

func (g *game) sayReady() bool {
	response, err := http.Post(g.sdk+"/ready", "application/json", strings.NewReader("{}"))
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

// metadataOf names a server in a write whose reply is of no interest.
func metadataOf(server *v1alpha1.GameServer) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: v1alpha1.GameServerKind},
		ObjectMeta: metav1.ObjectMeta{Namespace: server.Namespace, Name: server.Name},
	}
}
