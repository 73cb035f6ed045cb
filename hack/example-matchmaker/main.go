// Command example-matchmaker groups the players on its command line into matches, and gets each match
// a server from the allocator. docs/allocation.md describes the requests.
package main

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/signal"
	"slices"
	"strings"
	"time"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "example-matchmaker:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	var a allocator
	flag.StringVar(&a.url, "allocator", "https://localhost:8443", "The allocator's `URL`.")
	flag.StringVar(&a.tokenFile, "token-file", "/var/run/secrets/kubernetes.io/serviceaccount/token", "A Kubernetes token that may allocate.")
	flag.StringVar(&a.namespace, "namespace", "default", "The Squad's namespace.")
	flag.StringVar(&a.squad, "squad", "arena", "The Squad to take servers from.")
	flag.DurationVar(&a.wait, "wait", 30*time.Second, "How long a match waits for a server.")
	caFile := flag.String("ca-file", "", "The allocator's CA. The default is the system's.")
	size := flag.Int("size", 2, "Players in a match.")
	flag.Parse()
	if flag.NArg() == 0 || *size < 1 {
		return errors.New("usage: example-matchmaker [flags] PLAYER..., with a --size of at least 1")
	}

	trust := &tls.Config{}
	if *caFile != "" {
		ca, err := os.ReadFile(*caFile)
		if err != nil {
			return err
		}
		if trust.RootCAs = x509.NewCertPool(); !trust.RootCAs.AppendCertsFromPEM(ca) {
			return fmt.Errorf("%s holds no certificate", *caFile)
		}
	}
	a.client = &http.Client{Transport: &http.Transport{TLSClientConfig: trust}, Timeout: a.wait + time.Minute}

	for players := range slices.Chunk(flag.Args(), *size) {
		server, err := a.allocate(ctx, match{id: rand.Text(), players: players})
		if err != nil {
			return fmt.Errorf("finding a server for %q: %w", players, err)
		}
		fmt.Printf("%q play on %s at %s\n", players, server.GameServerName, strings.Join(server.endpoints(), ", "))
	}
	return nil
}
