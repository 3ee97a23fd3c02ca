//go:build linux

// Package sanitizer finds data races and bad accesses in kernels that run on the CPU, and in the
// host's calls beside them.
//
// Kernels are compiled with the hooks of the compiler's thread sanitizer. The C++ in include/
// defines those hooks, and keeps vector clocks and shadow memory by rocSHMEM's rules;
// include/sanitizer.cpp explains the model. This package loads that library, tells it what the
// host and the streams do, and puts its findings into words.
package sanitizer

import (
	"context"
	"embed"
	"io/fs"
	"sync"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

//go:embed include
var include embed.FS

// library is loaded once for the process, for good: programs bind to its hooks.
var library struct {
	sync.Mutex
	dl.Library
	loaded    bool
	functions sync.Map // addresses, by name
}

// build compiles the library, or finds it in the cache.
func build(ctx context.Context) ([]byte, error) {
	headers := map[string]string{"enums.h": enums()}
	files, _ := fs.ReadDir(include, "include") // embedded files cannot be missing
	for _, f := range files {
		text, _ := include.ReadFile("include/" + f.Name())
		headers["sanitizer/"+f.Name()] = string(text)
	}
	return rtc.Library(ctx, `#include "sanitizer/sanitizer.cpp"`, headers)
}

// Load builds and loads the library, unless it has before.
func Load(ctx context.Context) error {
	library.Lock()
	loaded := library.loaded
	library.Unlock()
	if loaded {
		return nil
	}
	var runtime error
	var both sync.WaitGroup
	both.Go(func() { _, runtime = rtc.LoadRuntime(ctx) })
	image, err := build(ctx)
	both.Wait()
	if err != nil {
		return err
	}
	library.Lock()
	defer library.Unlock()
	if runtime != nil || library.loaded {
		return runtime
	}
	library.Library, err = dl.Load(image, true)
	library.loaded = err == nil
	return err
}

// call calls a function of include/host.h.
//
//go:uintptrescapes
func call(name string, args ...uintptr) uintptr {
	function, known := library.functions.Load(name)
	if !known {
		function = library.Symbol(name)
		library.functions.Store(name, function)
	}
	return dl.CallPlain(function.(uintptr), args...)
}

func flag(set bool) uintptr {
	if set {
		return 1
	}
	return 0
}

// A Job checks the PEs of one job, which are all in this process.
type Job struct {
	handle uintptr
	open   atomic.Int32 // PEs
	driven atomic.Bool  // each call of a host comes after those of every PE so far

	mutex   sync.Mutex
	labels  []label
	numbers map[label]uint32
	homes   []uintptr // by PE: the address that stands for all mappings of its heap

	reporting sync.RWMutex // held to use the handle from outside a PE's own calls
	closed    bool
	verdict   func() error
}

// A label is what the library knows by a number: a line, a kernel, a program or a buffer.
type label struct {
	text             string
	elementSize      uint64
	shared, variable bool
	program          *rtc.Debug
}

// mostEvents bounds a job's puts, atomics and barriers. Tests lower it.
var mostEvents uint64 = 1 << 30

// Open follows [Load]. The job lasts until each of its PEs is closed.
func Open(pes int) (*Job, error) {
	// The record of events may fill a quarter of the memory. Beyond that, Linux might end the process first.
	const eventBytes = 16
	var info unix.Sysinfo_t
	_ = unix.Sysinfo(&info) // it fails only for a bad address
	events := min(info.Totalram*uint64(info.Unit)/4/eventBytes, mostEvents)
	j := &Job{handle: call("san_open", uintptr(pes), uintptr(events)), labels: []label{{}}, numbers: map[label]uint32{}}
	if j.handle == 0 {
		return nil, errNoRoom
	}
	j.homes = make([]uintptr, pes)
	j.open.Store(int32(pes))
	j.verdict = sync.OnceValue(j.report)
	return j, nil
}

func (j *Job) number(l label) uintptr {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.numbers[l] == 0 {
		j.numbers[l], j.labels = uint32(len(j.labels)), append(j.labels, l)
	}
	return uintptr(j.numbers[l])
}

func (j *Job) line(at string) uintptr { return j.number(label{text: at}) }

func (j *Job) label(number uint32) label {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.labels[number]
}

// Drive says that the calls of all hosts may come from one goroutine. Each then counts as coming
// after those of every PE so far.
func (j *Job) Drive() { j.driven.Store(true) }

// Fork says that each host has a goroutine of its own, until join is called.
func (j *Job) Fork() (join func()) {
	j.joinHosts()
	driven := j.driven.Swap(false)
	return func() {
		j.joinHosts()
		j.driven.Store(driven)
	}
}

// joinHosts orders all that any PE's host has done before all that any will do.
func (j *Job) joinHosts() {
	j.reporting.RLock()
	defer j.reporting.RUnlock()
	if !j.closed {
		call("san_join_hosts", j.handle)
	}
}

// A PE is one PE's view of its job.
type PE struct {
	*Job
	rank, host uintptr
}

// PE returns the view of one PE, which must be closed.
func (j *Job) PE(rank int) *PE {
	return &PE{j, uintptr(rank), call("san_host", j.handle, uintptr(rank))}
}

// Close follows the end of the PE's kernels and streams.
func (p *PE) Close() error {
	if p.open.Add(-1) == 0 {
		p.reporting.Lock()
		defer p.reporting.Unlock()
		p.closed = true
		call("san_close", p.handle)
	}
	return nil
}

// Attach makes a *hip.Device on the CPU report to a PE. That holds for the streams, the memory
// and the modules that it makes from then on. Package hip sets it, and so need not export it.
var Attach func(device interface{ Platform() string }, pe *PE)
