package main

import (
	"archive/tar"
	"bytes"
	"debug/elf"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestImages(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Images")
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var _ = Describe("An image", func() {
	It("holds one static program, runs it without root, and comes out the same each time", func() {
		dir := GinkgoT().TempDir()
		names, file := naming{"games.example:5000/studio", "1.0"}, filepath.Join(dir, "squadron-example-game.tar")
		Expect(write("../example-game", runtime.GOARCH, names, dir)).To(Succeed())
		tag := must(name.NewTag("games.example:5000/studio/squadron-example-game:v2"))
		image := must(tarball.ImageFromPath(file, &tag))

		config := must(image.ConfigFile())
		Expect(config.Platform().String()).To(Equal("linux/" + runtime.GOARCH))
		Expect(config.Config).To(And(HaveField("User", "65532:65532"),
			HaveField("Entrypoint", ConsistOf("/example-game")), HaveField("Env", ConsistOf("GAME_BUILD=v2"))))

		files := tar.NewReader(mutate.Extract(image))
		Expect(files.Next()).To(And(HaveField("Name", "example-game"), HaveField("Mode", BeEquivalentTo(0o555))))
		program := must(elf.NewFile(bytes.NewReader(must(io.ReadAll(files)))))
		Expect(program.Progs).NotTo(ContainElement(HaveField("Type", elf.PT_INTERP)))
		Expect(files.Next()).Error().To(MatchError(io.EOF))

		digest := must(image.Digest())
		Expect(os.RemoveAll(dir)).To(Succeed())
		Expect(write("../example-game", runtime.GOARCH, names, dir)).To(Succeed())
		Expect(must(tarball.ImageFromPath(file, &tag)).Digest()).To(Equal(digest))
	})

	DescribeTable("is refused a bad name", func(names naming, want string) {
		Expect(names.variants("manager")).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry("no tag", naming{"localhost", ""}, `"localhost/squadron-manager:"`),
		Entry("a space in the tag", naming{"localhost", "a b"}, "a b"),
		Entry("a URL for a registry", naming{"https://games.example", "1"}, "https://games.example"),
	)
})
