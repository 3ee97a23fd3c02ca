//go:build linux

package hip

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"strings"
	"sync"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
	"github.com/rocshmem-go/rocshmem/internal/native/sanitizer"
)

func (c *cpu) compiler() (*rtc.Compiler, error) {
	if c.sanitizer != nil {
		return rtc.SanitizingCPU()
	}
	return rtc.CPU()
}

func (*cpu) compile(ctx context.Context, compiler *rtc.Compiler, src rtc.Source) (*rtc.Program, error) {
	// With a cold cache, the runtime builds beside the first program.
	var background sync.WaitGroup
	var runtimeErr error
	background.Go(func() { _, runtimeErr = rtc.LoadRuntime(ctx) })
	built, err := compiler.Compile(ctx, src)
	background.Wait()
	return built, cmp.Or(err, runtimeErr)
}

type cpuProgram struct {
	library   dl.Library
	run       uintptr
	kernels   map[string]cpuKernel
	built     *rtc.Program
	sanitized *sanitizer.Program // or nil
	launches  sync.WaitGroup
}

type cpuKernel struct {
	entry uintptr // a hipx_kernel
	sizes []int
}

func (c *cpu) load(built *rtc.Program) (program, error) {
	run, err := rtc.LoadRuntime(context.Background()) // compile has loaded it
	if err != nil {
		return nil, err
	}
	library, err := dl.Load(built.Image, false)
	if err != nil {
		if strings.Contains(err.Error(), "undefined symbol") {
			return nil, failure(notFound, `%v (a variable after extern "C" needs braces around it, or a value)`, err)
		}
		return nil, err
	}
	word := func(array uintptr, i int) uintptr {
		return uintptr(binary.NativeEndian.Uint64(dl.Bytes(array+uintptr(8*i), 8)))
	}
	p := &cpuProgram{library: library, run: run, built: built, kernels: map[string]cpuKernel{}}
	for _, symbol := range built.Kernels {
		entry := library.Symbol(symbol)
		sizes := make([]int, word(entry, 1))
		for i := range sizes {
			sizes[i] = int(word(word(entry, 2), i))
		}
		p.kernels[symbol] = cpuKernel{entry, sizes}
	}
	if c.sanitizer != nil {
		if p.sanitized, err = c.sanitizer.Load(built, uintptr(p.base()), library.Symbol); err != nil {
			return nil, errors.Join(err, library.Close())
		}
	}
	return p, nil
}

func (p *cpuProgram) parameters(symbol string) ([]int, bool) { return p.kernels[symbol].sizes, true }

func (p *cpuProgram) launch(q queue, symbol, name string, s shape, args arguments) error {
	p.launches.Add(1)
	queue := q.(*cpuQueue)
	return queue.add(cpuTask{release: p.launches.Done, run: func() (err error) {
		run := func(observer uintptr) {
			var failed cpuFailure
			code := int32(dl.Call(p.run, p.kernels[symbol].entry, uintptr(unsafe.Pointer(unsafe.SliceData(args.data))),
				uintptr(unsafe.Pointer(&s)), uintptr(p.built.SharedBytes), observer, uintptr(unsafe.Pointer(&failed))))
			if code != 0 {
				err = failure(int(code), "kernel %s: %s", name, failed.describe(p.built, p.base()))
			}
		}
		if p.sanitized == nil {
			run(0)
		} else {
			queue.sanitized.Launch(p.sanitized, name, run)
		}
		return err
	}})
}

func (p *cpuProgram) setGlobal(name string, data []byte) error {
	address := Pointer(p.library.Symbol(name))
	if guarded(func() { copy(address.view(len(data)), data) }) != nil {
		return failure(invalidValue, "variable %s is const or static", name)
	}
	return nil
}

// locate goes by offsets, since the library exports no variable with a C++ name.
func (p *cpuProgram) locate(variable string) Pointer {
	return Pointer(p.base() + p.built.Variables[variable].Offset)
}

// base returns where the program is loaded.
func (p *cpuProgram) base() uint64 {
	const anchor = "hipx_base"
	return uint64(p.library.Symbol(anchor)) - p.built.Variables[anchor].Offset
}

func (p *cpuProgram) wait() { p.launches.Wait() }

func (p *cpuProgram) close() error {
	if p.sanitized != nil {
		p.sanitized.Close()
	}
	return p.library.Close()
}
