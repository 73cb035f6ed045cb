package main

import (
	"os"
	"runtime"
	"runtime/debug"

	uberzap "go.uber.org/zap"
	"go.uber.org/zap/zapcore"
)

// gcPercent is how far the heap may grow between collections. Nearly all of it is the cache, which lasts,
// so Go's 100 would double the manager's memory to save little time.
const gcPercent = 50

func tuneMemory(profiling bool) {
	if !profiling {
		runtime.MemProfileRate = 0
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
}

// lazyFields encodes a logger's fields only if it logs. Every pass of a reconciler gets a logger, and few use it.
var lazyFields = uberzap.WrapCore(func(core zapcore.Core) zapcore.Core { return lazyCore{core} })

type lazyCore struct{ zapcore.Core }

func (c lazyCore) With(fields []zapcore.Field) zapcore.Core {
	return lazyCore{zapcore.NewLazyWith(c.Core, fields)}
}
