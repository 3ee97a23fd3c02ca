//go:build linux

package shmem

import (
	"cmp"
	"reflect"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// scanner is what a PE keeps between scans.
type scanner struct {
	states   hip.Pointer
	values   *region.Region // the total, then the carried values
	launches uint32
}

// kernelOperators has the names in operators.hpp.
var kernelOperators = [...]string{Sum: "rs::Sum", Product: "rs::Prod", Min: "rs::Min", Max: "rs::Max"}

var cTypes = [...]string{
	reflect.Int8: "signed char", reflect.Int16: "short", reflect.Int32: "int", reflect.Int64: "long long",
	reflect.Uint8: "unsigned char", reflect.Uint16: "unsigned short", reflect.Uint32: "unsigned", reflect.Uint64: "unsigned long long",
	reflect.Float32: "float", reflect.Float64: "double",
}

func cType[T Number]() string { return cTypes[reflect.TypeFor[T]().Kind()] }

func kernelPass[T Scannable](pe *PE, scan Scan[T]) (scanPass[T], error) {
	source := scan.Combine
	if source == "" {
		source = "__device__ T combine(T a, T b) { return " + kernelOperators[scan.Op] + "::of(a, b); }"
	}
	program, err := pe.scanProgram(cType[T](), source)
	s := &pe.scanner
	return func(dst *Buffer[T], src Buffer[T], carried []T) (T, error) {
		s.launches++
		job := kernel.ScanJob[T]{
			Dst: cmp.Or(dst, &Buffer[T]{}).pointer(), Src: src.pointer(), N: uint64(src.n),
			Carried: s.values.Device + hip.Pointer(region.SizeOf[T]()), States: s.states, Launch: s.launches,
			Identity: scan.Identity, First: scan.Identity,
		}
		// Each access to the host's memory adds a trip over the bus, which a short scan would feel.
		values := region.Values[T](s.values.Host)
		if len(carried) > 0 {
			job.First, job.Count = carried[0], uint32(copy(values[1:], carried[1:]))
		}
		if pe.size > 1 {
			job.Total = s.values.Device
		}
		name, blocks := kernel.ScanShape(pe.device.Platform(), src.bytes())
		err := program.Launch(name, hip.Dim{X: blocks}, hip.Dim{X: kernel.ScanThreads}, job)
		if err == nil {
			err = pe.Synchronize()
		}
		return values[0], err
	}, err
}

func (pe *PE) scanProgram(typ, combine string) (program *Program, err error) {
	s := &pe.scanner
	if s.values == nil {
		if s.states, err = pe.deviceMemory(kernel.ScanStateBytes(uint64(pe.cfg.HeapSize))); err != nil {
			return nil, err
		}
		if s.values, err = region.Private(8*uint64(pe.size+1), pe.device); err != nil {
			return nil, err
		}
		pe.cleanup.Push(s.values.Close)
	}
	return pe.ownProgram(kernel.ScanName, typ, combine, kernel.Scan)
}
