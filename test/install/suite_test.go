package install_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/squadron-dev/squadron/internal/manager"
	"github.com/squadron-dev/squadron/test/rig"
)

const (
	config = "../../config"
	chart  = config + "/chart"
	home   = rig.Home
)

func TestInstall(t *testing.T) {
	t.Setenv("PATH", os.Getenv("KUBEBUILDER_ASSETS")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("KUBECONFIG", os.DevNull)
	t.Setenv("KUBECACHEDIR", t.TempDir())
	rig.Run(t, "Install", time.Second)
}

// needHelm keeps Helm optional for "make test", but not in CI.
func needHelm() {
	if _, err := exec.LookPath("helm"); err != nil && os.Getenv("CI") == "" {
		Skip("helm is not installed")
	}
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	return rig.Must(value, err)
}

func run(program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", cmd, err, &stderr)
	}
	return string(out), err
}

func render(chart string, flags ...string) (string, error) {
	return run("helm", append([]string{"template", "squadron", chart, "--namespace", home, "--kube-version", manager.MinKubernetes}, flags...)...)
}

// objects are keyed by "Kind/name".
type objects map[string]*unstructured.Unstructured

func parse(text string) objects {
	GinkgoHelper()
	all := objects{}
	for decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		object := &unstructured.Unstructured{}
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return all
		}
		Expect(err).NotTo(HaveOccurred())
		all[object.GetKind()+"/"+object.GetName()] = object
	}
}

func as[T any](object *unstructured.Unstructured) *T {
	GinkgoHelper()
	typed := new(T)
	Expect(runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(object.Object, typed, true)).To(Succeed())
	return typed
}

func copyOf(dir string) string {
	GinkgoHelper()
	copied := filepath.Join(GinkgoT().TempDir(), filepath.Base(dir))
	Expect(os.CopyFS(copied, os.DirFS(dir))).To(Succeed())
	return copied
}
