// Package reach calls the allocator from outside the cluster, with the credentials of a kubeconfig.
package reach

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"time"

	"google.golang.org/protobuf/encoding/protojson"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/transport"
	"sigs.k8s.io/controller-runtime/pkg/client"

	pb "github.com/squadron-dev/squadron/internal/allocator/allocationpb"
	"github.com/squadron-dev/squadron/internal/allocator/request"
)

const (
	// patience is beyond the wait, and beyond the 30 seconds for which the allocator tries the API server.
	patience      = 45 * time.Second
	maxReplyBytes = 4 << 20
)

// Cluster is the user's way to the API server.
type Cluster struct {
	Config *rest.Config
	Client client.Client
}

// Options say where the allocator is, and how each side knows the other.
type Options struct {
	// Namespace is the manager's. It is never searched for: anyone who may create a Service and a Secret
	// somewhere could then pose as the allocator, and be sent the user's token.
	Namespace string
	// Address, CAFile and ServerName each take the place of what the cluster says.
	Address, CAFile, ServerName string
	// ServiceAccount, in the request's namespace, is the caller in place of the user.
	ServiceAccount string
}

// A Call is one request.
type Call struct {
	Request *pb.AllocationRequest
	Key     string
	Wait    time.Duration
}

// A Refusal is the allocator's no, or with a Status of 0 the loss of its answer.
type Refusal struct {
	Status  int
	Message string `json:"message"`
}

func (r *Refusal) Error() string { return r.Message }

// Allocate makes a call.
func Allocate(ctx context.Context, cluster Cluster, options Options, call Call) (*pb.AllocationResponse, error) {
	ctx, cancel := context.WithTimeout(ctx, max(0, call.Wait)+patience)
	defer cancel()
	config, err := credentials(ctx, cluster, options, call.Request.GetNamespace())
	if err != nil {
		return nil, err
	}
	route, err := find(ctx, cluster, options)
	if err != nil {
		return nil, err
	}
	// What the kubeconfig says of the API server's certificate and proxy does not go for the allocator.
	config.TLS.Insecure, config.TLS.CAFile, config.TLS.ServerName = false, "", cmp.Or(options.ServerName, route.serverName)
	if config.TLS.CAData, err = authority(ctx, cluster, options); err != nil {
		return nil, err
	}
	if route.isTunnel {
		config.Proxy = func(*http.Request) (*url.URL, error) { return nil, nil }
	} else {
		config.Proxy = http.ProxyFromEnvironment
	}
	carrier, err := transport.New(config)
	if err != nil {
		return nil, fmt.Errorf("preparing to call the allocator: %w", err)
	}
	return call.send(ctx, carrier, route.address)
}

// send follows no redirect, which would take the credentials along.
func (c Call) send(ctx context.Context, carrier http.RoundTripper, address string) (*pb.AllocationResponse, error) {
	body, err := protojson.Marshal(c.Request)
	if err != nil {
		return nil, err
	}
	target := url.URL{Scheme: "https", Host: address, Path: "/gameserverallocation"}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, target.String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set(request.KeyHeader, c.Key)
	post.Header.Set(request.WaitHeader, fmt.Sprint(c.Wait.Seconds()))
	answer, err := carrier.RoundTrip(post)
	if err == nil {
		defer answer.Body.Close()
		body, err = io.ReadAll(io.LimitReader(answer.Body, maxReplyBytes))
	}
	if _, isStranger := errors.AsType[*tls.CertificateVerificationError](err); isStranger {
		return nil, fmt.Errorf("the allocator is not trusted, so it was sent nothing: %w\nIf it has a certificate of your own, give --allocator-ca-file and --allocator-server-name", err)
	} else if err != nil {
		return nil, &Refusal{Message: "the allocator did not answer: " + err.Error()}
	}
	if answer.StatusCode != http.StatusOK {
		refusal := &Refusal{Message: answer.Status}
		_ = json.Unmarshal(body, refusal) // a proxy's refusal is not JSON, and its status must do
		return nil, &Refusal{answer.StatusCode, "the allocator refused: " + refusal.Message}
	}
	reply := &pb.AllocationResponse{}
	if err := (protojson.UnmarshalOptions{DiscardUnknown: true}).Unmarshal(body, reply); err != nil {
		return nil, fmt.Errorf("reading the allocator's answer: %w", err)
	}
	return reply, nil
}
