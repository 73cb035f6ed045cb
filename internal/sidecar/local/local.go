// Package local gives the core a server without a cluster, for work on a game.
package local

import (
	"bytes"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log/slog"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/squadron-dev/squadron/internal/sidecar"
)

const (
	// maxFileBytes is the most that an API server takes.
	maxFileBytes = 3 << 20
	// Polling, unlike notifications, also works on mounts from another machine.
	reloadPeriod = 200 * time.Millisecond
)

//go:embed builtin.yaml
var builtIn []byte

// Load gives the core the server in the file, and again whenever that changes, until the context
// ends. With no path, it gives it the built-in server.
func Load(ctx context.Context, core *sidecar.Core, path string) error {
	if path == "" {
		return replace(core, builtIn)
	}
	loaded, err := read(path)
	if err != nil {
		return err
	}
	if err := replace(core, loaded); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	// A pipe can be read only once.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		go wait.UntilWithContext(ctx, func(context.Context) { loaded = reload(core, path, loaded) }, reloadPeriod)
	}
	return nil
}

// reload returns the text that it has dealt with.
func reload(core *sidecar.Core, path string, last []byte) []byte {
	text, err := read(path)
	// Editors remove or empty a file for a moment as they save it.
	if err != nil || len(text) == 0 || bytes.Equal(text, last) {
		return last
	}
	if err := replace(core, text); err != nil {
		slog.Error("Cannot reload the file; keeping the server as it was", "file", path, "error", err)
	} else {
		slog.Info("Reloaded the file", "file", path)
	}
	return text
}

func read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, maxFileBytes+1))
}

func replace(core *sidecar.Core, text []byte) error {
	// Text in UTF-16 that was cut short here would shrink, and pass for whole.
	if len(text) > maxFileBytes {
		return fmt.Errorf("the file is larger than %d MiB", maxFileBytes>>20)
	}
	m, err := parse(text)
	if err != nil {
		return err
	}
	server, err := m.server(time.Now())
	if err != nil {
		return err
	}
	core.Replace(server)
	return nil
}
