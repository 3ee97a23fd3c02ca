//go:build linux

package shmem

import (
	"github.com/rocshmem-go/rocshmem/internal/runtime/backend"
	"github.com/rocshmem-go/rocshmem/internal/runtime/region"
	"github.com/rocshmem-go/rocshmem/internal/runtime/synclog"
)

// Fetch atomically reads PE pe's element at index. Like the other atomic
// operations, it is complete when it returns, and atomic with respect to those of
// every PE and kernel.
func Fetch[T Integer](b Buffer[T], pe, index int) (T, error) {
	return update(b, pe, index, backend.Fetch, 0, 0)
}

// FetchAdd atomically adds value to an element, and returns what it held.
func FetchAdd[T Integer](b Buffer[T], pe, index int, value T) (T, error) {
	return update(b, pe, index, backend.Add, value, 0)
}

// Swap atomically stores value in an element, and returns what it held.
func Swap[T Integer](b Buffer[T], pe, index int, value T) (T, error) {
	return update(b, pe, index, backend.Swap, value, 0)
}

// FetchAnd atomically ANDs value into an element, and returns what it held.
func FetchAnd[T Integer](b Buffer[T], pe, index int, value T) (T, error) {
	return update(b, pe, index, backend.And, value, 0)
}

// FetchOr atomically ORs value into an element, and returns what it held.
func FetchOr[T Integer](b Buffer[T], pe, index int, value T) (T, error) {
	return update(b, pe, index, backend.Or, value, 0)
}

// FetchXor atomically XORs value into an element, and returns what it held.
func FetchXor[T Integer](b Buffer[T], pe, index int, value T) (T, error) {
	return update(b, pe, index, backend.Xor, value, 0)
}

// CompareSwap atomically stores value in an element if that holds expected, and
// returns what it held.
func CompareSwap[T Integer](b Buffer[T], pe, index int, expected, value T) (T, error) {
	return update(b, pe, index, backend.CompareSwap, value, expected)
}

func update[T Integer](b Buffer[T], pe, index int, op backend.Op, value, expected T) (T, error) {
	at, err := b.locate("atomic", pe, index, 1)
	if err != nil {
		return 0, err
	}
	b.c.record(synclog.Atomic, uint64(pe), uint64(at), uint64(value))
	old, err := b.c.userAtomic(pe, at, backend.Atomic{Op: op, Size: uint32(region.SizeOf[T]()), Operand: uint64(value), Compare: uint64(expected)})
	return T(old), err
}
