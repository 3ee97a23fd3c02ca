//go:build linux

package mpi

import (
	"unsafe"

	"github.com/ebitengine/purego"
)

// caller makes the frequent calls by address, since a call through a function
// variable costs reflection and allocations.
type caller struct {
	world *World
	test  uintptr

	args    [9]uintptr // of the call in progress, which so allocates nothing
	request Handle
	found   int32
	status  [statusWords]uint64
}

func (c *caller) call(name string, function uintptr, args ...uintptr) error {
	code, _, _ := purego.SyscallN(function, c.args[:copy(c.args[:], args)]...)
	return c.world.Check(name, int32(code))
}

func address[T any](p *T) uintptr { return uintptr(unsafe.Pointer(p)) }

// Test reports whether a request is done, and then frees it. It does not wait.
func (c *caller) Test(request Handle) (bool, error) {
	c.request, c.found = request, 0
	err := c.call("MPI_Test", c.test, address(&c.request), address(&c.found), address(&c.status))
	return c.found != 0, err
}
