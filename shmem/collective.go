//go:build linux

package shmem

import (
	"fmt"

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
func enter[T Number](t *Team, call string, dst, src Buffer[T], last argument) error {
	return t.agree(call, usable(t, call, dst, src), last,
		argument{"number of elements", int64(src.n)}, argument{"size of an element", int64(region.SizeOf[T]())},
		argument{"offset of the source", int64(src.at)}, argument{"offset of the destination", int64(dst.at)})
}

// Broadcast copies the elements of member root into those of every other member.
// It is collective, and a barrier.
func Broadcast[T Number](t *Team, b Buffer[T], root int) error {
	if err := enter(t, "broadcast", b, b, argument{"root", int64(root)}); err != nil {
		return err
	}
	if t.WorldRank(root) < 0 {
		return fmt.Errorf("broadcast: %w: there is no root %d in a team of %d", ErrArgument, root, t.size)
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

// The built-in operators.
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
	if err := enter(t, "reduce", dst, src, argument{"operator", int64(op)}); err != nil {
		return err
	}
	if op < Sum || op > Max {
		return fmt.Errorf("reduce: %w: operator %d", ErrArgument, op)
	}
	dst.c, src.c = t.pe.main, t.pe.main
	// Each member works out one share, which no other touches.
	from, to := src.n*t.rank/t.size, src.n*(t.rank+1)/t.size
	total := make([]T, min(to-from, chunkBytes/region.SizeOf[T]()))
	part := make([]T, len(total))
	for at := from; at < to; at += len(total) {
		total = total[:min(len(total), to-at)]
		err := src.Get(t.WorldRank(0), at, total)
		for member := 1; member < t.size && err == nil; member++ {
			err = src.Get(t.WorldRank(member), at, part[:len(total)])
			for i := range total {
				total[i] = combine(op, total[i], part[i])
			}
		}
		for member := 0; member < t.size && err == nil; member++ {
			err = dst.Put(t.WorldRank(member), at, total)
		}
		if err != nil {
			return err
		}
	}
	return t.sync("reduce")
}
