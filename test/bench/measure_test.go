package bench

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"golang.org/x/sync/errgroup"
)

// A cost is what a piece of work took. All but the wall time run on until the manager has settled.
type cost struct {
	wall, processor time.Duration
	// span is the time in which the processor time was taken.
	span     time.Duration
	requests requests
	peakMiB  float64
}

// A reading is where the counters stood when some work began.
type reading struct {
	at        time.Time
	processor time.Duration
	requests  requests
}

// measure times work, and reports its cost for each of the n things that it handles.
func (r *rig) measure(n int, thing string, work func()) cost {
	metrics, err := r.scrape()
	r.must(err)
	return r.measureFrom(reading{time.Now(), r.processorTime(metrics), r.requests()}, n, thing, work)
}

func (r *rig) measureFrom(before reading, n int, thing string, work func()) (c cost) {
	ctx, stop := context.WithCancel(r.ctx)
	defer stop()
	var observers errgroup.Group
	m, name := r.manager, path.Base(r.b.Name())
	observers.Go(func() (err error) {
		c.peakMiB, err = m.peakMiB(ctx)
		return err
	})
	if profiles != "" {
		observers.Go(func() error { return m.profile(ctx, filepath.Join(profiles, name+".pprof")) })
	}

	work()
	c.wall = time.Since(before.at)
	c.processor = r.settle() - before.processor
	c.span, c.requests = time.Since(before.at), r.requests().since(before.requests)
	stop()
	r.must(observers.Wait())

	r.b.ReportMetric(0, "ns/op")
	r.b.ReportMetric(c.wall.Seconds(), "s")
	r.b.ReportMetric(milliseconds(c.processor)/float64(n), "cpu-ms/"+thing)
	r.b.ReportMetric(float64(c.requests.writes(managerUser))/float64(n), "writes/"+thing)
	r.b.ReportMetric(c.peakMiB, "peak-MiB")
	if testing.Verbose() {
		r.b.Logf("Requests, by account, resource, verb and status:\n%s", c.requests)
	}
	return c
}

// reportLoad is for work that lasts as long as it is told to.
func (r *rig) reportLoad(c cost) {
	r.b.ReportMetric(100*c.processor.Seconds()/c.span.Seconds(), "%-of-a-core")
}

func (r *rig) reportLatency(took []time.Duration, percentiles ...int) {
	slices.Sort(took)
	for _, p := range percentiles {
		r.b.ReportMetric(milliseconds(took[len(took)*p/100]), fmt.Sprintf("p%d-ms", p))
	}
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

// peakMiB samples until the context ends. Go is slow to give memory back, so few samples are needed.
func (m *manager) peakMiB(ctx context.Context) (peak float64, err error) {
	for ctx.Err() == nil && err == nil {
		select {
		case <-ctx.Done():
		case <-time.After(500 * time.Millisecond):
		}
		var now float64
		now, err = residentMiB(strconv.Itoa(m.cmd.Process.Pid))
		peak = max(peak, now)
	}
	return peak, err
}

// profile joins short profiles until the context ends, since the length of each must be named in advance.
func (m *manager) profile(ctx context.Context, file string) error {
	var parts []*profile.Profile
	for len(parts) == 0 || ctx.Err() == nil {
		response, err := http.Get("http://" + m.profiler + "/debug/pprof/profile?seconds=3")
		if err != nil && len(parts) == 0 && ctx.Err() == nil {
			time.Sleep(20 * time.Millisecond) // The manager is starting.
			continue
		} else if err != nil {
			return err
		}
		part, err := profile.Parse(response.Body)
		if response.Body.Close(); err != nil {
			return fmt.Errorf("reading the manager's profile: %w", err)
		}
		parts = append(parts, part)
	}
	whole, err := profile.Merge(parts)
	if err != nil {
		return err
	}
	var encoded bytes.Buffer
	_ = whole.Write(&encoded) // A buffer takes everything.
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return err
	}
	return os.WriteFile(file, encoded.Bytes(), 0o600)
}
