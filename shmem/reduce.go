//go:build linux

package shmem

import (
	"fmt"

	"github.com/rocshmem-go/rocshmem/hip"
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/kernel"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// Op combines two numbers.
type Op int

// The built-in operators. Min and Max are as Go's, in kernels too: they give NaN if
// either number is one, and -0 is below 0.
const (
	Sum Op = iota
	Product
	Min
	Max
)

func combine[T Number](op Op, a, b T) T {
	switch op {
	case Sum:
		return a + b
	case Product:
		return a * b
	case Min:
		return min(a, b)
	}
	return max(a, b)
}

// combineAll is combine for slices. Total may be a.
func combineAll[T Number](op Op, total, a, b []T) {
	a, b = a[:len(total)], b[:len(total)]
	switch op { // outside the loops, which then run twice as fast
	case Sum:
		for i := range total {
			total[i] = a[i] + b[i]
		}
	case Product:
		for i := range total {
			total[i] = a[i] * b[i]
		}
	case Min:
		for i := range total {
			total[i] = min(a[i], b[i])
		}
	case Max:
		for i := range total {
			total[i] = max(a[i], b[i])
		}
	}
}

func operatorName(op int64) string {
	if op < 0 || Op(op) > Max {
		return fmt.Sprint(op)
	}
	return [...]string{Sum: "Sum", Product: "Product", Min: "Min", Max: "Max"}[op]
}

// minShare is the fewest bytes that are worth a member's time: a launch on a GPU,
// or a round trip to every member on a network.
const minShare = 16 << 10

// Reduce sets each element of dst, on every member, to the members' elements of src
// combined in rank order. The two are the same buffer, or do not overlap. It is
// collective, and a barrier.
//
// On a GPU the data stays there, unless a member has kernels running. The first call
// with each type and operator compiles a kernel.
func Reduce[T Number](t *Team, dst, src Buffer[T], op Op) error {
	const call = "reduce"
	m, err := enter(t, call, dst, src, elementType[T](), argument{name: "operator", value: int64(op), show: operatorName})
	if err != nil {
		return err
	}
	if op < Sum || op > Max {
		return fmt.Errorf("%s: %w: operator %d", call, ErrArgument, op)
	}
	operands(dst, src)
	// Each member works out one share, which no other touches.
	unit := minShare / region.SizeOf[T]()
	share := ((src.n+t.Size()-1)/t.Size() + unit - 1) / unit * unit
	from, to := min(t.rank*share, src.n), min((t.rank+1)*share, src.n)
	switch {
	case from == to:
		return t.sync(call)
	case t.pe.memory.Host == nil && !m.staged:
		err = reduceOnGPU(t, dst.Slice(from, to), src.Slice(from, to), op)
	default:
		err = reduceOnHost(t, dst.Slice(from, to), src.Slice(from, to), op)
	}
	if err != nil {
		return t.pe.watch.Fail(err) // the other members are waiting
	}
	return t.end(call, m)
}

func reduceOnGPU[T Number](t *Team, dst, src Buffer[T], op Op) error {
	const threads, bytesPerThread = 256, 64
	program, err := t.pe.ownProgram(kernel.ReduceName, cType[T](), kernelOperators[op], kernel.Reduce)
	if err != nil {
		return err
	}
	blocks := min(src.bytes()/(threads*bytesPerThread)+1, 1<<20)
	return program.module.Launch(t.pe.kernels.side, "reduce_share", hip.Dim{X: int(blocks)}, hip.Dim{X: threads}, t, uint64(src.at), uint64(dst.at), uint64(src.n))
}

// The host reduces a block at a time. Where it can read all operands in place, a
// block fits in the processor's cache. Elsewhere it fetches those of fetchedAtOnce
// members together, into the staging memory after the total.
const (
	mappedBlock   = 16 << 10
	fetchedAtOnce = 7
	fetchedBlock  = stagingBytes / (1 + fetchedAtOnce)
)

func reduceOnHost[T Number](t *Team, dst, src Buffer[T], op Op) error {
	c, block := t.pe.main, uint64(fetchedBlock)
	if c.far == nil && t.pe.memory.Host != nil {
		block = mappedBlock
	}
	for done := uint64(0); done < src.bytes(); done += block {
		total := c.staging()[:min(block, src.bytes()-done)]
		if err := reduceBlock(t, region.Values[T](total), src.at+backend.Address(done), op); err != nil {
			return err
		}
		for member := range t.Size() {
			if err := c.put(t.WorldRank(member), dst.at+backend.Address(done), total, true); err != nil {
				return err
			}
		}
	}
	return nil
}

// reduceBlock combines the members' elements at an address into total.
func reduceBlock[T Number](t *Team, total []T, at backend.Address, op Op) error {
	c, bytes := t.pe.main, len(region.Bytes(total))
	var sofar []T
	for first := 0; first < t.Size(); first += fetchedAtOnce {
		var group [fetchedAtOnce][]byte
		operands := group[:min(fetchedAtOnce, t.Size()-first)]
		for i := range operands {
			pe := t.WorldRank(first + i)
			if heap := t.pe.near.Memory(pe); heap != nil {
				operands[i] = heap[at:][:bytes]
				continue
			}
			operands[i] = c.staging()[(1+i)*fetchedBlock:][:bytes]
			if err := c.get(pe, at, operands[i], true); err != nil {
				return err
			}
		}
		if err := c.flush(); err != nil { // which also completes the puts of the last total
			return err
		}
		for _, operand := range operands {
			if sofar == nil {
				sofar = region.Values[T](operand)
			} else {
				combineAll(op, total, sofar, region.Values[T](operand))
				sofar = total
			}
		}
	}
	if t.Size() == 1 {
		copy(total, sofar)
	}
	return nil
}
