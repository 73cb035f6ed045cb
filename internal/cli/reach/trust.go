package reach

import (
	"context"
	"errors"
	"fmt"
	"os"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/transport"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/allocator/certs"
)

// tokenSeconds is the shortest life that Kubernetes gives a token.
const tokenSeconds = 600

// credentials are the kubeconfig's, of whatever sort, or else a service account's.
func credentials(ctx context.Context, cluster Cluster, options Options, namespace string) (*transport.Config, error) {
	if options.ServiceAccount == "" {
		if cluster.Config.Impersonate.UserName != "" {
			return nil, errors.New("the allocator knows no impersonation, and would take you for yourself\nLeave out --as, or use --service-account")
		}
		config, err := cluster.Config.TransportConfig()
		if err != nil {
			return nil, err
		}
		config.Username, config.Password = "", "" // the allocator has no use for a password
		return config, nil
	}
	core, err := corev1client.NewForConfig(cluster.Config)
	if err != nil {
		return nil, err
	}
	asked := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(tokenSeconds))}}
	granted, err := core.ServiceAccounts(namespace).CreateToken(ctx, options.ServiceAccount, asked, metav1.CreateOptions{})
	if err != nil {
		return nil, fmt.Errorf("getting a token in namespace %s: %w", namespace, err)
	}
	return &transport.Config{BearerToken: granted.Status.Token}, nil
}

// authority is never empty, which would mean the system's CAs.
func authority(ctx context.Context, cluster Cluster, options Options) (pem []byte, err error) {
	if options.CAFile != "" {
		pem, err = os.ReadFile(options.CAFile)
	} else {
		var secret corev1.Secret
		err = cluster.Client.Get(ctx, client.ObjectKey{Namespace: options.Namespace, Name: certs.SecretName}, &secret)
		pem = secret.Data[certs.CACertKey]
	}
	if err == nil {
		_, err = cert.ParseCertsPEM(pem)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the allocator's CA: %w\nGive a copy of it with --allocator-ca-file", err)
	}
	return pem, nil
}
