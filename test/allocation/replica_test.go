package allocation_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net/http"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/allocator/certs"
	"github.com/squadron-dev/squadron/test/localcluster"
	"github.com/squadron-dev/squadron/test/rig"
)

const maxWaiting = 8

// A replica is one running manager.
type replica struct {
	address string
	wire    *wire
	http    *http.Client
	stop    func()
}

// lostElection is a lock that another always holds.
type lostElection struct{ resourcelock.Interface }

func (lostElection) Get(context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	return &resourcelock.LeaderElectionRecord{HolderIdentity: "another", LeaseDurationSeconds: 86400}, []byte("held"), nil
}
func (lostElection) Identity() string { return "standby" }
func (lostElection) Describe() string { return "a lost election" }

func freeAddress() string { return must(localcluster.FreeAddress()) }

// standbyMetrics is where the first standby serves metrics. A process has one registry, so no other does.
var standbyMetrics string

func startReplica(leads bool, edits ...func(*allocator.Options)) *replica {
	GinkgoHelper()
	r := &replica{address: freeAddress(), wire: &wire{}}
	options := rig.Options()
	options.Allocator = allocator.Options{BindAddress: r.address, Namespace: home, MaxWaiting: maxWaiting}
	for _, edit := range edits {
		edit(&options.Allocator)
	}
	options.Runtime.HealthProbeBindAddress = freeAddress()
	if !leads && standbyMetrics == "" {
		standbyMetrics = freeAddress()
		options.Runtime.Metrics.BindAddress = standbyMetrics
	}
	if !leads {
		options.Runtime.LeaderElection, options.Runtime.LeaderElectionResourceLockInterface = true, lostElection{}
	}
	config := rest.CopyConfig(asManager)
	config.Wrap(r.wire.tap)

	stop := rig.Start(rig.NewManager(config, options))
	r.stop = func() { r.wire.reset(); stop() }
	Eventually(http.Get).WithArguments("http://" + options.Runtime.HealthProbeBindAddress + "/readyz").Should(HaveHTTPStatus(http.StatusOK))
	r.connect(trust())
	return r
}

// extraReplica is a standby that ends with the spec.
func extraReplica(edits ...func(*allocator.Options)) *replica {
	GinkgoHelper()
	r := startReplica(false, edits...)
	DeferCleanup(r.stop)
	return r
}

func (r *replica) connect(config *tls.Config) {
	r.http = &http.Client{Transport: &http.Transport{TLSClientConfig: config, MaxIdleConnsPerHost: 64}}
}

func secret() *corev1.Secret {
	GinkgoHelper()
	secret := &corev1.Secret{}
	Expect(cluster.Client.Get(ctx, client.ObjectKey{Namespace: home, Name: certs.SecretName}, secret)).To(Succeed())
	return secret
}

func trust() *tls.Config {
	GinkgoHelper()
	roots := x509.NewCertPool()
	Expect(roots.AppendCertsFromPEM(secret().Data[certs.CACertKey])).To(BeTrue())
	return &tls.Config{RootCAs: roots}
}

// either shares calls between the two managers.
func either(i int) *replica { return []*replica{leader, standby}[i%2] }
