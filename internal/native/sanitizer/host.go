//go:build linux

package sanitizer

import (
	"unsafe"
)

// The flags of hipx_sanitize.h.
const (
	later = 1
	reads = 8
	adds  = 16
)

// caller returns the PE's host, for a call that it is about to make.
func (p *PE) caller() uintptr {
	if p.driven.Load() {
		p.joinHosts()
	}
	return p.host
}

// MapHeap says that a PE's heap can be reached at an address. It may have several.
func (j *Job) MapHeap(pe int, address uintptr, size uint64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.homes[pe] == 0 {
		j.homes[pe] = address
	}
	call("san_map", j.handle, address, uintptr(size), j.homes[pe], 1)
}

// Map says that a range holds nothing but the buffers that Alloc will name.
func (j *Job) Map(address uintptr, size uint64) {
	call("san_map", j.handle, address, uintptr(size), address, 1)
}

// Unmap forgets a range, with the buffers in it.
func (j *Job) Unmap(address uintptr, size uint64) {
	call("san_unmap", j.handle, address, uintptr(size))
}

// Alloc says that a buffer of the PE lies in a heap or a range of Map. A report calls it by the name.
func (p *PE) Alloc(address uintptr, size, elementSize uint64, name string) {
	call("san_alloc", p.handle, p.rank, address, uintptr(size),
		p.number(label{text: name, elementSize: elementSize}))
}

// Free ends the life of the buffer at an address.
func (p *PE) Free(address uintptr, at string) {
	call("san_free", p.handle, p.caller(), p.line(at), address)
}

// Operand says that a collective of the host reads or writes some of its PE's memory.
func (p *PE) Operand(address uintptr, size uint64, writes bool, at string) {
	k := collectiveSource
	if writes {
		k = collectiveDest
	}
	call("san_access", p.handle, p.caller(), p.line(at), address, uintptr(size), uintptr(k))
}

// A Route is the way that one of the host's calls takes.
type Route struct {
	Context, PE int
	At          string // the caller's line
}

// A Signal follows a put.
type Signal struct {
	Word  uintptr // 0 for none
	Value uint64
	Adds  bool
}

// Put makes a put. With nbi, its source stays in use until a quiet.
func (p *PE) Put(r Route, dest uintptr, source []byte, nbi bool, s Signal) {
	call("san_put", p.handle, p.caller(), p.line(r.At), uintptr(r.Context), uintptr(r.PE), dest,
		uintptr(unsafe.Pointer(unsafe.SliceData(source))), uintptr(len(source)),
		flag(nbi)*later|flag(s.Adds)*adds, s.Word, uintptr(s.Value))
}

// Get makes a get.
func (p *PE) Get(r Route, dest []byte, source uintptr, nbi bool) {
	call("san_get", p.handle, p.caller(), p.line(r.At), uintptr(r.Context), uintptr(r.PE),
		uintptr(unsafe.Pointer(unsafe.SliceData(dest))), source, uintptr(len(dest)), flag(nbi)*later)
}

// Fetch atomically reads a word of 4 or 8 bytes.
func (p *PE) Fetch(r Route, word uintptr, size int) uint64 {
	return p.atomic(r, word, size, 0, 0, reads)
}

// CompareSwap stores a value in a word that holds the one expected, and returns what it held.
func (p *PE) CompareSwap(r Route, word uintptr, size int, expected, value uint64) uint64 {
	return p.atomic(r, word, size, expected, value, 0)
}

func (p *PE) atomic(r Route, word uintptr, size int, expected, value uint64, flags uintptr) uint64 {
	return uint64(call("san_compare_swap", p.handle, p.caller(), p.line(r.At), uintptr(r.Context), uintptr(r.PE),
		word, uintptr(size), uintptr(expected), uintptr(value), flags))
}

// Waited is hipx_san_waited of hipx_sanitize.h, for the host.
func (p *PE) Waited(word uintptr, size int, condition, wanted, seen uint64) uint64 {
	return uint64(call("san_waited", p.handle, p.caller(), word, uintptr(size), uintptr(condition), uintptr(wanted), uintptr(seen)))
}

// Fence is that of one of the host's contexts.
func (p *PE) Fence(context int) { call("san_order", p.handle, p.caller(), uintptr(context), 0) }

// Quiet is that of one of the host's contexts.
func (p *PE) Quiet(context int) { call("san_order", p.handle, p.caller(), uintptr(context), 1) }

// CompleteKernels completes the operations of the kernels that the host has waited for.
func (p *PE) CompleteKernels() { call("san_complete_kernels", p.handle, p.caller()) }

// Arrive comes before the host waits in a barrier. Team is a number that all members give.
func (p *PE) Arrive(team uint64) { call("san_arrive", p.handle, p.caller(), uintptr(team)) }

// Depart follows a barrier that all members have reached.
func (p *PE) Depart() { call("san_depart", p.host) }
