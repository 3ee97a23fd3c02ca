//go:build linux

package hip

import (
	"cmp"
	"context"
	"encoding/binary"
	"strings"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

// cpuRuntime is loaded once for the process, since it handles signals.
var cpuRuntime struct {
	sync.Mutex
	run uintptr
}

// loadCPURuntime returns the function hipx_run.
func loadCPURuntime(ctx context.Context) (uintptr, error) {
	image, err := rtc.Runtime(ctx)
	if err != nil {
		return 0, err
	}
	cpuRuntime.Lock()
	defer cpuRuntime.Unlock()
	if cpuRuntime.run == 0 {
		library, err := dl.Load(image, true)
		if err != nil {
			return 0, err
		}
		cpuRuntime.run = library.Symbol("hipx_run")
	}
	return cpuRuntime.run, nil
}

func (cpu) compiler() (*rtc.Compiler, error) { return rtc.CPU() }

func (cpu) compile(ctx context.Context, compiler *rtc.Compiler, src rtc.Source) (*rtc.Program, error) {
	// With a cold cache, the runtime builds beside the first program.
	var background sync.WaitGroup
	var runtimeErr error
	background.Go(func() { _, runtimeErr = loadCPURuntime(ctx) })
	built, err := compiler.Compile(ctx, src)
	background.Wait()
	return built, cmp.Or(err, runtimeErr)
}

type cpuProgram struct {
	library   dl.Library
	run       uintptr
	kernels   map[string]cpuKernel
	variables map[string]rtc.Variable
	launches  sync.WaitGroup
}

type cpuKernel struct {
	entry uintptr // a hipx_kernel
	sizes []int
}

func (cpu) load(built *rtc.Program) (program, error) {
	run, err := loadCPURuntime(context.Background()) // compile has loaded it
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
	p := &cpuProgram{library: library, run: run, variables: built.Variables, kernels: map[string]cpuKernel{}}
	for _, symbol := range built.Kernels {
		entry := library.Symbol(symbol)
		sizes := make([]int, word(entry, 1))
		for i := range sizes {
			sizes[i] = int(word(word(entry, 2), i))
		}
		p.kernels[symbol] = cpuKernel{entry, sizes}
	}
	return p, nil
}

func (p *cpuProgram) parameters(symbol string) ([]int, bool) { return p.kernels[symbol].sizes, true }

func (p *cpuProgram) launch(q queue, symbol, name string, s shape, args arguments) error {
	p.launches.Add(1)
	return q.(*cpuQueue).add(cpuTask{release: p.launches.Done, run: func() error {
		var message [1024]byte
		code := int32(dl.Call(p.run, p.kernels[symbol].entry, uintptr(unsafe.Pointer(unsafe.SliceData(args.data))),
			uintptr(unsafe.Pointer(&s)), uintptr(unsafe.Pointer(&message)), uintptr(len(message))))
		if code != 0 {
			return failure(int(code), "kernel %s: %s", name, unix.ByteSliceToString(message[:]))
		}
		return nil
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
	const anchor = "hipx_base"
	return Pointer(uint64(p.library.Symbol(anchor)) - p.variables[anchor].Offset + p.variables[variable].Offset)
}

func (p *cpuProgram) wait()        { p.launches.Wait() }
func (p *cpuProgram) close() error { return p.library.Close() }
