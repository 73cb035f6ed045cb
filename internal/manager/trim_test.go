package manager

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

func TestManager(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Manager")
}

var _ = Describe("The cached servers of a set", func() {
	It("share what is equal, and keep what is their own", func() {
		trimmer := newTrimmer()
		cached := func(image, mode string) *v1alpha1.GameServer {
			server := &v1alpha1.GameServer{}
			server.Labels = map[string]string{v1alpha1.GameServerSetLabel: "arena", "mode": mode}
			server.Spec.Template.Spec.Containers = []corev1.Container{{Image: image}}
			given := server.DeepCopy()
			Expect(trimmer.trim(server)).To(Equal(given))
			return server
		}
		game := func(server *v1alpha1.GameServer) *corev1.Container { return &server.Spec.Template.Spec.Containers[0] }

		first, relabelled, edited := cached("game:1", "ranked"), cached("game:1", "casual"), cached("game:2", "ranked")
		Expect(game(relabelled)).To(BeIdenticalTo(game(first)))
		Expect([]string{game(first).Image, game(edited).Image}).To(Equal([]string{"game:1", "game:2"}))
		Expect([]string{first.Labels["mode"], relabelled.Labels["mode"]}).To(Equal([]string{"ranked", "casual"}))
	})
})
