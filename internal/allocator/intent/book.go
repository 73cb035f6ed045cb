// Package intent lets one idempotency key take one server, whichever managers it is sent to.
//
// A key has one record, a Lease named for it. Before a manager writes the key into a server's
// allocation, it points the record at that server and the version that the write is conditional on.
// The server then tells all: it holds the key; or it has moved on without it, so that the write can
// never land and the record is void; or it is still at that version, and the write is pending. Only a
// void record is pointed elsewhere by another, or deleted. A manager may therefore die at any step.
package intent

import (
	"context"
	"fmt"
	"strings"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/inflight"
)

// +kubebuilder:rbac:groups=carrier.ocgi.dev,resources=gameservers,verbs=get;patch

const (
	namePrefix = "squadron-key-"
	role       = "idempotency-key"

	namespaceAnnotation = v1alpha1.KeyPrefix + "server-namespace"
	nameAnnotation      = v1alpha1.KeyPrefix + "server-name"
	versionAnnotation   = v1alpha1.KeyPrefix + "server-version"

	// grace is how long a pending write is given before it is ruled out.
	grace = time.Second
)

// Book holds the records.
type Book struct {
	Client client.Client
	// Live reads past the cache.
	Live client.Reader
	// Namespace is where the records are kept.
	Namespace string
}

// A Record is one version of a key's record, which was void or absent when it was read.
type Record struct{ lease coordinationv1.Lease }

func (r *Record) key() string { return strings.TrimPrefix(r.lease.Name, namePrefix) }

func (r *Record) target() (server client.ObjectKey, version string) {
	notes := r.lease.Annotations
	return client.ObjectKey{Namespace: notes[namespaceAnnotation], Name: notes[nameAnnotation]}, notes[versionAnnotation]
}

// Recall returns the server that holds the digest of a key or, if none does, the record to pin.
func (b *Book) Recall(ctx context.Context, key string) (*v1alpha1.GameServer, *Record, error) {
	record, name := &Record{}, client.ObjectKey{Namespace: b.Namespace, Name: namePrefix + key}
	if err := b.Live.Get(ctx, name, &record.lease); apierrors.IsNotFound(err) {
		record.lease.ObjectMeta = metav1.ObjectMeta{Namespace: name.Namespace, Name: name.Name, Labels: map[string]string{v1alpha1.RoleLabel: role}}
		return nil, record, nil
	} else if err != nil {
		return nil, nil, fmt.Errorf("reading the record of the idempotency key: %w", err)
	}
	server, err := b.settle(ctx, record)
	return server, record, err
}

// Pin points a record at a version of a server. The caller must have no write in doubt under the
// record. An error that is inflight.Stale means that another request with the key was quicker.
func (b *Book) Pin(ctx context.Context, record *Record, server *v1alpha1.GameServer) (err error) {
	if key, version := record.target(); key == client.ObjectKeyFromObject(server) && version == server.ResourceVersion {
		return nil
	}
	record.lease.Annotations = map[string]string{
		namespaceAnnotation: server.Namespace, nameAnnotation: server.Name, versionAnnotation: server.ResourceVersion,
	}
	if record.lease.ResourceVersion == "" {
		err = b.Client.Create(ctx, &record.lease)
	} else {
		err = b.Client.Update(ctx, &record.lease)
	}
	if err != nil {
		return fmt.Errorf("recording the idempotency key: %w", err)
	}
	return nil
}

// settle returns the server that holds a record's key, or nil once the record is surely void.
func (b *Book) settle(ctx context.Context, record *Record) (*v1alpha1.GameServer, error) {
	key, version := record.target()
	for since, pause := time.Now(), 5*time.Millisecond; ; pause = min(2*pause, grace/8) {
		server := &v1alpha1.GameServer{}
		switch err := b.Live.Get(ctx, key, server); {
		case client.IgnoreNotFound(err) != nil:
			return nil, fmt.Errorf("reading the server of the idempotency key: %w", err)
		case server.HoldsKey(record.key()):
			return server, nil
		case server.ResourceVersion != version: // one that is gone has none
			return nil, nil
		case time.Since(since) < grace:
			time.Sleep(pause)
			continue
		}
		// The writer has died or stalled. Any change to the server makes its write fail.
		fenced := server.DeepCopy()
		metav1.SetMetaDataAnnotation(&fenced.ObjectMeta, v1alpha1.FenceAnnotation, version)
		if err := b.Client.Patch(ctx, fenced, inflight.From(server)); inflight.IgnoreStale(err) != nil {
			return nil, fmt.Errorf("ruling out a stalled allocation: %w", err)
		}
	}
}
