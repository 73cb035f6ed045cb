package importer

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
	"github.com/squadron-dev/squadron/internal/pod"
)

const (
	defaultCapacity  = 1000
	agonesAccount    = "agones-sdk"
	safeToEvictLabel = "agones.dev/safe-to-evict"
)

type serverSpec struct {
	Container  string          `json:"container"`
	Ports      []port          `json:"ports"`
	Health     v1alpha1.Health `json:"health"`
	Scheduling string          `json:"scheduling"`
	SDKServer  struct {
		LogLevel string `json:"logLevel"`
		GRPCPort int32  `json:"grpcPort"`
		HTTPPort int32  `json:"httpPort"`
	} `json:"sdkServer"`
	Counters map[string]struct {
		Count    int64  `json:"count"`
		Capacity *int64 `json:"capacity"`
	} `json:"counters"`
	Lists map[string]struct {
		Values   []string `json:"values"`
		Capacity *int64   `json:"capacity"`
	} `json:"lists"`
	Players  *v1alpha1.Players `json:"players"`
	Eviction struct {
		Safe string `json:"safe"`
	} `json:"eviction"`
	Template corev1.PodTemplateSpec `json:"template"`
}

func (c *conversion) server(in *manifest[serverSpec]) *v1alpha1.GameServer {
	out := &v1alpha1.GameServer{TypeMeta: typeOf(v1alpha1.GameServerKind), ObjectMeta: c.identity(in.Metadata), Spec: c.serverSpec("spec", &in.Spec)}
	out.Spec.Scheduling = c.scheduling(in.Spec.Scheduling)
	return out
}

func (c *conversion) serverSpec(field string, in *serverSpec) v1alpha1.GameServerSpec {
	out := v1alpha1.GameServerSpec{
		Container: c.container(field, in), Ports: c.ports(field+".ports", in.Ports),
		// Every game of Agones' calls Ready, and pings unless that is turned off.
		ReadinessGates: []string{v1alpha1.SDKReadyGate}, Health: &in.Health,
		Counters: map[string]v1alpha1.Counter{}, Lists: map[string]v1alpha1.List{}, Players: in.Players,
		Template: in.Template,
	}
	if sdk := (v1alpha1.SDKServer{LogLevel: in.SDKServer.LogLevel, GRPCPort: in.SDKServer.GRPCPort, HTTPPort: in.SDKServer.HTTPPort}); sdk != (v1alpha1.SDKServer{}) {
		out.SDKServer = &sdk
	}
	for name, counter := range in.Counters {
		out.Counters[name] = v1alpha1.Counter{Count: counter.Count, Capacity: ptr.Deref(counter.Capacity, defaultCapacity)}
	}
	for name, list := range in.Lists {
		out.Lists[name] = v1alpha1.List{Values: list.Values, Capacity: ptr.Deref(list.Capacity, defaultCapacity)}
	}
	if in.Players != nil && in.Players.InitialCapacity > v1alpha1.MaxListCapacity {
		c.fail(field+".players.initialCapacity", "Squadron tracks at most %d players on a server", v1alpha1.MaxListCapacity)
	}
	out.Template.Spec.RestartPolicy = cmp.Or(in.Template.Spec.RestartPolicy, corev1.RestartPolicyNever)
	out.EvictionPolicy = c.eviction(field+".eviction.safe", in.Eviction.Safe, &out.Template.ObjectMeta)
	c.account(field+".template.spec.serviceAccountName", &out.Template.Spec)
	c.system(field+".template.spec", &out.Template.Spec)
	c.relabel(field+".template.spec", &out.Template)
	return out
}

// container is empty for a Pod with just one, where Agones ignores the field.
func (c *conversion) container(field string, in *serverSpec) string {
	containers := in.Template.Spec.Containers
	switch {
	case len(containers) == 0:
		c.fail(field+".template.spec.containers", "there is none")
	case len(containers) == 1:
		return ""
	case !slices.ContainsFunc(containers, func(one corev1.Container) bool { return one.Name == in.Container }):
		c.fail(field+".container", "it must name the game's container among the %d, and %q does not", len(containers), in.Container)
	}
	return in.Container
}

// eviction follows Agones, in which a label or an annotation on the Pod outranks the field.
func (c *conversion) eviction(field, safe string, meta *metav1.ObjectMeta) v1alpha1.EvictionPolicy {
	if !slices.Contains([]string{"", "Never", "OnUpgrade", "Always"}, safe) {
		c.fail(field, "%q is none of Never, OnUpgrade and Always", safe)
	}
	if meta.Annotations[pod.SafeToEvictAnnotation] == "true" {
		safe = "Always"
	}
	drainable := safe == "Always" || safe == "OnUpgrade"
	if label, ok := meta.Labels[safeToEvictLabel]; ok {
		drainable = label != "false"
		// Where Agones is still installed, its budget would select the Pod too, and no eviction could succeed.
		delete(meta.Labels, safeToEvictLabel)
	}
	if !drainable {
		return ""
	}
	if _, chosen := meta.Annotations[pod.SafeToEvictAnnotation]; !chosen && safe != "Always" {
		metav1.SetMetaDataAnnotation(meta, pod.SafeToEvictAnnotation, "false")
	}
	return v1alpha1.EvictionAllow
}

func (c *conversion) account(field string, spec *corev1.PodSpec) {
	switch name := cmp.Or(spec.ServiceAccountName, spec.DeprecatedServiceAccount); name {
	case "", v1alpha1.SDKAccount:
	case agonesAccount:
		spec.ServiceAccountName, spec.DeprecatedServiceAccount = "", ""
		c.note(field, "%s gives way to %s, whose token only the sidecar gets; copy any imagePullSecrets to that account", name, v1alpha1.SDKAccount)
	default:
		c.note(field, "%s is kept, and needs the sidecar's rights: bind the ClusterRole %s to it", name, v1alpha1.SDKAccount)
	}
}

func (c *conversion) system(field string, spec *corev1.PodSpec) {
	if spec.OS != nil && spec.OS.Name == corev1.Windows || spec.NodeSelector[corev1.LabelOSStable] == string(corev1.Windows) {
		c.note(field, "the sidecar does not run on Windows, so this server cannot start; set sdkServer.disabled, and use gate probes in place of the SDK")
	}
}
