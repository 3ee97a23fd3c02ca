package shmem

import (
	"cmp"
	"fmt"

	"github.com/rocshmem-go/rocshmem/internal/region"
)

// chunkBytes bounds the host memory that a collective call stages data in.
const chunkBytes = 1 << 20

// enter starts a collective call on buffers of the same length.
func enter[T Number](t *Team, call string, buffers ...Buffer[T]) error {
	if err := t.ready(call); err != nil {
		return err
	}
	for _, b := range buffers {
		if err := b.usableBy(t.pe); err != nil {
			return fmt.Errorf("%s: %w", call, err)
		}
		if b.n != buffers[0].n {
			return fmt.Errorf("%s: %w: buffers of %d and %d elements", call, ErrArgument, buffers[0].n, b.n)
		}
	}
	return t.agree(call, "number of elements", uint64(buffers[0].n))
}

// Broadcast copies the elements of member root into those of every other member.
// It is collective, and a barrier.
func Broadcast[T Number](t *Team, b Buffer[T], root int) error {
	if err := enter(t, "broadcast", b); err != nil {
		return err
	}
	if err := t.agree("broadcast", "root", uint64(root)); err != nil {
		return err
	}
	if t.PE(root) < 0 {
		return fmt.Errorf("broadcast: %w: there is no root %d in a team of %d", ErrArgument, root, t.size)
	}
	b.c = t.pe.main
	chunk := make([]T, min(b.n, chunkBytes/region.SizeOf[T]()))
	for at := 0; at < b.n && t.rank != root; at += len(chunk) {
		chunk = chunk[:min(len(chunk), b.n-at)]
		if err := cmp.Or(b.Get(t.PE(root), at, chunk), b.Put(t.pe.rank, at, chunk)); err != nil {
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
	if op < Sum || op > Max {
		return fmt.Errorf("reduce: %w: operator %d", ErrArgument, op)
	}
	if err := cmp.Or(distinct("reduce", dst, src), enter(t, "reduce", dst, src)); err != nil {
		return err
	}
	dst.c, src.c = t.pe.main, t.pe.main
	// Each member works out one share, which no other touches.
	from, to := src.n*t.rank/t.size, src.n*(t.rank+1)/t.size
	total := make([]T, min(to-from, chunkBytes/region.SizeOf[T]()))
	part := make([]T, len(total))
	for at := from; at < to; at += len(total) {
		total = total[:min(len(total), to-at)]
		err := src.Get(t.PE(0), at, total)
		for member := 1; member < t.size && err == nil; member++ {
			err = src.Get(t.PE(member), at, part[:len(total)])
			for i := range total {
				total[i] = combine(op, total[i], part[i])
			}
		}
		for member := 0; member < t.size && err == nil; member++ {
			err = dst.Put(t.PE(member), at, total)
		}
		if err != nil {
			return err
		}
	}
	return t.sync("reduce")
}

// distinct refuses buffers that overlap in part.
func distinct[T Number](call string, a, b Buffer[T]) error {
	first, second := a, b
	if a.at > b.at {
		first, second = b, a
	}
	if gap := int(second.at-first.at) / region.SizeOf[T](); gap > 0 && gap < first.n && second.n > 0 {
		return fmt.Errorf("%s: %w: the buffers overlap in part", call, ErrArgument)
	}
	return nil
}
