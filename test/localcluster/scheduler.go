package localcluster

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// scheduler binds each Pod to the emptiest node that fits. It ignores affinity, spread and resources.
type scheduler struct {
	waker
	client client.Client
	nodes  *nodes

	// The books run ahead of the cache, which does not show a binding at once.
	mu      sync.Mutex
	placed  map[client.ObjectKey]placement
	load    map[string]int
	taken   map[hostPort]int
	waiting map[client.ObjectKey]bool
	// known are the nodes, by name. A change to one empties it.
	known []corev1.Node
}

type placement struct {
	uid   types.UID
	node  string
	ports []hostPort
}

type hostPort struct {
	node     string
	protocol corev1.Protocol
	port     int32
}

func addScheduler(mgr manager.Manager, n *nodes) error {
	s := &scheduler{
		client: mgr.GetClient(), nodes: n,
		placed: map[client.ObjectKey]placement{}, load: map[string]int{},
		taken: map[hostPort]int{}, waiting: map[client.ObjectKey]bool{},
	}
	nodeChanged := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []reconcile.Request {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.known = nil
		s.retryWaiting()
		return nil
	})
	return builder.ControllerManagedBy(mgr).Named("simulated-scheduler").
		For(&corev1.Pod{}).Watches(&corev1.Node{}, nodeChanged).WatchesRawSource(&s.waker).Complete(s)
}

func (s *scheduler) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if s.nodes.leavesAlone(req.Namespace) {
		return reconcile.Result{}, nil
	}
	pod := &corev1.Pod{}
	if err := s.client.Get(ctx, req.NamespacedName, pod); apierrors.IsNotFound(err) || isTerminal(pod) {
		s.release(req.NamespacedName, "")
		return reconcile.Result{}, nil
	} else if err != nil {
		return reconcile.Result{}, err
	}
	s.release(req.NamespacedName, pod.UID)

	node, obstacles, err := s.place(ctx, pod)
	switch {
	case node != "":
		binding := &corev1.Binding{Target: corev1.ObjectReference{Kind: "Node", Name: node}}
		binding.Name, binding.UID = pod.Name, pod.UID
		if err = s.client.SubResource("binding").Create(ctx, pod, binding); err != nil {
			s.release(req.NamespacedName, "")
		}
	case obstacles != "" && setCondition(pod, corev1.PodScheduled, false, corev1.PodReasonUnschedulable, obstacles):
		err = s.client.Status().Update(ctx, pod)
	}
	return reconcile.Result{}, ignoreStale(err)
}

// place books a node for the Pod, or says what is in the way. It returns neither if there is nothing to do.
func (s *scheduler) place(ctx context.Context, pod *corev1.Pod) (node, obstacles string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	key := client.ObjectKeyFromObject(pod)
	if _, ok := s.placed[key]; ok || len(pod.Spec.SchedulingGates) > 0 {
		return "", "", nil
	}
	if pod.Spec.NodeName != "" {
		s.book(pod, pod.Spec.NodeName)
		return "", "", nil
	}

	// Listed under the lock, so that a node's change is either seen here or finds the Pod waiting.
	if s.known == nil {
		var list corev1.NodeList
		if err := s.client.List(ctx, &list, client.UnsafeDisableDeepCopy); err != nil {
			return "", "", err
		}
		s.known = slices.SortedFunc(slices.Values(list.Items), func(a, b corev1.Node) int { return cmp.Compare(a.Name, b.Name) })
	}
	refused, least := map[string]int{}, math.MaxInt
	for i := range s.known {
		candidate := &s.known[i]
		if s.load[candidate.Name] >= least {
			continue
		}
		if why := s.obstacle(pod, candidate); why != "" {
			refused[why]++
		} else {
			node, least = candidate.Name, s.load[candidate.Name]
		}
	}
	if node == "" {
		s.waiting[key] = true
		obstacles = fmt.Sprintf("0/%d nodes are available:", len(s.known))
		for _, why := range slices.Sorted(maps.Keys(refused)) {
			obstacles += fmt.Sprintf(" %d node(s) %s.", refused[why], why)
		}
		return "", obstacles, nil
	}
	s.book(pod, node)
	return node, "", nil
}

func (s *scheduler) obstacle(pod *corev1.Pod, node *corev1.Node) string {
	repels := func(taint corev1.Taint) bool {
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !slices.ContainsFunc(pod.Spec.Tolerations,
			func(t corev1.Toleration) bool { return t.ToleratesTaint(logr.Discard(), &taint, false) })
	}
	switch {
	case node.Spec.Unschedulable || !s.nodes.simulates(node.Name):
		return "were unschedulable"
	case slices.ContainsFunc(node.Spec.Taints, repels):
		return "had an untolerated taint"
	case !labels.SelectorFromSet(pod.Spec.NodeSelector).Matches(labels.Set(node.Labels)):
		return "didn't match Pod's node affinity/selector"
	case slices.ContainsFunc(s.hostPorts(pod, node.Name), func(p hostPort) bool { return s.taken[p] > 0 }):
		return "didn't have free ports for the requested pod ports"
	default:
		return ""
	}
}

func (s *scheduler) hostPorts(pod *corev1.Pod, node string) (ports []hostPort) {
	if s.nodes.oneMachine {
		node = ""
	}
	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, port := range container.Ports {
			if port.HostPort != 0 {
				ports = append(ports, hostPort{node, port.Protocol, port.HostPort})
			}
		}
	}
	return ports
}

func (s *scheduler) book(pod *corev1.Pod, node string) {
	p := placement{pod.UID, node, s.hostPorts(pod, node)}
	s.placed[client.ObjectKeyFromObject(pod)] = p
	s.load[node]++
	for _, port := range p.ports {
		s.taken[port]++
	}
}

// release frees what a Pod of this name holds, unless it is the one to keep.
func (s *scheduler) release(key client.ObjectKey, keep types.UID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p, ok := s.placed[key]
	if !ok || p.uid == keep {
		return
	}
	delete(s.placed, key)
	s.load[p.node]--
	for _, port := range p.ports {
		s.taken[port]--
	}
	s.retryWaiting()
}

func (s *scheduler) retryWaiting() {
	for key := range s.waiting {
		s.wake(key)
	}
	clear(s.waiting)
}
