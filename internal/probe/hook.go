// Package probe asks a server's hooks about its gates, and turns their answers into conditions. It
// has no Kubernetes client: whoever holds a Session reads the server and writes its status.
package probe

import (
	"cmp"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unique"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/squadron-dev/squadron/api/v1alpha1"
)

const (
	defaultTimeoutSeconds = 15
	defaultPeriodSeconds  = 5
	defaultServicePort    = 8000
)

// Hook is an entry of a WebhookConfiguration, with its defaults applied. It is never changed, so
// servers share it.
type Hook struct {
	settings
	id    hookID
	roots *x509.CertPool
	// podPort is the port of a loopback URL, which means the server's own Pod. Otherwise it is 0.
	podPort int32
	// fault says why the hook cannot be called, if it cannot.
	fault string
}

// hookID is equal for hooks with equal settings. An edited hook is therefore a new one, and starts
// afresh, while the others of its configuration carry on.
type hookID = unique.Handle[settings]

type settings struct {
	destination
	name   string
	kind   string
	period time.Duration
	once   bool
}

type destination struct {
	url      string
	caBundle string
	timeout  time.Duration
}

// Config is what a server's annotation leads to.
type Config struct {
	hooks []*Hook
	fault string
}

// Missing stands for a WebhookConfiguration that does not exist.
func Missing(name string) Config {
	return Config{fault: fmt.Sprintf("WebhookConfiguration %.253q does not exist", name)}
}

// Resolve prepares a configuration's hooks. One that cannot be called is kept, so that it is reported
// and, if it is a constraint hook, holds the deletable hooks back.
func Resolve(entries []v1alpha1.Configurations) Config {
	var config Config
	for _, entry := range entries {
		hook := &Hook{settings: settings{
			name:   ptr.Deref(entry.Name, ""),
			kind:   ptr.Deref(entry.Type, ""),
			period: seconds(entry.PeriodSeconds, defaultPeriodSeconds),
			once:   entry.RequestPolicy == v1alpha1.RequestPolicyOnce,
		}}
		hook.timeout = seconds(entry.TimeoutSeconds, defaultTimeoutSeconds)
		if err := hook.locate(entry.ClientConfig); err != nil {
			hook.fault = err.Error()
		}
		hook.id = unique.Make(hook.settings)
		if !config.has(hook.id) {
			config.hooks = append(config.hooks, hook)
		}
	}
	return config
}

// HasLoopback reports whether a hook is in the server's own Pod. A sidecar, if there is one, then runs
// all of the hooks: they wait for each other and share ProbeFailure, so they need one runner.
func (c Config) HasLoopback() bool {
	return slices.ContainsFunc(c.hooks, func(h *Hook) bool { return h.podPort != 0 })
}

func (c Config) has(id hookID) bool {
	return slices.ContainsFunc(c.hooks, func(h *Hook) bool { return h.id == id })
}

func seconds(given *int32, fallback int32) time.Duration {
	return time.Duration(cmp.Or(max(ptr.Deref(given, 0), 0), fallback)) * time.Second
}

// locate works out where the hook is. Its errors show on servers, so they never quote the URL, which
// may hold a secret.
func (h *Hook) locate(config admissionv1.WebhookClientConfig) error {
	target, err := urlOf(config)
	if err != nil {
		return err
	}
	port, err := portOf(target)
	if err != nil {
		return err
	}
	host := target.Hostname()
	if addr, err := netip.ParseAddr(host); addr.IsLoopback() || strings.EqualFold(strings.TrimSuffix(host, "."), "localhost") {
		h.podPort = port
	} else if err == nil {
		if err := checkAddress(addr, false); err != nil {
			return err
		}
	}
	if len(config.CABundle) > 0 {
		h.roots = x509.NewCertPool()
		if !h.roots.AppendCertsFromPEM(config.CABundle) {
			return errors.New("caBundle holds no PEM certificate")
		}
	}
	h.url, h.caBundle = target.String(), string(config.CABundle)
	return nil
}

func urlOf(config admissionv1.WebhookClientConfig) (*url.URL, error) {
	switch {
	case (config.URL == nil) == (config.Service == nil):
		return nil, errors.New("clientConfig needs exactly one of url and service")
	case config.Service != nil:
		return serviceURL(config.Service, len(config.CABundle) > 0)
	}
	target, err := url.Parse(*config.URL)
	if err == nil {
		// Each call parses the printed form, and Go prints some hosts in one that it cannot parse.
		target, err = url.Parse(target.String())
	}
	if err != nil || target.Hostname() == "" || (target.Scheme != "http" && target.Scheme != "https") {
		return nil, errors.New("url is not a valid http or https URL")
	}
	return target, nil
}

func serviceURL(service *admissionv1.ServiceReference, secure bool) (*url.URL, error) {
	namespace := cmp.Or(service.Namespace, "default")
	if len(validation.IsDNS1123Label(service.Name)) > 0 || len(validation.IsDNS1123Label(namespace)) > 0 {
		return nil, errors.New("service.name and service.namespace must be DNS labels")
	}
	port := strconv.Itoa(int(ptr.Deref(service.Port, defaultServicePort)))
	target := &url.URL{
		Scheme: "http",
		Host:   net.JoinHostPort(service.Name+"."+namespace+".svc", port),
		Path:   ptr.Deref(service.Path, ""),
	}
	if secure {
		target.Scheme = "https"
	}
	return target, nil
}

func portOf(target *url.URL) (int32, error) {
	fallback := "80"
	if target.Scheme == "https" {
		fallback = "443"
	}
	port, err := strconv.ParseUint(cmp.Or(target.Port(), fallback), 10, 16)
	if err != nil || port == 0 {
		return 0, errors.New("the port must be from 1 to 65535")
	}
	return int32(port), nil
}

func (h *Hook) condition() v1alpha1.GameServerConditionType {
	return v1alpha1.GameServerConditionType(h.name)
}
