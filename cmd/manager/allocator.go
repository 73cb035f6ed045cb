package main

import (
	"flag"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	"github.com/squadron-dev/squadron/internal/allocator"
)

func bindAllocatorFlags(options *allocator.Options) {
	flag.StringVar(&options.BindAddress, "allocator-bind-address", ":8443", `Address of the allocator, for gRPC and REST over TLS, or "0" for none.`)
	flag.StringVar(&options.Namespace, "allocator-namespace", "", "Namespace of the allocator's Service, certificate and idempotency records. The default is the manager's own, or the kubeconfig's.")
	flag.StringVar(&options.CertFile, "allocator-cert-file", "", "The allocator's certificate, reloaded when it changes. By default one is made, and kept in a Secret.")
	flag.StringVar(&options.KeyFile, "allocator-key-file", "", "The key of --allocator-cert-file.")
	flag.Func("allocator-names", "Comma-separated host `names` and addresses to add to the certificate that is made.", func(list string) error {
		options.Names = append(options.Names, strings.Split(list, ",")...)
		return nil
	})
	flag.StringVar(&options.ClientCAFile, "allocator-client-ca-file", "", "The CAs of matchmakers' client certificates. By default only tokens are accepted.")
	flag.IntVar(&options.MaxWaiting, "allocator-max-waiting", 1000, "How many callers may wait for a server on this manager.")
}

// ownNamespace is the Pod's in a cluster, and else the one that kubectl would use.
func ownNamespace() (string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = flag.Lookup(config.KubeconfigFlagName).Value.String()
	namespace, _, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{}).Namespace()
	return namespace, err
}
