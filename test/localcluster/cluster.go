// Package localcluster runs a real etcd and kube-apiserver with simulated nodes, for the demo and
// for tests. There is no kube-controller-manager: nothing finishes the deletion of a namespace or
// computes a disruption budget, and garbage is collected only on request.
package localcluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

// Options configure a cluster. The zero value suits most tests.
type Options struct {
	// Nodes is how many nodes to register, named node-1, node-2 and so on. The default is 3.
	Nodes int
	// Runtime runs the containers. The default is a new Memory, which is then Cluster.Memory.
	Runtime Runtime
	// OneMachine says that players reach every node at Loopback. The nodes then have no external
	// address, and a host port that is taken on one is taken on all.
	OneMachine bool
	// CollectGarbage deletes the dependents of deleted Squads, sets and servers.
	CollectGarbage bool
	// APIServerFlags are further flags for kube-apiserver, by name.
	APIServerFlags map[string]string
}

// Cluster is a running control plane and its nodes.
type Cluster struct {
	// Config is an administrator's, with no client-side rate limit.
	Config *rest.Config
	// Client reads from the API server, not from a cache. It knows Squadron's kinds.
	Client client.WithWatch
	// Env is the control plane, on which tests can add users.
	Env *envtest.Environment
	// Memory steers the containers, unless Options.Runtime was set.
	Memory *Memory
	// Kubeconfig and KubectlPath are paths of files.
	Kubeconfig, KubectlPath string
	// Root is the project's folder.
	Root string

	dir   string
	nodes *nodes
}

// Start starts a cluster from the programs in KUBEBUILDER_ASSETS, with the project's CRDs and
// policies. The context bounds only the start; Stop ends the cluster.
func Start(ctx context.Context, options Options) (*Cluster, error) {
	assets := os.Getenv("KUBEBUILDER_ASSETS")
	for _, program := range []string{"etcd", "kube-apiserver", "kubectl"} {
		if _, err := os.Stat(filepath.Join(assets, program)); err != nil {
			return nil, fmt.Errorf("KUBEBUILDER_ASSETS=%q must name a folder that holds %s (hack/assets.sh prints one): %w", assets, program, err)
		}
	}
	root, err := projectRoot()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "squadron-cluster-")
	if err != nil {
		return nil, err
	}
	c := &Cluster{Root: root, dir: dir, Kubeconfig: filepath.Join(dir, "kubeconfig"), KubectlPath: filepath.Join(assets, "kubectl")}
	if options.Runtime == nil {
		c.Memory = &Memory{}
		options.Runtime = c.Memory
	}
	if processes, ok := options.Runtime.(*Processes); ok {
		processes.cluster = c
	}
	options.Nodes = cmp.Or(options.Nodes, 3)
	if err := c.start(ctx, options); err != nil {
		return nil, errors.Join(err, c.Stop())
	}
	return c, nil
}

func (c *Cluster) start(ctx context.Context, options Options) (err error) {
	c.Env = &envtest.Environment{
		CRDDirectoryPaths:     []string{filepath.Join(c.Root, "config", "crd", "bases")},
		ErrorIfCRDPathMissing: true,
		CRDInstallOptions:     envtest.CRDInstallOptions{MaxTime: time.Minute},
		// Otherwise a variable in the environment could point all this at a real cluster.
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  10 * time.Second,
	}
	// Otherwise an open watch holds up the API server's exit for a minute.
	flags := c.Env.ControlPlane.GetAPIServer().Configure().Set("shutdown-watch-termination-grace-period", "1s")
	for name, value := range options.APIServerFlags {
		flags.Set(name, value)
	}
	// Between two compactions, the rollouts of a large fleet write more than etcd's default of 2 GiB.
	c.Env.ControlPlane.Etcd = &envtest.Etcd{}
	c.Env.ControlPlane.Etcd.Configure().Set("quota-backend-bytes", fmt.Sprint(int64(8<<30)))
	if c.Config, err = c.Env.Start(); err != nil {
		return fmt.Errorf("starting the control plane: %w", err)
	}
	c.Config.QPS = -1
	if err := os.WriteFile(c.Kubeconfig, c.Env.KubeConfig, 0o600); err != nil {
		return err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	if c.Client, err = client.NewWithWatch(c.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	if _, err := c.Kubectl(ctx, "apply", "--kustomize", "config/policy"); err != nil {
		return err
	}
	return c.startNodes(ctx, options)
}

// Stop ends the containers, the nodes and the control plane, and removes their files.
func (c *Cluster) Stop() error {
	var err error
	if c.nodes != nil {
		err = c.nodes.stop()
	}
	// Now and then the API server is slow to exit, and envtest kills it. It holds nothing worth the wait.
	return errors.Join(err, utilerrors.FilterOut(c.Env.Stop(), func(err error) bool {
		return strings.HasPrefix(err.Error(), "timeout waiting for process")
	}), os.RemoveAll(c.dir))
}

// ClientCAFile names the CA of the cluster's client certificates, such as the kubeconfig's.
func (c *Cluster) ClientCAFile() string {
	return c.Env.ControlPlane.GetAPIServer().Configure().Get("client-ca-file").Get(nil)[0]
}

// Environ is this process's environment, changed so that Kubernetes clients use this cluster.
func (c *Cluster) Environ() []string {
	return append(os.Environ(), "KUBECONFIG="+c.Kubeconfig, "KUBECACHEDIR="+filepath.Join(c.dir, "cache"), "KUBERC=off")
}

// Kubectl runs kubectl in the project's folder and returns its standard output. An error includes
// what kubectl said about it.
func (c *Cluster) Kubectl(ctx context.Context, args ...string) (string, error) {
	return c.KubectlWithInput(ctx, "", args...)
}

// KubectlWithInput is Kubectl with text on the standard input, as for "apply -f -".
func (c *Cluster) KubectlWithInput(ctx context.Context, input string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.KubectlPath, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = c.Root, c.Environ(), strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("kubectl %s: %w: %s", strings.Join(args, " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(out), err
}

func projectRoot() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "config", "crd", "bases")); err == nil {
			return dir, nil
		}
	}
	return "", errors.New("found no config/crd/bases: run this inside the Squadron repository")
}
