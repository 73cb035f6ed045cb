package localcluster

import (
	"context"
	"fmt"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// kubelet runs the Pods of all simulated nodes.
type kubelet struct {
	waker
	client  client.Client
	nodes   *nodes
	runtime Runtime

	// mu guards only the map: the queue hands a Pod to one worker at a time.
	mu   sync.Mutex
	pods map[client.ObjectKey]*sandbox
}

func (k *kubelet) addTo(mgr manager.Manager) error {
	k.client = mgr.GetClient()
	return builder.ControllerManagedBy(mgr).Named("simulated-kubelet").For(&corev1.Pod{}).WatchesRawSource(&k.waker).Complete(k)
}

func (k *kubelet) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	if k.nodes.leavesAlone(req.Namespace) {
		return reconcile.Result{}, nil
	}
	pod := &corev1.Pod{}
	if err := k.client.Get(ctx, req.NamespacedName, pod); client.IgnoreNotFound(err) != nil {
		return reconcile.Result{}, err
	}
	box := k.sandboxOf(req.NamespacedName, pod)
	if box == nil || box.replacedVersion == pod.ResourceVersion {
		return reconcile.Result{}, nil
	}

	var err error
	if isTerminal(pod) {
		box.kill()
		if grace := pod.DeletionGracePeriodSeconds; grace != nil && *grace > 0 {
			err = k.client.Delete(ctx, pod, client.GracePeriodSeconds(0), client.Preconditions{UID: &pod.UID})
		}
		return reconcile.Result{}, ignoreStale(err)
	}

	before, version := pod.Status.DeepCopy(), pod.ResourceVersion
	box.sync(pod)
	box.report(pod)
	if !equality.Semantic.DeepEqual(before, &pod.Status) {
		if err = k.client.Status().Update(ctx, pod); err == nil && pod.ResourceVersion != version {
			box.replacedVersion = version
		}
	}
	return reconcile.Result{}, ignoreStale(err)
}

// sandboxOf returns the Pod's sandbox, or nil if it is not ours to run. It kills what remains of an
// earlier Pod of that name; a Pod that is gone has no UID.
func (k *kubelet) sandboxOf(key client.ObjectKey, pod *corev1.Pod) *sandbox {
	k.mu.Lock()
	defer k.mu.Unlock()
	if box := k.pods[key]; box != nil && box.uid != pod.UID {
		box.kill()
		delete(k.pods, key)
	}
	if k.pods[key] == nil && k.nodes.simulates(pod.Spec.NodeName) {
		k.pods[key] = newSandbox(pod, k.runtime, func() { k.wake(key) })
	}
	return k.pods[key]
}

func (k *kubelet) evict(key client.ObjectKey) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	box := k.pods[key]
	if box == nil {
		return fmt.Errorf("no node runs Pod %s", key)
	}
	box.evicted.Store(true)
	k.wake(key)
	return nil
}

func (k *kubelet) killAll() {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, box := range k.pods {
		box.kill()
	}
}

// waker is an event source through which a controller queues Pods for itself.
type waker struct {
	queue workqueue.TypedRateLimitingInterface[reconcile.Request]
}

func (w *waker) Start(_ context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	w.queue = queue
	return nil
}

func (w *waker) String() string { return "wake-ups" }

func (w *waker) wake(pod client.ObjectKey) {
	w.queue.Add(reconcile.Request{NamespacedName: pod})
}

// ignoreStale drops the errors of a write from a stale view: the event that refreshes it is on its way.
func ignoreStale(err error) error {
	if apierrors.IsConflict(err) {
		return nil
	}
	return client.IgnoreNotFound(err)
}

func isTerminal(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
