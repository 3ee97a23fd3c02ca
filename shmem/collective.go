//go:build linux

package shmem

import (
	"fmt"
	"reflect"

	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
)

// usable returns why a PE cannot give two buffers to a collective call, or nil.
func usable[T Number](t *Team, call string, dst, src Buffer[T]) error {
	if err := t.ready(call); err != nil {
		return err
	}
	for _, b := range [...]Buffer[T]{dst, src} {
		if err := b.usableBy(t.pe); err != nil {
			return fmt.Errorf("%s: %w", call, err)
		}
	}
	return nil
}

// paired is usable for buffers that must be as long, and the same or apart.
func paired[T Number](t *Team, call string, dst, src Buffer[T]) error {
	switch err := usable(t, call, dst, src); {
	case err != nil:
		return err
	case dst.n != src.n:
		return fmt.Errorf("%s: %w: buffers of %d and %d elements", call, ErrArgument, dst.n, src.n)
	case dst.at != src.at && overlap(dst.at, dst.bytes(), src.at, src.bytes()):
		return fmt.Errorf("%s: %w: the buffers overlap in part", call, ErrArgument)
	}
	return nil
}

// enter starts a collective call in which all members name the same buffers.
func enter[T Number](t *Team, call string, dst, src Buffer[T], element, last argument) (mover, error) {
	refusal, flags := paired(t, call, dst, src), uint64(0)
	if refusal == nil {
		flags = t.pe.occupiedFlag()
	}
	flags, err := t.agreeWith(flags, call, refusal, element, last, argument{name: "number of elements", value: int64(src.n)},
		argument{name: "offset of the source", value: int64(src.at)}, argument{name: "offset of the destination", value: int64(dst.at)})
	if err != nil {
		return mover{}, err
	}
	return mover{t.pe.main, flags&occupied != 0}, nil
}

func elementSize[T Number]() argument {
	return argument{name: "size of an element", value: int64(region.SizeOf[T]())}
}

func elementType[T Number]() argument {
	return argument{name: "type", value: int64(reflect.TypeFor[T]().Kind()), show: kindName}
}

func kindName(kind int64) string { return reflect.Kind(kind).String() }

// Broadcast copies the elements of member root into those of every other member.
// It is collective, and a barrier.
func Broadcast[T Number](t *Team, b Buffer[T], root int) error {
	const call = "broadcast"
	m, err := enter(t, call, b, b, elementSize[T](), argument{name: "root", value: int64(root)})
	if err != nil {
		return err
	}
	if t.WorldRank(root) < 0 {
		return fmt.Errorf("%s: %w: there is no root %d in a team of %d", call, ErrArgument, root, t.Size())
	}
	if t.rank == root {
		operands(b.Slice(0, 0), b)
	} else {
		operands(b, b.Slice(0, 0))
		if err := m.get(t.WorldRank(root), b.at, b.at, b.bytes()); err != nil {
			return err
		}
	}
	return t.end(call, m)
}

// end is the barrier that follows a collective call's transfers.
func (t *Team) end(call string, m mover) error {
	if err := m.wait(); err != nil {
		return err
	}
	return t.sync(call)
}

// AllToAll cuts src into one block for each member, and sends block j to member j.
// Block i of dst is that from member i. The buffers are equally long, a multiple of
// the team's size, and do not overlap. It is collective, and a barrier.
func AllToAll[T Number](t *Team, dst, src Buffer[T]) error {
	const call = "all-to-all"
	m, err := enter(t, call, dst, src, elementType[T](), argument{})
	switch {
	case err != nil:
		return err
	case src.n%t.Size() != 0:
		return fmt.Errorf("%s: %w: %d elements do not make %d equal blocks", call, ErrArgument, src.n, t.Size())
	case dst.at == src.at && src.n > 0:
		return fmt.Errorf("%s: %w: the buffers are the same", call, ErrArgument)
	}
	operands(dst, src)
	block := backend.Address(src.bytes()) / backend.Address(t.Size())
	for i := range t.Size() {
		member := (t.rank + 1 + i) % t.Size() // so that not all start with the same
		if err := m.put(t.WorldRank(member), dst.at+block*backend.Address(t.rank), src.at+block*backend.Address(member), uint64(block)); err != nil {
			return err
		}
	}
	return t.end(call, m)
}

// Collect joins the members' src in rank order at the start of dst, on every member,
// and returns how many elements that makes. Each src has a length of its own, which
// may be 0, and overlaps dst only if it is already in its place there. It is
// collective, and a barrier.
func Collect[T Number](t *Team, dst, src Buffer[T]) (int, error) {
	const call = "collect"
	refusal, busy := usable(t, call, dst, src), uint64(0)
	if refusal == nil && t.pe.gpuOccupied() {
		busy = 1
	}
	if err := t.agree(call, refusal, elementType[T](),
		argument{name: "length of the destination", value: int64(dst.n)}, argument{name: "offset of the destination", value: int64(dst.at)}); err != nil {
		return 0, err
	}
	offers, err := t.gather(call, nil, uint64(src.at), src.bytes(), busy)
	if err != nil {
		return 0, err
	}
	m, next, mine := mover{c: t.pe.main}, dst.at, dst.at
	for member, o := range offers {
		at, bytes := backend.Address(o.values[0]), o.values[1]
		if at != next && overlap(at, bytes, dst.at, dst.bytes()) {
			return 0, fmt.Errorf("%s: %w: the buffers overlap on PE %d", call, ErrArgument, t.WorldRank(member))
		}
		if member == t.rank {
			mine = next
		}
		next, m.staged = next+backend.Address(bytes), m.staged || o.values[2] != 0
	}
	total := int(next-dst.at) / region.SizeOf[T]()
	if total > dst.n {
		return 0, fmt.Errorf("%s: %w: %d elements in all, for a buffer of %d", call, ErrArgument, total, dst.n)
	}
	operands(dst.Slice(0, total), src)
	for i := range t.Size() {
		if err := m.put(t.WorldRank((t.rank+1+i)%t.Size()), mine, src.at, src.bytes()); err != nil {
			return 0, err
		}
	}
	return total, t.end(call, m)
}
