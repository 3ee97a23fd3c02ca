//go:build linux

package shmem

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/site"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// recorder keeps a PE's synchronization log. Kernels append to host memory, which
// outlives a fault. The host has a list of its own, since no atomic counter serves
// both; the two are merged, and cut to one buffer's size, when the log is written.
type recorder struct {
	pe       *PE
	path     string
	mask     synclog.Mask
	capacity int
	count    hip.Pointer

	mutex    sync.Mutex
	buffer   *region.Region // the kernels' events, then a word for the clock; nil once closed
	host     synclog.Log
	added    uint64       // events of the host, the lost ones included
	final    *synclog.Log // the log at the first failure
	writeErr error

	seen, saved uint64 // counts of events, for checkpoint alone
}

func (pe *PE) openSyncLog() (err error) {
	settings := pe.cfg.SyncLog
	if settings.File == "" {
		return nil
	}
	r := &recorder{pe: pe, path: synclog.Path(settings.File, pe.rank), capacity: int(settings.Size / synclog.EventBytes), host: synclog.Log{PE: pe.rank}}
	if r.mask, err = synclog.Select(settings.Events); err != nil {
		return fmt.Errorf("ROCSHMEM_SYNCLOG_EVENTS %w", err)
	}
	// A path that cannot be written should fail now, not after the job.
	if err := os.WriteFile(r.path, nil, 0o666); err != nil {
		return fmt.Errorf("ROCSHMEM_SYNCLOG_FILE: %w", err)
	}
	if r.count, err = pe.deviceMemory(16); err != nil {
		return err
	}
	if r.buffer, err = region.Private(uint64(r.capacity)*synclog.EventBytes+8, pe.device); err != nil {
		return fmt.Errorf("ROCSHMEM_SYNCLOG_SIZE: %w", err)
	}
	pe.kernels.state.Log = kernel.Log{Events: r.buffer.Device, Count: r.count, Capacity: uint64(r.capacity), Mask: uint64(r.mask)}
	pe.events.Store(r)
	pe.monitor()
	pe.cleanup.Push(r.close)
	return nil
}

// record notes an event of the host, at the line of the user's call.
func (c *Context) record(kind synclog.Kind, a, b, d uint64) {
	if r := c.pe.events.Load(); r != nil {
		r.add(kind, c.id, [3]uint64{a, b, d})
	}
}

// launch notes the launch of a kernel.
func (r *recorder) launch(kernel string, grid, block hip.Dim) {
	volume := func(d hip.Dim) uint64 { return uint64(max(d.X, 1) * max(d.Y, 1) * max(d.Z, 1)) }
	if r != nil {
		r.add(synclog.Launch, 0, [3]uint64{uint64(r.source(kernel)), volume(grid), volume(block)})
	}
}

func (r *recorder) add(kind synclog.Kind, context int, operands [3]uint64) {
	if r.mask>>kind&1 == 0 {
		return
	}
	file, line := site.Caller()
	source := r.source(file)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.host.Events) < r.capacity {
		r.host.Events = append(r.host.Events, synclog.Event{})
	}
	r.host.Events[synclog.Place(r.added, r.capacity)] = synclog.Event{
		Time: time.Now().UnixNano(), Operands: operands, Block: synclog.Host, Thread: uint32(context), Line: uint32(line), Source: source, Kind: kind,
	}
	r.added++
}

func (r *recorder) source(name string) uint16 {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	i := slices.Index(r.host.Sources, name)
	if i < 0 {
		i, r.host.Sources = len(r.host.Sources), append(r.host.Sources, name)
	}
	return uint16(i)
}

// forProgram completes a module's view of the log.
func (r *recorder) forProgram(source hip.Source, module *hip.Module, log *kernel.Log) error {
	r.mutex.Lock()
	log.Source = uint64(len(r.host.Sources)) // kernels count its headers on from here
	r.host.Sources = slices.Concat(r.host.Sources, []string{source.Name}, kernel.HeaderNames(source))
	r.mutex.Unlock()
	if r.mask == 0 {
		return nil
	}
	log.ClockOffset = math.MaxInt64
	for range 3 { // the quickest reading is the truest
		clock, err := r.kernelClock(module)
		if err != nil {
			return err
		}
		log.ClockOffset = min(log.ClockOffset, time.Now().UnixNano()-clock)
	}
	return nil
}

// kernelClock reads hipx_clock_ns. The CPU's needs no launch, whose end may be seen
// so late on a busy host that events would change places.
func (r *recorder) kernelClock(module *hip.Module) (int64, error) {
	if r.pe.device.Platform() == "cpu" {
		var now unix.Timespec
		err := unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
		return now.Nano(), err
	}
	side, at := r.pe.kernels.side, uint64(r.capacity)*synclog.EventBytes
	if err := module.Launch(side, "rocshmem_read_clock", hip.Dim{}, hip.Dim{}, r.buffer.Device+hip.Pointer(at)); err != nil {
		return 0, err
	}
	if err := side.Synchronize(); err != nil {
		return 0, err
	}
	return int64(region.Word64(r.buffer.Host, at).Load()), nil
}

// write saves the log as it stands, and returns a quotation from it.
func (r *recorder) write() string {
	if r == nil {
		return ""
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.buffer == nil {
		return ""
	}
	log := r.final
	if log == nil {
		log = r.merge()
	}
	if r.pe.watch.Err() != nil { // what comes after a failure would only hide its cause
		r.final = log
	}
	file, err := os.Create(r.path)
	if err == nil {
		err = errors.Join(log.Write(file, r.path), file.Close())
	}
	r.writeErr = err
	if err != nil {
		return "\nthe synchronization log was not written: " + err.Error()
	}
	return log.Quote(r.path)
}

// kernelEvents returns how many events the kernels had before the first failure.
func (r *recorder) kernelEvents() (uint64, error) {
	var count [2]uint64
	err := r.pe.kernels.side.Read(region.Bytes(count[:]), r.count)
	if count[0] >= kernel.LogClosed {
		return count[1], err
	}
	return count[0], err
}

// merge returns the events of the host and of kernels in one log.
func (r *recorder) merge() *synclog.Log {
	log, events := r.host, region.Values[synclog.Event](r.buffer.Host)[:r.capacity]
	count, err := r.kernelEvents()
	if err != nil {
		count, log.Uncounted = uint64(r.capacity), events[r.capacity-1].Kind != 0
	}
	log.Events = slices.Concat(log.Events, events[:min(count, uint64(r.capacity))])
	log.Lost = r.added + count - uint64(len(log.Events))
	log.Keep(r.capacity)
	return &log
}

// checkpoint writes the log once events have stopped coming, as in a hang, since
// the job may then be killed.
func (r *recorder) checkpoint() {
	if r == nil {
		return
	}
	var total uint64
	r.mutex.Lock()
	if r.buffer != nil {
		total, _ = r.kernelEvents() // a fault is reported elsewhere
	}
	total += r.added
	r.mutex.Unlock()
	if total == r.seen && total != r.saved {
		r.saved = total
		r.write()
	}
	r.seen = total
}

func (r *recorder) close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	buffer := r.buffer
	r.buffer = nil
	return errors.Join(r.writeErr, buffer.Close())
}

// quoted adds the end of the synchronization log to the error of a wait.
func (pe *PE) quoted(err error) error {
	if text := pe.events.Load().write(); text != "" {
		return fmt.Errorf("%w%s", err, text)
	}
	return err
}
