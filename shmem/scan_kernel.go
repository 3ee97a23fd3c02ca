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
	s, tile := &pe.scanner, kernel.ScanTileBytes/region.SizeOf[T]()
	return func(dst *Buffer[T], src Buffer[T], carried []T) (T, error) {
		values := region.Values[T](s.values.Host)
		copy(values[1:], carried)
		s.launches++
		err := program.Launch("scan", hip.Dim{X: max(1, (src.n+tile-1)/tile)}, hip.Dim{X: kernel.ScanThreads},
			cmp.Or(dst, &Buffer[T]{}).pointer(), src.pointer(), uint64(src.n), scan.Identity,
			s.values.Device+hip.Pointer(region.SizeOf[T]()), uint32(len(carried)), s.values.Device, s.states, s.launches)
		if err == nil {
			err = pe.Synchronize()
		}
		return values[0], err
	}, err
}

func (pe *PE) scanProgram(typ, combine string) (program *Program, err error) {
	s := &pe.scanner
	if s.values == nil {
		tiles := uint64(pe.cfg.HeapSize)/kernel.ScanTileBytes + 1
		if s.states, err = pe.deviceMemory(16 * (tiles + 1)); err != nil {
			return nil, err
		}
		if s.values, err = region.Private(8*uint64(pe.size+1), pe.device); err != nil {
			return nil, err
		}
		pe.cleanup.Push(s.values.Close)
	}
	return pe.ownProgram(kernel.ScanName, typ, combine, kernel.Scan)
}
