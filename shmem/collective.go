//go:build linux

package shmem

import (
	"fmt"
	"reflect"

	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// chunkBytes bounds the host memory that a collective call stages data in.
const chunkBytes = 1 << 20

// usable returns why a PE cannot give two buffers to a collective call, or nil.
func usable[T Number](t *Team, call string, dst, src Buffer[T]) error {
	if err := t.ready(call); err != nil {
		return err
	}
	for _, b := range []Buffer[T]{dst, src} {
		if err := b.usableBy(t.pe); err != nil {
			return fmt.Errorf("%s: %w", call, err)
		}
	}
	if dst.n != src.n {
		return fmt.Errorf("%s: %w: buffers of %d and %d elements", call, ErrArgument, dst.n, src.n)
	}
	if gap := int(max(dst.at, src.at)-min(dst.at, src.at)) / region.SizeOf[T](); gap > 0 && gap < dst.n {
		return fmt.Errorf("%s: %w: the buffers overlap in part", call, ErrArgument)
	}
	return nil
}

// enter starts a collective call in which all members name the same buffers.
func enter[T Number](t *Team, call string, dst, src Buffer[T], element, last argument) error {
	return t.agree(call, usable(t, call, dst, src), element, last, argument{name: "number of elements", value: int64(src.n)},
		argument{name: "offset of the source", value: int64(src.at)}, argument{name: "offset of the destination", value: int64(dst.at)})
}

func elementSize[T Number]() argument {
	return argument{name: "size of an element", value: int64(region.SizeOf[T]())}
}

func elementType[T Number]() argument {
	return argument{name: "type", value: int64(reflect.TypeFor[T]().Kind()), show: kindName}
}

func kindName(kind int64) string { return reflect.Kind(kind).String() }

func operatorName(op int64) string {
	if op < 0 || Op(op) > Max {
		return fmt.Sprint(op)
	}
	return [...]string{Sum: "Sum", Product: "Product", Min: "Min", Max: "Max"}[op]
}

// Broadcast copies the elements of member root into those of every other member.
// It is collective, and a barrier.
func Broadcast[T Number](t *Team, b Buffer[T], root int) error {
	if err := enter(t, "broadcast", b, b, elementSize[T](), argument{name: "root", value: int64(root)}); err != nil {
		return err
	}
	if t.WorldRank(root) < 0 {
		return fmt.Errorf("broadcast: %w: there is no root %d in a team of %d", ErrArgument, root, t.shape.Size)
	}
	b.c = t.pe.main
	chunk := make([]T, min(b.n, chunkBytes/region.SizeOf[T]()))
	for at := 0; at < b.n && t.rank != root; at += len(chunk) {
		chunk = chunk[:min(len(chunk), b.n-at)]
		if err := b.Get(t.WorldRank(root), at, chunk); err != nil {
			return err
		}
		if err := b.Put(t.pe.rank, at, chunk); err != nil {
			return err
		}
	}
	return t.sync("broadcast")
}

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

// Reduce sets each element of dst, on every member, to the members' elements of src
// combined in rank order. The two are the same buffer, or do not overlap. It is
// collective, and a barrier.
func Reduce[T Number](t *Team, dst, src Buffer[T], op Op) error {
	if err := enter(t, "reduce", dst, src, elementType[T](), argument{name: "operator", value: int64(op), show: operatorName}); err != nil {
		return err
	}
	if op < Sum || op > Max {
		return fmt.Errorf("reduce: %w: operator %d", ErrArgument, op)
	}
	dst.c, src.c = t.pe.main, t.pe.main
	// Each member works out one share, which no other touches.
	from, to := src.n*t.rank/t.shape.Size, src.n*(t.rank+1)/t.shape.Size
	total := make([]T, min(to-from, chunkBytes/region.SizeOf[T]()))
	part := make([]T, len(total))
	for at := from; at < to; at += len(total) {
		total = total[:min(len(total), to-at)]
		err := src.Get(t.WorldRank(0), at, total)
		for member := 1; member < t.shape.Size && err == nil; member++ {
			err = src.Get(t.WorldRank(member), at, part[:len(total)])
			for i := range total {
				total[i] = combine(op, total[i], part[i])
			}
		}
		for member := 0; member < t.shape.Size && err == nil; member++ {
			err = dst.Put(t.WorldRank(member), at, total)
		}
		if err != nil {
			return err
		}
	}
	return t.sync("reduce")
}
