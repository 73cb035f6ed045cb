package reach

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/intstr"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/portforward"
	"k8s.io/client-go/transport/spdy"
	"k8s.io/streaming/pkg/httpstream"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/squadron-dev/squadron/internal/allocator"
	"github.com/squadron-dev/squadron/internal/pod"
)

const loopback = "127.0.0.1"

// A route is where to connect, and whom to expect there.
type route struct {
	address string
	// serverName is empty if it is the address's host.
	serverName string
	isTunnel   bool
}

// find returns a route that lasts as long as the context.
func find(ctx context.Context, cluster Cluster, options Options) (route, error) {
	if options.Address != "" {
		if _, _, err := net.SplitHostPort(options.Address); err != nil {
			return route{}, fmt.Errorf("--allocator-address must be HOST:PORT: %w", err)
		}
		return route{address: options.Address}, nil
	}
	var service corev1.Service
	err := cluster.Client.Get(ctx, client.ObjectKey{Namespace: options.Namespace, Name: allocator.ServiceName}, &service)
	if apierrors.IsNotFound(err) || err == nil && len(service.Spec.Ports) == 0 {
		return route{}, fmt.Errorf("there is no Service %s with a port in namespace %s\nSay where Squadron is with --allocator-namespace, or --allocator-address", allocator.ServiceName, options.Namespace)
	} else if err != nil {
		return route{}, fmt.Errorf("finding the allocator: %w", err)
	}
	r := route{serverName: allocator.ServiceName + "." + options.Namespace + ".svc"}
	if service.Spec.Type == corev1.ServiceTypeExternalName {
		// The manager runs outside the cluster.
		r.address = net.JoinHostPort(service.Spec.ExternalName, fmt.Sprint(service.Spec.Ports[0].Port))
		return r, nil
	}
	manager, port, err := backend(ctx, cluster, &service)
	if err != nil {
		return route{}, err
	}
	// The API server's proxy would be simpler, but it drops the caller's credentials, and verifies no certificate.
	r.isTunnel = true
	if r.address, err = forward(ctx, cluster, manager, port); err != nil {
		return route{}, fmt.Errorf("forwarding a port to Pod %s: %w\nThis needs the right to create pods/portforward in %s. Without it, give --allocator-address", manager.Name, err, manager.Namespace)
	}
	return r, nil
}

// backend is a ready Pod behind the Service, and its port.
func backend(ctx context.Context, cluster Cluster, service *corev1.Service) (*corev1.Pod, int32, error) {
	var pods corev1.PodList
	if len(service.Spec.Selector) > 0 {
		if err := cluster.Client.List(ctx, &pods, client.InNamespace(service.Namespace), client.MatchingLabels(service.Spec.Selector)); err != nil {
			return nil, 0, fmt.Errorf("finding a manager: %w", err)
		}
	}
	target := service.Spec.Ports[0].TargetPort
	for i := range pods.Items {
		manager := &pods.Items[i]
		if manager.DeletionTimestamp != nil || !pod.IsReady(manager) {
			continue
		}
		if target.Type == intstr.Int {
			return manager, target.IntVal, nil
		}
		for _, container := range manager.Spec.Containers {
			if at := slices.IndexFunc(container.Ports, func(p corev1.ContainerPort) bool { return p.Name == target.StrVal }); at >= 0 {
				return manager, container.Ports[at].ContainerPort, nil
			}
		}
	}
	return nil, 0, fmt.Errorf("no manager is ready behind the Service %s\nLook at the Pods in namespace %s", service.Name, service.Namespace)
}

// forward does what "kubectl port-forward" does, on a free port of loopback.
func forward(ctx context.Context, cluster Cluster, to *corev1.Pod, port int32) (address string, err error) {
	dialer, err := dialerFor(cluster, to)
	if err != nil {
		return "", err
	}
	ready, ended := make(chan struct{}), make(chan error, 1)
	forwarder, err := portforward.NewOnAddressesForStreamingWithContext(ctx, dialer, []string{loopback}, []string{fmt.Sprint("0:", port)}, ready, io.Discard, io.Discard)
	if err != nil {
		return "", err
	}
	go func() { ended <- forwarder.ForwardPorts() }()
	select {
	case err := <-ended:
		return "", err
	case <-ctx.Done():
		return "", ctx.Err()
	case <-ready:
	}
	ports, err := forwarder.GetPorts()
	if err != nil {
		return "", err
	}
	return net.JoinHostPort(loopback, fmt.Sprint(ports[0].Local)), nil
}

// dialerFor speaks both of kubectl's protocols, since some proxies before an API server pass only one.
func dialerFor(cluster Cluster, to *corev1.Pod) (httpstream.Dialer, error) {
	core, err := corev1client.NewForConfig(cluster.Config)
	if err != nil {
		return nil, err
	}
	target := core.RESTClient().Post().Namespace(to.Namespace).Resource("pods").Name(to.Name).SubResource("portforward").URL()
	websocket, err := portforward.NewSPDYOverWebsocketDialerForStreaming(target, cluster.Config)
	if err != nil {
		return nil, err
	}
	carrier, upgrader, err := spdy.RoundTripperFor(cluster.Config)
	if err != nil {
		return nil, err
	}
	older := spdy.NewDialerForStreaming(upgrader, &http.Client{Transport: carrier}, http.MethodPost, target)
	return portforward.NewFallbackDialerForStreaming(websocket, older, func(err error) bool {
		return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
	}), nil
}
