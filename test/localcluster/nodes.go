package localcluster

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/config"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
)

// Loopback is every Pod's IP and every node's internal address, so whatever dials a Pod stays on
// this machine. macOS has no other loopback address.
const Loopback = "127.0.0.1"

// nodes is the part of the cluster that is simulated.
type nodes struct {
	oneMachine bool
	added      atomic.Int32
	simulated  sync.Map // names of nodes
	leftAlone  sync.Map // names of namespaces
	kubelet    *kubelet
	stop       func() error
}

func (n *nodes) simulates(node string) bool {
	_, ok := n.simulated.Load(node)
	return ok
}

func (n *nodes) leavesAlone(namespace string) bool {
	_, ok := n.leftAlone.Load(namespace)
	return ok
}

func (c *Cluster) startNodes(ctx context.Context, options Options) error {
	n := &nodes{oneMachine: options.OneMachine, stop: func() error { return nil }}
	n.kubelet = &kubelet{nodes: n, runtime: options.Runtime, pods: map[client.ObjectKey]*sandbox{}}
	c.nodes = n
	for i := range options.Nodes {
		if err := c.AddNode(ctx, fmt.Sprintf("node-%d", i+1)); err != nil {
			return err
		}
	}

	mgr, err := manager.New(c.Config, manager.Options{
		Scheme:     c.Client.Scheme(),
		Logger:     logr.Discard(),
		Metrics:    metricsserver.Options{BindAddress: "0"},
		Cache:      cache.Options{DefaultTransform: cache.TransformStripManagedFields()},
		Controller: config.Controller{SkipNameValidation: new(true), MaxConcurrentReconciles: 8},
	})
	if err != nil {
		return err
	}
	err = errors.Join(addScheduler(mgr, n), n.kubelet.addTo(mgr))
	if options.CollectGarbage {
		err = errors.Join(err, addCollector(ctx, mgr))
	}
	if err != nil {
		return fmt.Errorf("setting up the nodes: %w", err)
	}

	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan error, 1)
	go func() { done <- mgr.Start(running) }()
	n.stop = sync.OnceValue(func() error {
		cancel()
		defer n.kubelet.killAll()
		return <-done
	})
	return nil
}

// AddNode registers one more ready node. Nodes take turns in zone-a, zone-b and zone-c, and unless
// Options.OneMachine is set each has an external address from a range reserved for documentation.
func (c *Cluster) AddNode(ctx context.Context, name string) error {
	number := c.nodes.added.Add(1)
	now := metav1.Now()
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			corev1.LabelHostname:     name,
			corev1.LabelOSStable:     "linux",
			corev1.LabelTopologyZone: fmt.Sprintf("zone-%c", 'a'+(number-1)%3),
		}},
		Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{
				Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady",
				LastHeartbeatTime: now, LastTransitionTime: now,
			}},
			Addresses: []corev1.NodeAddress{
				{Type: corev1.NodeInternalIP, Address: Loopback},
				{Type: corev1.NodeHostName, Address: name},
			},
			NodeInfo: corev1.NodeSystemInfo{KubeletVersion: "simulated"},
		},
	}
	if !c.nodes.oneMachine {
		node.Status.Addresses = append(node.Status.Addresses,
			corev1.NodeAddress{Type: corev1.NodeExternalIP, Address: fmt.Sprintf("203.0.113.%d", number%256)})
	}
	c.nodes.simulated.Store(name, true)
	if err := c.Client.Create(ctx, node); err != nil {
		return fmt.Errorf("registering node %s: %w", name, err)
	}
	// Admission taints each new node as not ready, and no controller is here to lift that.
	node.Spec.Taints = nil
	return c.Client.Update(ctx, node)
}

// LeaveAlone makes the scheduler and the kubelets ignore a namespace, so that a test can write its
// Pods' status by hand.
func (c *Cluster) LeaveAlone(namespace string) {
	c.nodes.leftAlone.Store(namespace, true)
}

// Evict fails a Pod as a kubelet does under memory pressure. The Pod object stays.
func (c *Cluster) Evict(pod client.ObjectKey) error {
	return c.nodes.kubelet.evict(pod)
}
