package integration_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/rig"
)

var (
	managerConfig *rest.Config
	// endManager is nil while no manager runs.
	endManager func()
)

// startManager starts a manager, unless one runs. One with options of its own ends with the spec.
func startManager(edits ...func(*manager.Options)) {
	GinkgoHelper()
	if endManager != nil {
		return
	}
	options := rig.Options()
	for _, edit := range edits {
		edit(&options)
		DeferCleanup(stopManager)
	}
	endManager = rig.Start(rig.NewManager(managerConfig, options))
}

func stopManager() {
	GinkgoHelper()
	if end := endManager; end != nil {
		endManager = nil
		end()
	}
}

func restartManager(edits ...func(*manager.Options)) {
	GinkgoHelper()
	stopManager()
	startManager(edits...)
}

// catchUp returns once the manager has heard of all earlier changes to Squads, sets, servers and Pods:
// watches are ordered, and it has started a later one of each. That gives weight to "nothing happens".
func catchUp() {
	GinkgoHelper()
	marker := newSquad(1)
	marker.ObjectMeta = metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "marker-"}
	Eventually(current(create(marker))).Should(beReady())
	remove(marker)
}

// stays checks that something holds, and goes on holding once the manager has had its chance.
func stays[T any](poll func() T) AsyncAssertion {
	GinkgoHelper()
	catchUp()
	return Consistently(poll)
}
