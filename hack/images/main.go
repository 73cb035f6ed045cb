// Images builds the given commands and writes an image of each as a tarball, in the format of
// "docker save". It needs no Docker engine and no registry.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

func main() {
	log.SetFlags(0)
	var names naming
	flag.StringVar(&names.registry, "registry", "localhost", "What comes before /squadron-<command> in each image's name.")
	flag.StringVar(&names.tag, "tag", "", "The tag. The example game has one for each of its builds instead.")
	arches := flag.String("arches", "amd64 arm64", "Architectures, separated by spaces.")
	out := flag.String("out", "dist", "The folder in which each architecture gets a folder.")
	flag.Parse()
	for arch := range strings.FieldsSeq(*arches) {
		for _, command := range flag.Args() {
			if err := write(command, arch, names, filepath.Join(*out, arch)); err != nil {
				log.Fatalf("images: %s for %s: %v", command, arch, err)
			}
		}
	}
}

func write(command, arch string, names naming, dir string) error {
	program := filepath.Base(command)
	variants, err := names.variants(program)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	// The program stays beside its image, so that go build need not link it again.
	path := filepath.Join(dir, program)
	build := exec.Command("go", "build", "-tags=grpcnotrace", "-ldflags=-s -w", "-o", path, command)
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+arch), os.Stderr
	if err := build.Run(); err != nil {
		return fmt.Errorf("building: %w", err)
	}
	images, err := assemble(path, arch, variants)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "squadron-"+program+".tar")
	if err := tarball.MultiWriteToFile(file, images); err != nil {
		return err
	}
	for _, v := range variants {
		fmt.Printf("%s: %s\n", file, v.tag)
	}
	return nil
}
