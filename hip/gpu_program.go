//go:build linux

package hip

import (
	"context"
	"errors"
	"sync/atomic"
	"unsafe"

	"github.com/rocshmem-go/rocshmem/internal/native/dl"
	"github.com/rocshmem-go/rocshmem/internal/native/gpuapi"
	"github.com/rocshmem-go/rocshmem/internal/native/rtc"
)

type gpuProgram struct {
	gpu     *gpu
	module  uintptr
	image   []byte // HIP may read it for as long as the module lives
	kernels map[string]gpuKernel
}

type gpuKernel struct {
	function uintptr
	sizes    []int
	known    bool          // whether the driver told the sizes
	launched *atomic.Int64 // on NVIDIA, the count of nvidiaLoads at its last launch
}

func (g *gpu) compiler() (*rtc.Compiler, error) { return g.findCompiler() }

func (g *gpu) compile(ctx context.Context, compiler *rtc.Compiler, src rtc.Source) (*rtc.Program, error) {
	return compiler.Compile(ctx, src)
}

func (g *gpu) load(built *rtc.Program) (program, error) {
	p := &gpuProgram{gpu: g, image: built.Image, kernels: map[string]gpuKernel{}}
	if err := g.call(g.api.ModuleLoad, uintptr(unsafe.Pointer(&p.module)), uintptr(unsafe.Pointer(&p.image[0]))); err != nil {
		return nil, err
	}
	for _, name := range built.Kernels {
		var k gpuKernel
		err := g.call(g.api.GetFunction, uintptr(unsafe.Pointer(&k.function)), p.module, uintptr(unsafe.Pointer(dl.CString(name))))
		if err == nil && g.api.Vendor == gpuapi.NVIDIA {
			err = g.prepareNVIDIA(&k)
		}
		if err != nil {
			return nil, errors.Join(err, p.close())
		}
		p.kernels[name] = k
	}
	return p, nil
}

func (p *gpuProgram) parameters(symbol string) ([]int, bool) {
	k := p.kernels[symbol]
	return k.sizes, k.known
}

func (p *gpuProgram) launch(q queue, symbol, _ string, s shape, args arguments) error {
	k := p.kernels[symbol]
	data, count := args.data, len(args.sizes)
	if !k.known {
		// The driver reads what the kernel takes, whatever was passed. Let it find zeros.
		const spareBytes, spareArguments = 4096, 64
		data, count = append(data, make([]byte, spareBytes)...), count+spareArguments
	}
	pointers := make([]*byte, count)
	for i := range pointers {
		pointers[i] = &data[0]
		if i < len(args.sizes) {
			data = data[args.sizes[i]:]
		}
	}
	if k.launched != nil {
		defer takeTurn(k.launched)()
	}
	return p.gpu.call(p.gpu.api.Launch, k.function,
		uintptr(s[0]), uintptr(s[1]), uintptr(s[2]), uintptr(s[3]), uintptr(s[4]), uintptr(s[5]),
		uintptr(s[6]), q.(*gpuQueue).stream, uintptr(unsafe.Pointer(unsafe.SliceData(pointers))), 0)
}

func (p *gpuProgram) global(name string) (address Pointer, err error) {
	var size uintptr
	err = p.gpu.call(p.gpu.api.GetGlobal, uintptr(unsafe.Pointer(&address)), uintptr(unsafe.Pointer(&size)),
		p.module, uintptr(unsafe.Pointer(dl.CString(name))))
	return address, err
}

func (p *gpuProgram) setGlobal(name string, data []byte) error {
	address, err := p.global(name)
	if err != nil {
		return err
	}
	return p.gpu.own.write(address, data)
}

func (p *gpuProgram) locate(variable string) Pointer {
	address, _ := p.global(variable) // a driver need not know one that is static
	return address
}

func (p *gpuProgram) wait() {}

func (p *gpuProgram) close() error { return p.gpu.call(p.gpu.api.ModuleUnload, p.module) }
