//go:build linux

package hip

import (
	"context"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// A platform is one open device. Its callers have checked their arguments, and
// close nothing that is in use or already closed.
type platform interface {
	properties() properties
	alloc(bytes uint64, kind string) (Pointer, error)
	free(p Pointer, bytes uint64) error
	pin(host []byte) (Pointer, error)
	unpin(host Pointer) error
	export(p Pointer) ([]byte, error)
	attach(handle []byte) (Pointer, error)
	detach(p Pointer) error
	reach(peer platform) error
	newQueue() (queue, error)
	compiler() (*rtc.Compiler, error)
	compile(ctx context.Context, c *rtc.Compiler, src rtc.Source) (*rtc.Program, error)
	load(built *rtc.Program) (program, error)
	close() error
}

type properties struct {
	name, id                  string
	waveSize, multiprocessors int
	memory                    uint64
}

// A queue is a platform's stream.
type queue interface {
	write(dst Pointer, src []byte) error
	read(dst []byte, src Pointer) error
	copy(dst, src Pointer, bytes uint64) error
	zero(dst Pointer, bytes uint64) error
	done() (bool, error)
	wait() error
	close() error
}

// A program is a platform's module.
type program interface {
	// parameters gives the sizes of a kernel's parameters, if they are known.
	parameters(symbol string) (sizes []int, known bool)
	launch(q queue, symbol, name string, s shape, args arguments) error
	// locate gives the address of a variable, or 0.
	locate(variable string) Pointer
	// wait returns once the program's kernels have ended, if close would not wait for them.
	wait()
	setGlobal(name string, data []byte) error
	close() error
}

// A shape holds the X, Y and Z of a grid, those of a block, and the bytes of
// dynamic shared memory.
type shape [9]uint32
