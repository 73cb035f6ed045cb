// Package kube gives the manager's parts their ways to read and write the cluster.
package kube

import (
	"context"
	"fmt"

	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/index"
)

// API holds them all. View and Writer are for what happens once for each server, and Client for the rest.
type API struct {
	// Client reads from the cache.
	Client client.Client
	// Live reads past the cache.
	Live   client.Reader
	View   *index.View
	Writer *Writer
}

// NewManager returns a manager that runs nothing yet, and its API.
func NewManager(ctx context.Context, config *rest.Config, options ctrl.Options) (ctrl.Manager, API, error) {
	options.Cache.NewInformer = pagedInformers(options.Cache.DefaultTransform)
	view := index.NewView(&options.Cache)
	mgr, err := ctrl.NewManager(config, options)
	if err == nil {
		err = view.Watch(ctx, mgr.GetCache())
	}
	if err != nil {
		return nil, API{}, fmt.Errorf("connecting to the cluster (are the CRDs installed?): %w", err)
	}
	writer, err := newWriter(mgr)
	return mgr, API{Client: mgr.GetClient(), Live: mgr.GetAPIReader(), View: view, Writer: writer}, err
}
