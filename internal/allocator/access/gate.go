// Package access decides who may allocate: Kubernetes says who a token is, and RBAC what they may do.
package access

import (
	"context"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/client-go/util/cert"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create

// verb, on gameservers, is the right to allocate. The API server has no use for it, so it grants nothing else.
const verb = "allocate"

// The ways to be turned away.
var (
	ErrUnauthenticated = errors.New("not authenticated")
	ErrForbidden       = errors.New("forbidden")
	ErrBusy            = errors.New("too many credentials are being checked")
)

// A Credential is what a caller has presented. A token outranks a certificate.
type Credential struct {
	Token string
	// Chain starts with the caller's own certificate. TLS has proved its key, and nothing more.
	Chain []*x509.Certificate
}

// NewCredential reads the values of the Authorization header, and the connection's client certificates.
func NewCredential(authorization []string, chain []*x509.Certificate) (Credential, error) {
	if len(authorization) == 0 && len(chain) > 0 {
		return Credential{Chain: chain}, nil
	}
	if len(authorization) > 0 {
		if words := strings.Fields(authorization[0]); len(words) == 2 && strings.EqualFold(words[0], "Bearer") {
			return Credential{Token: words[1]}, nil
		}
	}
	return Credential{}, fmt.Errorf(`%w: send "Authorization: Bearer <token>", or a client certificate`, ErrUnauthenticated)
}

// Gate checks callers.
type Gate struct {
	client       client.Client
	clientCAFile string
	identities   *decisions[*authenticationv1.UserInfo]
	rights       *decisions[struct{}]
}

// NewGate returns a gate. Client certificates are verified against a file that is read afresh for each
// decision. With no file, none is accepted.
func NewGate(c client.Client, clientCAFile string, now clock.PassiveClock) (*Gate, error) {
	if clientCAFile != "" {
		if _, err := cert.NewPool(clientCAFile); err != nil {
			return nil, fmt.Errorf("reading the client CAs: %w", err)
		}
	}
	return &Gate{client: c, clientCAFile: clientCAFile, identities: newDecisions[*authenticationv1.UserInfo](now), rights: newDecisions[struct{}](now)}, nil
}

// A Caller is someone whose credential has been accepted.
type Caller struct {
	user authenticationv1.UserInfo
	// credential is a digest.
	credential string
}

// Name is the caller's name in Kubernetes.
func (c Caller) Name() string { return c.user.Username }

// Identify finds out who has presented a credential from a network address.
func (g *Gate) Identify(ctx context.Context, credential Credential, address string) (Caller, error) {
	digest := sha256.New()
	_, _ = fmt.Fprintf(digest, "%d %s", len(credential.Token), credential.Token)
	for _, certificate := range credential.Chain {
		digest.Write(certificate.Raw)
	}
	key := string(digest.Sum(nil))
	user, err := g.identities.get(ctx, key, address, func(ctx context.Context) (*authenticationv1.UserInfo, error) {
		return g.identify(ctx, credential)
	})
	if err != nil {
		return Caller{}, err
	}
	return Caller{*user, key}, nil
}

// Admit fails unless the caller may allocate in the namespace.
func (g *Gate) Admit(ctx context.Context, caller Caller, namespace string) error {
	_, err := g.rights.get(ctx, caller.credential+namespace, caller.Name(), func(ctx context.Context) (struct{}, error) {
		return struct{}{}, g.authorize(ctx, &caller.user, namespace)
	})
	return err
}

func (g *Gate) identify(ctx context.Context, credential Credential) (*authenticationv1.UserInfo, error) {
	if credential.Token == "" {
		return g.verify(credential.Chain)
	}
	review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: credential.Token}}
	if err := g.client.Create(ctx, review); err != nil {
		return nil, fmt.Errorf("reviewing the token: %w", err)
	}
	if !review.Status.Authenticated {
		return nil, fmt.Errorf("%w: Kubernetes does not accept the token", ErrUnauthenticated)
	}
	return &review.Status.User, nil
}

// verify names the holder of a certificate as Kubernetes does.
func (g *Gate) verify(chain []*x509.Certificate) (*authenticationv1.UserInfo, error) {
	if g.clientCAFile == "" {
		return nil, fmt.Errorf("%w: this allocator has no client CA, so it takes tokens only", ErrUnauthenticated)
	}
	roots, err := cert.NewPool(g.clientCAFile)
	if err != nil {
		return nil, fmt.Errorf("reading the client CAs: %w", err)
	}
	options := x509.VerifyOptions{Roots: roots, Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}
	for _, intermediate := range chain[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	if _, err := chain[0].Verify(options); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrUnauthenticated, err)
	}
	subject := chain[0].Subject
	if subject.CommonName == "" {
		return nil, fmt.Errorf("%w: the client certificate has no common name to serve as the user's name", ErrUnauthenticated)
	}
	return &authenticationv1.UserInfo{Username: subject.CommonName, Groups: append([]string{"system:authenticated"}, subject.Organization...)}, nil
}

func (g *Gate) authorize(ctx context.Context, user *authenticationv1.UserInfo, namespace string) error {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Username, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Namespace: namespace, Verb: verb, Group: v1alpha1.SchemeGroupVersion.Group, Resource: "gameservers",
		},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = authorizationv1.ExtraValue(values)
	}
	if err := g.client.Create(ctx, review); err != nil {
		return fmt.Errorf("reviewing the caller's rights: %w", err)
	}
	if !review.Status.Allowed {
		return fmt.Errorf("%w: user %q cannot %s gameservers in namespace %q; bind the ClusterRole squadron-matchmaker there", ErrForbidden, user.Username, verb, namespace)
	}
	return nil
}
