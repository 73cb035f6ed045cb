package localcluster

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// tokenLife is long, since no kubelet renews a token here.
const tokenLife = 365 * 24 * time.Hour

var portFlag = regexp.MustCompile(`^--[a-z-]+-port=`)

// ConfigOf has a token of the Pod's account that is bound to the Pod, as a kubelet would mount.
func (c *Cluster) ConfigOf(ctx context.Context, pod *corev1.Pod) (*rest.Config, error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Spec.ServiceAccountName}}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		ExpirationSeconds: new(int64(tokenLife.Seconds())),
		BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID},
	}}
	if err := c.Client.SubResource("token").Create(ctx, account, request); err != nil {
		return nil, fmt.Errorf("requesting a token for Pod %s: %w", pod.Name, err)
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = request.Status.Token
	return config, nil
}

// startSidecar runs the sidecar with its Pod's token, and then its postStart hook.
func (p *Processes) startSidecar(pod *corev1.Pod, spec *corev1.Container, changed func()) (Task, error) {
	kubeconfig, err := p.cluster.writeKubeconfigOf(pod)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(p.Sidecar, append([]string{"--kubeconfig=" + kubeconfig}, spec.Args...)...)
	if cmd.Env, err = p.sdkEnviron(pod); err != nil {
		return nil, err
	}
	// A flag would outrank the ports in the environment.
	cmd.Args = slices.DeleteFunc(cmd.Args, func(arg string) bool { return portFlag.MatchString(arg) })

	// The hook must not outlast the sidecar, or it could outlast the cluster.
	alive, ended := context.WithCancel(context.Background())
	process, err := p.launch(pod, cmd, func() { ended(); changed() })
	if err != nil {
		ended()
		return nil, err
	}
	hook := exec.CommandContext(alive, p.Sidecar, "wait")
	hook.Env = cmd.Env
	t := &hookedTask{Task: process}
	go func() {
		if hook.Run() != nil {
			process.Kill()
		}
		t.hookEnded.Store(true)
		changed()
	}()
	return t, nil
}

// sdkEnviron gives a Pod's SDK ports. Without hostNetwork every Pod asks for the same ones, and on this
// machine gets free ones in their place.
func (p *Processes) sdkEnviron(pod *corev1.Pod) (environ []string, err error) {
	if known, ok := p.sdkPorts.Load(pod.UID); ok {
		return known.([]string), nil
	}
	for _, variable := range pod.Spec.Containers[0].Env {
		if !strings.Contains(variable.Name, "_SDK_") || !strings.HasSuffix(variable.Name, "_PORT") {
			continue
		}
		if !pod.Spec.HostNetwork {
			address, err := FreeAddress()
			if err != nil {
				return nil, err
			}
			variable.Value = strings.TrimPrefix(address, Loopback+":")
		}
		environ = append(environ, variable.Name+"="+variable.Value)
	}
	p.sdkPorts.Store(pod.UID, environ)
	return environ, nil
}

func (c *Cluster) writeKubeconfigOf(pod *corev1.Pod) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	config, err := c.ConfigOf(ctx, pod)
	if err != nil {
		return "", err
	}
	return c.WriteKubeconfig(string(pod.UID), config.BearerToken)
}

// WriteKubeconfig returns the path of a new kubeconfig that presents the token. It goes with the cluster.
func (c *Cluster) WriteKubeconfig(name, token string) (string, error) {
	path := filepath.Join(c.dir, name+".kubeconfig")
	return path, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: c.Config.Host, CertificateAuthorityData: c.Config.CAData}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: "local", AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

// hookedTask is being created until its hook has ended.
type hookedTask struct {
	Task
	hookEnded atomic.Bool
}

func (t *hookedTask) State() TaskState {
	state := t.Task.State()
	state.Creating = !state.Exited && !t.hookEnded.Load()
	return state
}
