//go:build linux

package sanitizer

import (
	"crypto/sha256"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// A Stream is a sequence of launches and copies, which runs beside its host.
type Stream struct {
	pe     *PE
	handle uintptr
}

// NewStream returns a stream that lasts as long as the job.
func (p *PE) NewStream() *Stream { return &Stream{p, call("san_stream", p.handle, p.rank)} }

// Queue orders a task after all that the host has done so far. Call start once, before the task,
// and Finished after it.
func (s *Stream) Queue() (start func()) {
	known := call("san_queue", s.pe.handle, s.pe.caller())
	return func() { call("san_start_task", s.handle, known) }
}

// Finished says that a task is over.
func (s *Stream) Finished() { call("san_end_task", s.pe.handle, s.handle) }

// Awaited says that the host has waited for the tasks that are over.
func (s *Stream) Awaited() { call("san_await", s.pe.caller(), s.handle) }

// Access checks a task's load or store, and returns whether it may be made.
func (s *Stream) Access(address uintptr, size uint64, writes bool, at string) bool {
	return s.pe.access(s.handle, address, size, writes, at)
}

// HostAccess is Access for a copy that the host makes itself.
func (s *Stream) HostAccess(address uintptr, size uint64, writes bool, at string) bool {
	return s.pe.access(s.pe.caller(), address, size, writes, at)
}

func (p *PE) access(actor, address uintptr, size uint64, writes bool, at string) bool {
	k := plainLoad
	if writes {
		k = plainStore
	}
	return uint8(call("san_access", p.handle, actor, p.line(at), address, uintptr(size), uintptr(k))) != 0
}

// Launch calls run with the hipx_observer of a kernel, which must be over when run returns.
func (s *Stream) Launch(p *Program, kernel string, run func(observer uintptr)) {
	observer := call("san_start_launch", s.pe.handle, s.handle, uintptr(unsafe.Pointer(&p.header)),
		uintptr(unsafe.Pointer(unsafe.SliceData(p.shared))), s.pe.line(kernel))
	defer call("san_end_launch", s.pe.handle, observer)
	run(observer)
}

// A Program is one loaded copy of a program of [rtc.SanitizingCPU].
type Program struct {
	job    *Job
	header programHeader
	shared []variable
}

// programHeader and variable are Program and Variable of include/launch.h.
type (
	programHeader struct {
		base, size, findAnchor, anchor uint64
		label, dynamicLabel            uint32
		sharedCount                    uint64
	}
	variable struct {
		offset, size uint64
		label, _     uint32
	}
)

// Load makes the variables of a program known. It is loaded at base, and symbol finds its functions.
func (p *PE) Load(built *rtc.Program, base uintptr, symbol func(name string) uintptr) (*Program, error) {
	debug, err := built.Debug()
	if err != nil {
		return nil, err
	}
	declared, err := debug.Declared()
	if err != nil {
		return nil, err
	}
	program := &Program{job: p.Job}
	h := &program.header
	h.base, h.size, h.findAnchor = uint64(base), built.LoadedBytes, uint64(symbol("hipx_find_anchor"))
	h.label = p.programLabel(built.Image, debug)
	h.dynamicLabel = uint32(p.number(label{text: "the dynamic __shared__ memory", elementSize: 1, shared: true}))
	call("san_map", p.handle, base, uintptr(h.size), base, 0)
	for _, v := range declared {
		var number uintptr
		if v.Name != "" {
			l := label{text: "__device__ " + v.Name + " of " + v.Line, elementSize: v.ElementSize, shared: v.Shared, variable: true}
			if v.Shared {
				l.text = "__shared__ " + v.Name + " of " + v.Line
			}
			number = p.number(l)
		}
		switch {
		case v.Symbol == rtc.Anchor:
			h.anchor = v.Offset
		case v.Shared:
			program.shared = append(program.shared, variable{offset: v.Offset, size: v.Size, label: uint32(number)})
		default:
			call("san_alloc", p.handle, p.rank, base+uintptr(v.Offset), uintptr(v.Size), number)
		}
	}
	h.sharedCount = uint64(len(program.shared))
	return program, nil
}

// programLabel gives all copies of a program one label, so that they share their sites.
func (j *Job) programLabel(image []byte, debug *rtc.Debug) uint32 {
	sum := sha256.Sum256(image)
	number := uint32(j.line(string(sum[:])))
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.labels[number].program = debug
	return number
}

// Close precedes the unloading of the program.
func (p *Program) Close() { p.job.Unmap(uintptr(p.header.base), p.header.size) }
