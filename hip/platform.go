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
	compile(ctx context.Context, src rtc.Source) ([]byte, error)
	load(image []byte, kernels []string) (program, error)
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
	parameters(kernel string) (sizes []int, known bool)
	launch(q queue, kernel string, s shape, args arguments) error
	setGlobal(name string, data []byte) error
	close() error
}

// A shape holds the X, Y and Z of a grid, and then those of a block.
type shape [6]uint32
