package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/squadron-dev/squadron/internal/inflight"
)

// SecretName names the Secret, in the manager's namespace.
const SecretName = "squadron-allocator-tls"

const checkPeriod = time.Minute

// Keeper serves the certificate in the Secret, which it makes and renews.
type Keeper struct {
	Client client.Client
	// Live reads past the cache, which holds no Secrets.
	Live      client.Reader
	Namespace string
	// Names are the host names and addresses that the certificate must cover.
	Names []string

	current atomic.Pointer[tls.Certificate]
}

// GetCertificate suits a tls.Config, once Load has succeeded.
func (k *Keeper) GetCertificate(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	return k.current.Load(), nil
}

// NeedLeaderElection is false: every manager serves the certificate.
func (k *Keeper) NeedLeaderElection() bool { return false }

// Start follows the Secret until the context ends.
func (k *Keeper) Start(ctx context.Context) error {
	for ticks := time.Tick(checkPeriod); ; {
		select {
		case <-ctx.Done():
			return nil
		case <-ticks:
			if err := k.Load(ctx); err != nil {
				log.FromContext(ctx).Error(err, "Cannot check the allocator's certificate")
			}
		}
	}
}

// Load brings the Secret up to date, and takes the certificate from it. Of managers that write at
// once, one wins and the others read its work.
func (k *Keeper) Load(ctx context.Context) error {
	err := retry.OnError(retry.DefaultRetry, inflight.Stale, func() error {
		secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: k.Namespace, Name: SecretName}, Type: corev1.SecretTypeTLS}
		if err := k.Live.Get(ctx, client.ObjectKeyFromObject(secret), secret); client.IgnoreNotFound(err) != nil {
			return err
		}
		data, err := renewed(secret.Data, k.Names, time.Now())
		if err == nil && !maps.EqualFunc(data, secret.Data, bytes.Equal) {
			if secret.Data = data; secret.ResourceVersion == "" {
				err = k.Client.Create(ctx, secret)
			} else {
				err = k.Client.Update(ctx, secret)
			}
		}
		if err != nil {
			return err
		}
		pair, err := tls.X509KeyPair(data[corev1.TLSCertKey], data[corev1.TLSPrivateKeyKey])
		if err == nil {
			k.current.Store(&pair)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("keeping the certificate in the Secret %s/%s: %w", k.Namespace, SecretName, err)
	}
	return nil
}
