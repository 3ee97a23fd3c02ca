//go:build linux

package hip

import (
	"fmt"
	"runtime"

	"golang.org/x/arch/x86/x86asm"
	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// cpuFailure is Failure of hipx_fault.h.
type cpuFailure struct {
	signal, address, addressUnknown uint64 // the signal is 0 unless the kernel faulted
	registers                       [16]uint64
	instruction                     [16]byte
	depth                           uint64
	frames                          [16]uint64
	message                         [1024]byte
}

// describe words the failure of a program that is loaded at base.
func (f *cpuFailure) describe(program *rtc.Program, base uint64) string {
	text := unix.ByteSliceToString(f.message[:])
	if f.signal == 0 {
		return text
	}
	text = f.what() + " " + text
	var offsets []uint64
	for _, address := range f.frames[:f.depth] {
		offsets = append(offsets, address-base)
	}
	if debug, err := program.Debug(); err == nil && debug.Line(offsets) != "" {
		return debug.Line(offsets) + ": " + text
	}
	return text
}

func (f *cpuFailure) what() string {
	switch signal := unix.Signal(f.signal); {
	case signal == unix.SIGFPE:
		return "arithmetic fault"
	case signal != unix.SIGSEGV && signal != unix.SIGBUS:
		return "trap"
	case f.addressUnknown == 0:
		return fmt.Sprintf("illegal access to address %#x", f.address)
	}
	if address, ok := f.operand(); ok {
		return fmt.Sprintf("illegal access to address %#x", address)
	}
	return "illegal access through a wild or misaligned pointer"
}

// operand works out the address that the instruction used. x86-64 does not report one that is
// misaligned for a vector, or that no memory can have.
func (f *cpuFailure) operand() (address uint64, ok bool) {
	instruction, err := x86asm.Decode(f.instruction[:], 64)
	if err != nil || runtime.GOARCH != "amd64" {
		return 0, false
	}
	value := func(r x86asm.Reg) uint64 {
		if r < x86asm.RAX || r > x86asm.R15 {
			return 0
		}
		return f.registers[r-x86asm.RAX]
	}
	operands := 0
	for _, arg := range instruction.Args {
		if m, isMemory := arg.(x86asm.Mem); isMemory && m.Base != x86asm.RIP {
			address, operands = value(m.Base)+value(m.Index)*uint64(m.Scale)+uint64(int32(m.Disp)), operands+1
		}
	}
	return address, operands == 1
}
