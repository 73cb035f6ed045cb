// Package rig is the set-up that the Ginkgo suites on a local cluster share. What it starts ends with the
// spec, or the suite, that started it.
package rig

import (
	"context"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/test/localcluster"
)

// Run runs a suite's specs. Consistently watches for as long as calm, and Eventually is patient enough for
// a loaded machine.
func Run(t *testing.T, name string, calm time.Duration) {
	log.SetLogger(GinkgoLogr)
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(40 * time.Millisecond)
	SetDefaultConsistentlyDuration(calm)
	SetDefaultConsistentlyPollingInterval(60 * time.Millisecond)
	RunSpecs(t, name)
}

// Must fails the spec on an error.
func Must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

// StartCluster starts a local cluster.
func StartCluster(options localcluster.Options) *localcluster.Cluster {
	GinkgoHelper()
	cluster := Must(localcluster.Start(context.Background(), options))
	DeferCleanup(cluster.Stop)
	return cluster
}

// NewNamespace makes a namespace, and returns its name.
func NewNamespace(cluster *localcluster.Cluster) string {
	GinkgoHelper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "test-"}}
	Expect(cluster.Client.Create(context.Background(), namespace)).To(Succeed())
	return namespace.Name
}

// Empty frees the nodes and their ports of a namespace's games, since no controller is here to finish
// deleting a namespace. A manager must be running, for the finalizers.
func Empty(cluster *localcluster.Cluster, namespace string) {
	GinkgoHelper()
	ctx, in := context.Background(), client.InNamespace(namespace)
	Eventually(func(g Gomega) {
		for _, kind := range []client.Object{&v1alpha1.Squad{}, &v1alpha1.GameServerSet{}, &v1alpha1.GameServer{}, &corev1.Pod{}} {
			g.Expect(cluster.Client.DeleteAllOf(ctx, kind, in, client.GracePeriodSeconds(0))).To(Succeed())
		}
		for _, left := range []client.ObjectList{&v1alpha1.GameServerSetList{}, &v1alpha1.GameServerList{}, &corev1.PodList{}} {
			g.Expect(cluster.Client.List(ctx, left, in, client.Limit(1))).To(Succeed())
			g.Expect(left).To(HaveField("Items", BeEmpty()))
		}
	}).Should(Succeed())
}
