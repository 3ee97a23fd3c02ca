//go:build linux

package shmem

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"sync"

	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Scannable is what a scan works on.
type Scannable interface {
	Integer | ~float32 | ~float64
}

// Scan says what to scan with. Its zero value is a sum from 0.
type Scan[T Scannable] struct {
	// Op is the operator, unless there is a Combine.
	Op Op
	// Combine is HIP code that defines "__device__ T combine(T a, T b)", where T is
	// the type of the elements and a comes first. It must be associative.
	Combine string
	// Identity is that of combine. A built-in operator knows its own.
	Identity T
	// Initial comes before the first element of the first member. It is not the
	// identity by default: with Product or Min, 0 is seldom what is wanted.
	Initial T
}

// ExclusiveScan takes the members' src joined in rank order, and sets each element
// of dst to Initial combined with all the elements before it.
//
// It is collective, and all members give the same scan. Each has a length of its
// own, which may be 0. Dst is as long as src, and is src or does not overlap it. The
// scan runs after all members' earlier kernels, and on a GPU the data stays there.
// Floats may be added in any order of brackets, but on one kind of device the same
// ranges give the same bits every time.
func ExclusiveScan[T Scannable](t *Team, dst, src Buffer[T], scan Scan[T]) error {
	const call = "scan"
	refusal := paired(t, call, dst, src)
	if scan.Combine == "" {
		scan.Identity = identity[T](scan.Op)
		if scan.Op < Sum || scan.Op > Max {
			refusal = fmt.Errorf("%s: %w: operator %d", call, ErrArgument, scan.Op)
		}
	}
	var pass scanPass[T]
	if refusal == nil {
		pass, refusal = newScanPass(t.pe, scan)
	}
	if t.ready(call) == nil { // a member's earlier kernels may put into another's src
		failure := t.pe.Synchronize()
		refusal = cmp.Or(refusal, failure)
	}
	if err := t.agree(call, refusal,
		argument{name: "operator", value: int64(scan.Op), show: operatorName}, argument{name: "checksum of the source and type", value: int64(crc32.ChecksumIEEE([]byte(scan.Combine + cType[T]())))},
		argument{name: "initial value, as bits,", value: int64(bitsOf(scan.Initial))}, argument{name: "identity, as bits,", value: int64(bitsOf(scan.Identity))},
	); err != nil {
		return err
	}

	// The first member can scan at once, and no one needs the total of the last.
	var total T
	var err error
	if t.rank == 0 {
		total, err = pass(&dst, src, []T{scan.Initial})
	} else if t.rank < t.shape.Size-1 {
		total, err = pass(nil, src, nil)
	}
	if t.shape.Size == 1 {
		return err
	}
	offers, err := t.gather(call, err, bitsOf(total))
	if err != nil || t.rank == 0 {
		return err
	}
	carried := make([]T, t.rank)
	for member := range carried {
		carried[member] = region.Values[T](region.Bytes(offers[member].values[:]))[0]
	}
	_, err = pass(&dst, src, carried)
	return err
}

// ExclusiveScanAll is [ExclusiveScan] over the world, for one caller that drives all
// the PEs of a [Job]. Dst and src have one buffer of each PE, in rank order.
func ExclusiveScanAll[T Scannable](dst, src []Buffer[T], scan Scan[T]) error {
	fits := len(src) > 0 && len(dst) == len(src)
	for rank, b := range src {
		fits = fits && b.c != nil && b.c.pe.rank == rank && b.c.pe.size == len(src)
	}
	if !fits {
		return fmt.Errorf("scan: %w: there must be one source and one destination for each PE, in rank order", ErrArgument)
	}
	errs := make([]error, len(src))
	var running sync.WaitGroup
	as := func(rank int) {
		errs[rank] = ofPE(rank, ExclusiveScan(src[rank].c.pe.world, dst[rank], src[rank], scan))
	}
	for rank := 1; rank < len(src); rank++ {
		running.Go(func() { as(rank) })
	}
	as(0)
	running.Wait()
	return errors.Join(errs...)
}

// scanPass scans src after the carried values, of which there is at least one
// unless dst is nil, and returns the total of both if another PE could need it. With a nil
// dst it stores nothing.
type scanPass[T Scannable] func(dst *Buffer[T], src Buffer[T], carried []T) (T, error)

func newScanPass[T Scannable](pe *PE, scan Scan[T]) (scanPass[T], error) {
	if scan.Combine != "" || region.IsGPU(pe.device) {
		return kernelPass(pe, scan)
	}
	// A loop is faster on the CPU, and needs no compiler.
	return func(dst *Buffer[T], src Buffer[T], carried []T) (T, error) {
		elements := func(b Buffer[T]) []T { return region.Values[T](pe.memory.Host[b.at:])[:b.n] }
		operands(*cmp.Or(dst, new(src.Slice(0, 0))), src)
		total := scan.Identity
		for _, value := range carried {
			total = combine(scan.Op, total, value)
		}
		if dst == nil {
			return scanAll(scan.Op, total, nil, elements(src)), nil
		}
		return scanAll(scan.Op, total, elements(*dst), elements(src)), nil
	}, nil
}

// scanAll scans src from total into dst, unless that is empty, and returns the new total.
func scanAll[T Number](op Op, total T, dst, src []T) T {
	if op == Sum { // apart, since the choice of an operator takes longer than an addition
		for i, value := range src {
			if i < len(dst) {
				dst[i] = total
			}
			total += value
		}
		return total
	}
	for i, value := range src {
		if i < len(dst) {
			dst[i] = total
		}
		total = combine(op, total, value)
	}
	return total
}

func identity[T Scannable](op Op) T {
	switch op {
	case Product:
		return 1
	case Min, Max:
		lowest, highest := limits[T]()
		if op == Min {
			return highest
		}
		return lowest
	}
	return 0
}

func limits[T Scannable]() (lowest, highest T) {
	bits := 8 * region.SizeOf[T]()
	switch {
	case isFloat[T]():
		return T(math.Inf(-1)), T(math.Inf(1))
	case isSigned[T]():
		return T(int64(math.MinInt64) >> (64 - bits)), T(int64(math.MaxInt64) >> (64 - bits))
	}
	return 0, T(uint64(math.MaxUint64) >> (64 - bits))
}

func isFloat[T Number]() bool { return T(1)/2 != 0 }

func isSigned[T Number]() bool {
	var zero T
	return zero-1 < 0
}

func bitsOf[T Number](value T) uint64 {
	word := []uint64{0}
	region.Values[T](region.Bytes(word))[0] = value
	return word[0]
}
