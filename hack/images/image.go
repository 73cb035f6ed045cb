package main

import (
	"archive/tar"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// user is numeric, or the kubelet could not tell that it is not root. The Dockerfile has the same one.
const user = "65532:65532"

type naming struct{ registry, tag string }

// A variant is one tag of a program's image.
type variant struct {
	tag name.Tag
	env []string
}

// variants gives the example game a tag for each build, so that there is something to roll out.
func (n naming) variants(program string) ([]variant, error) {
	envs := map[string][]string{n.tag: nil}
	if program == "example-game" {
		envs = map[string][]string{"v1": {"GAME_BUILD=v1"}, "v2": {"GAME_BUILD=v2"}, "broken": {"GAME_BUILD=broken"}}
	}
	var variants []variant
	for _, text := range slices.Sorted(maps.Keys(envs)) {
		full := fmt.Sprintf("%s/squadron-%s:%s", n.registry, program, text)
		tag, err := name.NewTag(full)
		// NewTag passes names that container runtimes refuse. This is their parser.
		_, refusal := reference.Parse(full)
		if err := cmp.Or(refusal, err); err != nil {
			return nil, fmt.Errorf("naming the image %q: %w", full, err)
		}
		variants = append(variants, variant{tag, envs[text]})
	}
	return variants, nil
}

// assemble makes images that hold the program and nothing else. They carry no time, so the same
// program gives the same digest.
func assemble(path, arch string, variants []variant) (map[name.Tag]v1.Image, error) {
	layer, err := layerOf(path)
	if err != nil {
		return nil, fmt.Errorf("packing %s: %w", path, err)
	}
	images := map[name.Tag]v1.Image{}
	for _, v := range variants {
		base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
			OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
			Config: v1.Config{Entrypoint: []string{"/" + filepath.Base(path)}, User: user, Env: v.env},
		})
		if err != nil {
			return nil, err
		}
		if images[v.tag], err = mutate.AppendLayers(base, layer); err != nil {
			return nil, err
		}
	}
	return images, nil
}

func layerOf(path string) (v1.Layer, error) {
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	w := tar.NewWriter(&archive)
	if err := w.WriteHeader(&tar.Header{Name: filepath.Base(path), Mode: 0o555, Size: int64(len(program))}); err != nil {
		return nil, err
	}
	_, err = w.Write(program)
	if err := errors.Join(err, w.Close()); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithCompressedCaching)
}
